package store

import (
	"context"
	"errors"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var (
	deleteAllowances = sqldb.Delete("allowances", "key")
	noAllowances     = deleteAllowances.Rows()
)

// disown takes back, in the commit that erases them, what bookings have earned.
// It returns the deletion of the allowances that are then empty, whose keys spell an account.
func (t *SaleTx) disown(ctx context.Context, erased []*booking.Booking, records *rules.Records) (*sqldb.Rows, error) {
	if len(erased) == 0 {
		return noAllowances, nil
	}
	for _, b := range erased {
		if b.Account() != "" {
			continue // it stays with somebody else
		}
		var key string
		var points int64
		earned, err := sqldb.Get(ctx, t.tx, []any{&key, &points},
			"DELETE FROM earnings WHERE show_id = $1 AND booking = $2 RETURNING key, points", int64(b.Show), b.ID.Number)
		if earned && err == nil && records.Allowances[key] == nil {
			err = readAllowances(ctx, t.tx, []string{key}, true, records.Allowances)
		}
		if err != nil {
			return nil, err
		}
		if earned {
			records.Allowances[key].Granted -= points
		}
	}
	return emptyAllowances(records.Allowances), nil
}

// checkOwned gives errUndo for a booking that has no account. An observer may have read it before it was erased.
func checkOwned(ctx context.Context, tx sqldb.Tx, id booking.ID) error {
	erased, err := sqldb.Exists(ctx, tx,
		"SELECT number FROM bookings WHERE show_id = $1 AND number = $2 AND buyer = '' AND account = ''", int64(id.Show), id.Number)
	if erased && err == nil {
		return errUndo
	}
	return err
}

// emptyAllowances deletes those that say no more than having no row does.
func emptyAllowances(locked map[string]*rules.Allowance) *sqldb.Rows {
	rows := deleteAllowances.Rows()
	for key, a := range locked {
		if a.Granted == 0 && a.Spent == 0 && len(a.Reserved) == 0 {
			rows.Add(key)
		}
	}
	return rows
}

// ForgetAllowances removes those of some allowances that are empty.
func (s *Store) ForgetAllowances(ctx context.Context, keys []string) error {
	for some := range slices.Chunk(slices.Sorted(slices.Values(keys)), 200) {
		err := sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
			locked := map[string]*rules.Allowance{}
			if err := readAllowances(ctx, tx, some, true, locked); err != nil {
				return err
			}
			return tx.Apply(ctx, emptyAllowances(locked))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// ForgetJobErrors blanks the last errors of the jobs that concern somebody, as a mail server's refusal repeats the address.
// A job that is running loses its lease, so that it stores nothing more of what it read, and runs again later.
func (s *Store) ForgetJobErrors(ctx context.Context, concerns func(subject, lastError string) bool) error {
	var jobs []Job
	err := sqldb.Transact(ctx, s.db, sqldb.Search, func(tx sqldb.Tx) error {
		return tx.Query(ctx, func(row sqldb.Row) error {
			var job Job
			err := row.Scan(&job.Receiver, &job.Subject, &job.Number, &job.LastError)
			if concerns(job.Subject, job.LastError) {
				jobs = append(jobs, job)
			}
			return err
		}, "SELECT receiver, subject, number, last_error FROM jobs WHERE last_error <> '' OR lease <> 0")
	})
	for some := range slices.Chunk(jobs, 200) {
		if err != nil {
			break
		}
		err = s.eachJob(ctx, some, func(tx sqldb.Tx, job Job) error {
			_, err := tx.Exec(ctx, "UPDATE jobs SET lease = 0, last_error = CASE last_error WHEN '' THEN '' ELSE $4 END"+thisJob,
				job.Receiver, job.Subject, job.Number, "erased with a buyer's data")
			return err
		})
	}
	return err
}

// ForgetPlaces removes, from every waiting room, the places of the buyers that digests gives for its show.
func (s *Store) ForgetPlaces(ctx context.Context, digests func(catalog.ID) []string) error {
	shows, err := sqldb.Values[int64](ctx, s.db, "SELECT show_id FROM waiting_rooms")
	for i := 0; i < len(shows) && err == nil; i++ {
		const places = " FROM queue_places WHERE show_id = $1 AND buyer = ANY($2)"
		buyers, queued := digests(catalog.ID(shows[i])), false
		if queued, err = sqldb.Exists(ctx, s.db, "SELECT number"+places, shows[i], buyers); queued {
			_, err = s.exec(ctx, "DELETE"+places, shows[i], buyers)
		}
	}
	return err
}

// Scrub removes what has been deleted from the database's files. If a long read is in the way, that is left for the next call.
func (s *Store) Scrub(ctx context.Context) error {
	if err := s.db.Scrub(ctx); !errors.Is(err, sqldb.ErrContended) {
		return err
	}
	return nil
}
