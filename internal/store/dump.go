package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Dump is all of a database as of one instant.
type Dump struct {
	// Version is the schema's.
	Version int
	Tables  []sqldb.Table
	tx      sqldb.Tx
}

// Dump calls read with a snapshot that sales can go on beside. The database may be of an older version.
func (s *Schema) Dump(ctx context.Context, db sqldb.DB, read func(*Dump) error) error {
	return transactWithoutTimeout(ctx, db, sqldb.Report, func(tx sqldb.Tx) (err error) {
		d := &Dump{tx: tx}
		d.Version, err = schemaVersion(ctx, tx)
		if err != nil {
			return fmt.Errorf("cannot find Usher's data in this database: %w", err)
		}
		if err := s.Check("database", d.Version); err != nil {
			return err
		}
		d.Tables, err = s.Tables(ctx, d.Version)
		if err != nil {
			return err
		}
		return read(d)
	})
}

// Rows calls each for every row of a table.
func (d *Dump) Rows(ctx context.Context, table sqldb.Table, each func(sqldb.Row) error) error {
	return d.tx.Query(ctx, each, "SELECT "+strings.Join(table.ColumnNames(), ", ")+" FROM "+table.Name)
}

func transactWithoutTimeout(ctx context.Context, db sqldb.DB, mode sqldb.Mode, work func(sqldb.Tx) error) error {
	return sqldb.Transact(ctx, db, mode, func(tx sqldb.Tx) error {
		if sql := db.Dialect().NoTimeouts; sql != "" {
			if _, err := tx.Exec(ctx, sql); err != nil {
				return err
			}
		}
		return work(tx)
	})
}

// ErrNotEmpty refuses a restore. Not even a database that a server has only started on will do:
// if that server still runs, it signs tickets with the keys that the restore would replace.
var ErrNotEmpty = errors.New("the database is in use by Usher already, and a restore overwrites nothing: " +
	"name a new file or an empty PostgreSQL database")

// Restore fills an empty database in one transaction. It makes the tables of a version, has
// fill write their rows, and then migrates. Those rows were read at takenAt.
// It returns how many refunds are waiting for staff to pay them.
func (s *Schema) Restore(
	ctx context.Context, db sqldb.DB, version int, takenAt, now time.Time, fill func(write func(*sqldb.Rows) error) error,
) (byHand int, err error) {
	tables, err := s.Tables(ctx, version)
	if err != nil {
		return 0, err
	}
	err = transactWithoutTimeout(ctx, db, sqldb.Write, func(tx sqldb.Tx) error {
		switch found, err := lockSchema(ctx, tx, db.Dialect()); {
		case err != nil:
			return err
		case found > 0:
			return ErrNotEmpty
		}
		if err := s.apply(ctx, tx, db.Dialect(), 0, version); err != nil {
			return err
		}
		for _, table := range slices.Backward(tables) { // migrations put in rows too
			if _, err := tx.Exec(ctx, "DELETE FROM "+table.Name); err != nil {
				return err
			}
		}
		if err := fill(func(rows *sqldb.Rows) error { return errors.Join(ctx.Err(), tx.Apply(ctx, rows)) }); err != nil {
			return err
		}
		if err := s.apply(ctx, tx, db.Dialect(), version, s.Version()); err != nil {
			return err
		}
		if _, err := sqldb.Get(ctx, tx, []any{&byHand}, "SELECT count(*) FROM refunds WHERE "+RefundViews["due"]); err != nil {
			return err
		}
		if err := skipLostNumbers(ctx, tx, takenAt, now); err != nil {
			return err
		}
		if err := beginRecovery(ctx, tx, takenAt, now); err != nil {
			return err
		}
		return resetAfterRestore(ctx, tx, now.Sub(takenAt))
	})
	return byHand, err
}

// RestoredSetting is set by the restore of a database that has been served, until it is known to be the real one.
const RestoredSetting = "services/restored"

// resetAfterRestore separates a restored database from the history that went on after its backup.
func resetAfterRestore(ctx context.Context, tx sqldb.Tx, age time.Duration) error {
	// Receivers drop an event whose number they have seen, and live maps resume from one. No show keeps up
	// an event a millisecond, so this passes the lost numbers, and those of an earlier restore too.
	leap := 1_000_000 + max(0, age.Milliseconds())
	if _, err := tx.Exec(ctx, "UPDATE show_heads SET version = version + $1, revised = version + $1", leap); err != nil {
		return err
	}
	for _, sql := range append([]string{
		"UPDATE jobs SET lease = 0 WHERE lease <> 0", // their workers are gone
		"DELETE FROM sign_ins",                       // each works once, and may have been used
		"DELETE FROM staff_links",                    // likewise
		"DELETE FROM staff_sessions",                 // some may have been ended
		"DELETE FROM member_sessions",                // likewise
		"DELETE FROM changes",                        // its readers may know of sales that are lost, and must begin again
		"DELETE FROM change_marks",
		"DELETE FROM settings WHERE name IN ('" + NightlySetting + "', '" + RemoteNightlySetting + "', '" + RestoredSetting + "')",
		"INSERT INTO settings SELECT '" + RestoredSetting + "', 'yes' FROM settings WHERE name = 'secret/tickets'",
	}, withholdReturns...) {
		if _, err := tx.Exec(ctx, sql); err != nil {
			return err
		}
	}
	return nil
}
