package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/backup/bucket"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/internal/testkit/testprogram"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
)

// guarded is an application whose backups go to a store that a test can cut off.
type guarded struct {
	*testapp.App
	kit   bucket.Kit
	down  *atomic.Bool
	inbox *testmail.Inbox
}

func guard(t *testing.T, location string, s3 *testprogram.S3) guarded {
	g := guarded{down: new(atomic.Bool), inbox: testmail.Start(t)}
	proxy := httputil.NewSingleHostReverseProxy(testkit.Get(url.Parse(s3.URL)))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if g.down.Load() {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	mailer := testkit.Get(email.New(email.Config{URL: g.inbox.URL, From: "tickets@example.com"}))
	g.App = testapp.Setup{Config: app.Config{
		Backups: backup.Options{AllowPrivate: true}, Observers: map[string]notify.Observer{"email": mailer},
	}}.Open(t, location)
	testkit.Get(g.Staff.Add(t.Context(), staff.Member{Name: "The owner", Email: "owner@example.com", Role: staff.Owner}))
	g.Exec("UPDATE staff SET password = 'set'")
	g.Must(g.Backups.SetRemote(t.Context(), bucket.Kit{
		Endpoint: front.URL, Bucket: testprogram.S3Bucket, AccessKey: testprogram.S3AccessKey, SecretKey: testprogram.S3SecretKey,
	}))
	g.kit = testkit.Get(bucket.ReadKit(bytes.NewReader(testkit.Get(g.Backups.KitFile(t.Context())))))
	g.Must(g.Backups.ConfirmKit(t.Context(), g.kit.CheckCode()))
	return g
}

// restore returns the seats that are sold in a copy at the store.
func (g guarded) restore(t *testing.T, into, name string) string {
	t.Helper()
	testkit.Get(backup.RestoreRemote(t.Context(), into, g.kit, name, g.Now(), nil))
	restored := testapp.Open(t, into, g.Clock, app.Config{})
	restored.Audit()
	return restored.Seats(g.Evening, booking.Booked)
}

func followADatabase(t *testing.T, s3 *testprogram.S3) {
	t.Parallel()
	g := guard(t, testdb.SQLite(t), s3)
	ctx, stop := context.WithCancel(t.Context())
	var copying sync.WaitGroup
	defer copying.Wait()
	defer stop()
	copying.Go(func() { g.Backups.Copy(ctx, g.Logger) })
	caughtUp := func() {
		t.Helper()
		g.Clock.Advance(time.Minute)
		testkit.Eventually(t, "the copy caught up", func() bool { return g.Backups.Continuous().UpTo.Equal(g.Now()) })
	}
	g.Buy("A1")
	caughtUp()
	folder := testkit.Get(bucket.Open(g.kit, true))
	defer folder.Close()
	large := bytes.Repeat([]byte("in parts "), 1<<20)
	testkit.Get(folder.Put(ctx, "large", bytes.NewReader(large)))
	stored := testkit.Get(folder.Get(ctx, "large"))
	defer stored.Close()
	g.Equal("whether a large file comes back", bytes.Equal(testkit.Get(io.ReadAll(stored)), large), true)

	// The store is away while the log grows to a checkpoint and starts again.
	g.down.Store(true)
	salt := func() string {
		log := testkit.Get(os.Open(g.Location + "-wal"))
		defer log.Close()
		return string(testkit.Get(io.ReadAll(io.NewSectionReader(log, 16, 8))))
	}
	before := salt()
	g.Exec("CREATE TABLE ballast AS SELECT '' AS load")
	for range 26 {
		g.Exec("UPDATE ballast SET load = randomblob(2000000)")
	}
	g.Buy("A2")
	testkit.Eventually(t, "the log began again", func() bool { return salt() != before && g.Backups.Continuous().Cause != "" })
	g.Buy("A3")
	g.down.Store(false)
	caughtUp()
	g.Clock.Advance(time.Hour)
	testkit.Eventually(t, "the changes were merged twice", func() bool {
		return slices.ContainsFunc(testkit.Get(folder.List(ctx)), func(f bucket.File) bool { return strings.Contains(f.Name, "/2/") })
	})
	g.Equal("the seats after an outage", g.restore(t, testdb.EmptyPostgres(t), ""), "A1 A2 A3")

	g.down.Store(true)
	g.Exec("DROP TABLE ballast")
	testkit.Eventually(t, "an upload failed", func() bool { return g.Backups.Continuous().Cause != "" })
	g.Clock.Advance(11 * time.Minute)
	g.Must(g.WarnOfBackups(ctx))
	testkit.Contains(t, g.inbox.Next(t).Text, "The continuous copy is more than ten minutes behind", "denies access")

	// Another address begins another generation, as the night does.
	g.kit.Endpoint = s3.URL
	g.Must(g.Backups.SetRemote(ctx, g.kit))
	g.Equal("whether the changed kit is kept", testkit.Get(g.Backups.Remote(ctx)).Kept, false)
	caughtUp()
	g.Equal("the generations", len(testkit.Get(backup.List(ctx, g.kit))), 2)
	g.Buy("A4")
	stop()
	copying.Wait()
	g.Equal("the seats after a shutdown", g.restore(t, testdb.EmptySQLite(t), ""), "A1 A2 A3 A4")

	// Litestream has closed the file. Had our lock gone with that, the next process to end would delete our log.
	g.Must(exec.Command("usher", "key", "list", "--db", g.Location).Run())
	testkit.Get(os.Stat(g.Location + "-wal"))
}

func sendNightlyBackups(t *testing.T, s3 *testprogram.S3) {
	testdb.Each(t, func(t *testing.T, location string) {
		g, ctx := guard(t, location, s3), t.Context()
		folder := testkit.Get(bucket.Open(g.kit, true))
		defer folder.Close()
		for day := range backup.RemoteKeep {
			testkit.Get(folder.Put(ctx, fmt.Sprintf("nightly/2030-12-%02d-030000Z.backup.age", day+1), strings.NewReader("old")))
		}
		g.Buy("A1")
		g.Must(g.Backups.SendNightly(ctx))
		g.Buy("A2")
		g.Must(g.Backups.SendNightly(ctx))
		copies := testkit.Get(backup.List(ctx, g.kit))
		g.Equal("the backups", fmt.Sprint(len(copies), copies[0].Name, " ", copies[len(copies)-1].Name),
			"30nightly/2031-01-20-060000Z.backup.age nightly/2030-12-02-030000Z.backup.age")
		g.Equal("the seats", g.restore(t, testdb.EmptySQLite(t), ""), "A1")

		// A file that was fetched by hand restores too, unless a bit of it has changed.
		_, prefix, _ := strings.Cut(folder.String(), "/")
		file := testkit.Get(io.ReadAll(testkit.Get(s3.Client.GetObject(ctx, g.kit.Bucket, prefix+copies[0].Name, minio.GetObjectOptions{}))))
		testkit.Get(backup.RestoreEncrypted(ctx, testdb.EmptySQLite(t), g.kit, bytes.NewReader(file), g.Now(), nil))
		file[len(file)/2] ^= 1
		testkit.Get(s3.Client.PutObject(ctx, g.kit.Bucket, prefix+copies[0].Name, bytes.NewReader(file), int64(len(file)), minio.PutObjectOptions{}))
		target := testdb.EmptySQLite(t)
		_, err := backup.RestoreRemote(ctx, target, g.kit, "", g.Now(), nil)
		if left := testkit.Get(os.ReadDir(filepath.Dir(target))); !errors.Is(err, backup.ErrUnreadable) || len(left) > 0 {
			t.Errorf("a changed backup: %v, and it leaves %v", err, left)
		}

		// Of several servers one mails, and only once a day.
		g.down.Store(true)
		for range 2 {
			g.Clock.Advance(24 * time.Hour)
			g.Refused(g.Backups.SendNightly(ctx), fault.ProviderFailed, "denies access")
			g.Must(errors.Join(g.WarnOfBackups(ctx), g.Another().WarnOfBackups(ctx), g.WarnOfBackups(ctx)))
			testkit.Contains(t, g.inbox.Next(t).Text, "The nightly backup to the store failed", "/office/backups")
			g.Equal("further mails", len(g.inbox.Messages), 0)
		}
	})
}
