package backup_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestAPausedCopyLeavesTheRealServersBackupsAloneUntilItIsResumed(t *testing.T) {
	t.Parallel()
	ctx, clock := t.Context(), new(testapp.Clock)
	nightly := backup.Options{Folder: t.TempDir(), Prefix: "usher", Keep: 1}
	original := testapp.Open(t, testdb.SQLite(t), clock, app.Config{Backups: nightly})
	original.Regal("")
	testkit.Must(t, original.Backups.Nightly(ctx))
	before := filesIn(nightly.Folder)

	location := testdb.EmptySQLite(t)
	testkit.Must(t, restore(t, location, testkit.Get(os.ReadFile(filepath.Join(nightly.Folder, before[0])))))
	copied := testapp.Open(t, location, clock, app.Config{Backups: nightly, PublicURL: "https://rehearsal.example.com"})
	clock.Advance(24 * time.Hour)
	testkit.Must(t, copied.Backups.Nightly(ctx))
	if after := filesIn(nightly.Folder); !slices.Equal(after, before) {
		t.Fatalf("the paused copy has left %v in place of %v", after, before)
	}

	testkit.Must(t, copied.Integrations.Resume(ctx))
	testkit.Must(t, copied.Backups.Nightly(ctx))
	if after := filesIn(nightly.Folder); len(after) != 1 || after[0] == before[0] {
		t.Errorf("the resumed database has made no backup: the folder has %v", after)
	}
}
