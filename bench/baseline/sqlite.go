package baseline

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite" // Usher's driver

	"github.com/usher-cinema/usher/bench/load"
)

// sqlitePragmas give Usher's durability and cache.
// Its rarer checkpoints are left out, since they slow down commits as small as these.
var sqlitePragmas = []string{"journal_mode(WAL)", "synchronous(FULL)", "fullfsync(ON)", "cache_size(-16000)"}

// sqliteTextbook writes on one connection, since SQLite has one writer and a mutex is a cheaper queue than its busy handler.
type sqliteTextbook struct {
	turn sync.Mutex
	db   *sql.DB
	conn *sql.Conn

	begin, commit, rollback             *sql.Stmt
	holdSeat, insertBooking             *sql.Stmt
	payBooking, sellSeat, insertPayment *sql.Stmt
}

func openSQLite(ctx context.Context, path string, shows int) (Seller, error) {
	_, _ = sqlite.Fdatasync(true) // as in Usher
	db, err := sql.Open("sqlite", path+"?"+url.Values{"_pragma": sqlitePragmas}.Encode())
	if err != nil {
		return nil, err
	}
	t := &sqliteTextbook{db: db}
	t.conn, err = db.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if err := t.prepare(ctx, shows); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *sqliteTextbook) prepare(ctx context.Context, shows int) error {
	_, err := t.conn.ExecContext(ctx, textbookSchema(shows, "WITHOUT ROWID", "WITHOUT ROWID"))
	prepare := func(query string) (statement *sql.Stmt) {
		if err == nil {
			statement, err = t.conn.PrepareContext(ctx, query)
		}
		return statement
	}
	t.begin, t.commit, t.rollback = prepare("BEGIN IMMEDIATE"), prepare("COMMIT"), prepare("ROLLBACK")
	t.holdSeat = prepare(`UPDATE seats SET booking = ?, held_until = ? WHERE show_id = ? AND seat = ? AND held_until <= ?`)
	t.sellSeat = prepare(`UPDATE seats SET held_until = ` + forever + ` WHERE show_id = ? AND seat = ? AND booking = ?`)
	t.insertBooking, t.payBooking, t.insertPayment = prepare(insertBooking), prepare(payBooking), prepare(insertPayment)
	return err
}

func (t *sqliteTextbook) Hold(ctx context.Context, b *Booking) (taken []string, err error) {
	err = t.transact(ctx, func() error {
		now := time.Now().UnixMicro()
		for _, seat := range b.Seats {
			held, err := changes(ctx, t.holdSeat, b.ID, b.ExpiresAt.UnixMicro(), b.Show, seat, now)
			if err != nil {
				return err
			}
			if !held {
				taken = append(taken, seat)
			}
		}
		if len(taken) > 0 {
			return errTaken
		}
		_, err := t.insertBooking.ExecContext(ctx, b.ID, b.Show, strings.Join(b.Seats, " "), b.Total, b.ExpiresAt.UnixMicro())
		return err
	})
	if errors.Is(err, errTaken) {
		return taken, nil
	}
	return nil, err
}

func (t *sqliteTextbook) Confirm(ctx context.Context, b *Booking, p Payment) error {
	return t.transact(ctx, func() error {
		var seats string
		if err := t.payBooking.QueryRowContext(ctx, b.ID, p.Amount, time.Now().UnixMicro()).Scan(&b.Show, &seats); err != nil {
			return errors.Join(errNotPayable, err)
		}
		b.Seats = strings.Fields(seats)
		for _, seat := range b.Seats {
			if sold, err := changes(ctx, t.sellSeat, b.Show, seat, b.ID); !sold {
				return errors.Join(errNotPayable, err)
			}
		}
		_, err := t.insertPayment.ExecContext(ctx, p.ID, b.ID, p.Amount)
		return err
	})
}

func (t *sqliteTextbook) transact(ctx context.Context, work func() error) error {
	t.turn.Lock()
	defer t.turn.Unlock()
	if _, err := t.begin.ExecContext(ctx); err != nil {
		return err
	}
	if err := work(); err != nil {
		_, _ = t.rollback.ExecContext(ctx) // if this fails, so does the next BEGIN
		return err
	}
	_, err := t.commit.ExecContext(ctx)
	return err
}

// changes runs a statement and reports whether it changed a row.
func changes(ctx context.Context, statement *sql.Stmt, args ...any) (bool, error) {
	result, err := statement.ExecContext(ctx, args...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

func (t *sqliteTextbook) Audit(ctx context.Context) (load.Totals, error) {
	t.turn.Lock()
	defer t.turn.Unlock()
	return scanAudit(t.conn.QueryRowContext(ctx, auditQuery))
}

func (t *sqliteTextbook) Close() error { return errors.Join(t.conn.Close(), t.db.Close()) }
