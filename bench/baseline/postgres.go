package baseline

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/usher-cinema/usher/bench/load"
)

// postgresConnections lets commits share a sync without drowning the cores in backends.
const postgresConnections = 64

// postgresTextbook leaves statements to pgx, which prepares each once for a connection.
type postgresTextbook struct{ pool *pgxpool.Pool }

func openPostgres(ctx context.Context, url string, shows int) (Seller, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.MinConns, config.MaxConns = postgresConnections, postgresConnections
	// A plan made while bookings is empty must not go on scanning it.
	config.ConnConfig.RuntimeParams["enable_seqscan"] = "off"
	config.ConnConfig.RuntimeParams["jit"] = "off"
	config.ConnConfig.RuntimeParams["plan_cache_mode"] = "force_generic_plan"
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	// Room on each page lets a seat be updated without touching the index.
	if _, err := pool.Exec(ctx, textbookSchema(shows, "WITH (fillfactor = 70)", "")); err != nil {
		pool.Close()
		return nil, err
	}
	return postgresTextbook{pool}, nil
}

func (t postgresTextbook) Hold(ctx context.Context, b *Booking) (taken []string, err error) {
	err = pgx.BeginFunc(ctx, t.pool, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `UPDATE seats SET booking = $1, held_until = $2
			WHERE show_id = $3 AND seat = ANY($4) AND held_until <= $5 RETURNING seat`,
			b.ID, b.ExpiresAt.UnixMicro(), b.Show, b.Seats, time.Now().UnixMicro())
		got, err := pgx.CollectRows(rows, pgx.RowTo[string])
		if err != nil {
			return err
		}
		if len(got) < len(b.Seats) {
			taken = slices.DeleteFunc(slices.Clone(b.Seats), func(seat string) bool { return slices.Contains(got, seat) })
			return errTaken
		}
		_, err = tx.Exec(ctx, insertBooking, b.ID, b.Show, strings.Join(b.Seats, " "), b.Total, b.ExpiresAt.UnixMicro())
		return err
	})
	if errors.Is(err, errTaken) {
		return taken, nil
	}
	return nil, err
}

func (t postgresTextbook) Confirm(ctx context.Context, b *Booking, p Payment) error {
	return pgx.BeginFunc(ctx, t.pool, func(tx pgx.Tx) error {
		var seats string
		if err := tx.QueryRow(ctx, payBooking, b.ID, p.Amount, time.Now().UnixMicro()).Scan(&b.Show, &seats); err != nil {
			return errors.Join(errNotPayable, err)
		}
		b.Seats = strings.Fields(seats)
		sold, err := tx.Exec(ctx, `UPDATE seats SET held_until = `+forever+`
			WHERE show_id = $1 AND seat = ANY($2) AND booking = $3`, b.Show, b.Seats, b.ID)
		if err != nil || sold.RowsAffected() != int64(len(b.Seats)) {
			return errors.Join(errNotPayable, err)
		}
		_, err = tx.Exec(ctx, insertPayment, p.ID, b.ID, p.Amount)
		return err
	})
}

func (t postgresTextbook) Audit(ctx context.Context) (load.Totals, error) {
	return scanAudit(t.pool.QueryRow(ctx, auditQuery))
}

func (t postgresTextbook) Close() error {
	t.pool.Close()
	return nil
}
