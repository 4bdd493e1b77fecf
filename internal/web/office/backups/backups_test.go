package backups_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/internal/web/routes"
)

const path = "/office/backups"

func TestTheOwnerDownloadsABackupThatRestoresThoughTheServerHasTimeLimits(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		o := testsite.Open(t, location, app.Config{})
		show, _ := o.Regal("")
		owner := o.Browser(o.Hire(staff.Owner))
		page := owner.Get(o.URL + path).Says("makes no nightly backups")

		// Any answer takes longer than this server allows. Cookies are for a host, whatever its port.
		hasty := httptest.NewUnstartedServer(routes.All(o.App.App))
		hasty.Config.WriteTimeout = time.Nanosecond
		hasty.Start()
		defer hasty.Close()

		for _, file := range []*testbrowser.Page{page.Press("Download a backup"), owner.Send(http.MethodPost, hasty.URL+path, nil)} {
			if got := file.Header.Get("Content-Disposition") + " " + file.Header.Get("Cache-Control"); got != `attachment; filename=usher-2031-01-20-0600Z.backup no-store` {
				t.Errorf("the headers are %s", got)
			}
			target := testdb.EmptySQLite(t)
			_, err := backup.Restore(t.Context(), target, strings.NewReader(file.Source), o.Now(), nil)
			testkit.Must(t, err)
			_, err = showstore.New(testapp.Open(t, target, o.Clock, app.Config{}).Store).Show(t.Context(), show)
			testkit.Must(t, err)
		}
	})
}

func TestOnlyAnOwnerOfEveryCinemaGetsBackups(t *testing.T) {
	t.Parallel()
	o := testsite.Open(t, testdb.EmptySQLite(t), app.Config{})
	id, _ := o.Regal("")
	show, err := showstore.New(o.Store).Show(t.Context(), id)
	testkit.Must(t, err)
	for _, member := range []staff.Member{o.Hire(staff.Manager), o.Hire(staff.Manager, show.Cinema.ID)} {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			if got := o.Browser(member).Send(method, o.URL+path, nil).Status; got != http.StatusForbidden {
				t.Errorf("%s by %+v: status %d", method, member, got)
			}
		}
	}
}

func TestThePageTellsHowTheNightlyBackupsStand(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "nightly")
	o := testsite.Open(t, testdb.EmptySQLite(t), app.Config{Backups: backup.Options{Folder: folder, Prefix: "usher", Keep: 7}})
	o.Regal("")
	owner := o.Hire(staff.Owner)
	o.Browser(owner).Get(o.URL+path).Says("None yet", folder)

	testkit.Must(t, o.Backups.Nightly(t.Context()))
	o.Browser(owner).Get(o.URL+path).Says("Mon 20 Jan 2031, 11:30", " kB")

	o.Clock.Advance(48 * time.Hour)
	o.Browser(owner).Get(o.URL + path).Says("no nightly backup for more than a day")

	testkit.Must(t, errors.Join(os.RemoveAll(folder), os.WriteFile(folder, nil, 0o600)))
	if o.Backups.Nightly(t.Context()) == nil {
		t.Fatal("a backup was made in a folder that is a file")
	}
	o.Browser(owner).Get(o.URL+path).Says("failed on Wed 22 Jan 2031, 11:30", "not a directory", "Mon 20 Jan 2031, 11:30")
}

func TestADownloadWaitsItsTurnAndOneThatFailsMidwayDoesNotLookWhole(t *testing.T) {
	t.Parallel()
	o := testsite.Open(t, testdb.EmptySQLite(t), app.Config{})
	owner := o.Hire(staff.Owner)

	other, into := io.Pipe()
	ended := make(chan error)
	go func() { ended <- o.Backups.Write(t.Context(), into) }()
	_, err := other.Read(make([]byte, 1))
	testkit.Must(t, err)
	o.Browser(owner).Send(http.MethodPost, o.URL+path, nil).Says("backup is being downloaded")
	other.Close()
	if err := <-ended; err == nil {
		t.Error("a backup that nobody read was written")
	}

	// Enough to fill any buffer before the last table turns out to be missing.
	testkit.Must(t, sqldb.Transact(t.Context(), o.Store.DB(), sqldb.Write, func(tx sqldb.Tx) error {
		_, err := tx.Exec(t.Context(), "INSERT INTO settings VALUES ('ballast', hex(randomblob(200000))); DROP TABLE images")
		return err
	}))
	answer := o.Browser(owner).Send(http.MethodPost, o.URL+path, nil)
	if attachment := answer.Header.Get("Content-Disposition"); answer.Status != http.StatusInternalServerError || attachment != "" {
		t.Errorf("status %d, with the attachment %q", answer.Status, attachment)
	}
}
