package usher

import (
	"testing"

	"github.com/usher-cinema/usher/internal/admin/backup"
)

func TestNightlyBackupsAreOnForSQLiteAndElsewhereWhenAskedFor(t *testing.T) {
	const postgres = "postgres://usher@db.example.com/usher"
	for _, test := range []struct {
		database string
		options  Options
		want     backup.Options
	}{
		{"data/regal.db", Options{}, backup.Options{Folder: "data/regal.db.backups", Prefix: "regal", Keep: 7}},
		{"regal.db", Options{BackupFolder: "stick", BackupsKept: 30}, backup.Options{Folder: "stick", Prefix: "regal", Keep: 30}},
		{"regal.db", Options{BackupFolder: "stick", BackupsKept: -1}, backup.Options{}},
		{postgres, Options{}, backup.Options{Prefix: "usher", Keep: 7}},
		{postgres, Options{BackupFolder: "stick"}, backup.Options{Folder: "stick", Prefix: "usher", Keep: 7}},
	} {
		if got := test.options.nightlyBackups(test.database); got != test.want {
			t.Errorf("%s: got %+v, want %+v", test.database, got, test.want)
		}
	}
}
