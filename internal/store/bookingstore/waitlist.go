package bookingstore

import (
	"context"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// UpsertParties is the statement for AddPartyRows.
var UpsertParties = sqldb.Upsert("waitlist", "show_id number",
	"status buyer client created_at wish"+MentionColumns, "waitlist.status IN ('waiting', excluded.status)")

// AddPartyRows writes the last state of each party that a journal changes.
func AddPartyRows(rows *sqldb.Rows, changes []rules.PartyChange) {
	last := make(map[booking.ID]*booking.Party, len(changes))
	for _, change := range changes {
		last[change.After.ID] = change.After
	}
	for id, p := range last {
		m := rules.MentionsOf(p.Buyer, p.Contact, nil, nil)
		rows.Add(int64(id.Show), id.Number, string(p.Status), p.Buyer,
			private.Of(p).Client, p.CreatedAt.UnixMicro(), sqldb.JSON(&p.Wish), m.Email, m.Phone, m.Others, private.Of(p).Source)
	}
}

// Party reads a party as it is stored. It returns nil if there is none.
func (q Queries) Party(ctx context.Context, show *catalog.Show, number int64) (*booking.Party, error) {
	found, err := queryParties(ctx, q.db, show, "number = $2", number)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// ReadWaiting reads the parties that are waiting for a show, in the waitlist's order.
func ReadWaiting(ctx context.Context, r sqldb.Reader, show *catalog.Show) ([]*booking.Party, error) {
	return queryParties(ctx, r, show, "status = $2", string(booking.PartyWaiting))
}

// ReadParties reads parties by their numbers.
func ReadParties(ctx context.Context, r sqldb.Reader, show *catalog.Show, numbers []int64) ([]*booking.Party, error) {
	if len(numbers) == 0 {
		return nil, nil
	}
	return queryParties(ctx, r, show, "number = ANY($2)", numbers)
}

func queryParties(ctx context.Context, r sqldb.Reader, show *catalog.Show, condition string, arg any) ([]*booking.Party, error) {
	return sqldb.List(ctx, r, func(row sqldb.Row, into **booking.Party) error {
		p := &booking.Party{ID: booking.ID{Show: show.ID}, Show: show.ID}
		var created int64
		own := private.Of(p)
		err := sqldb.Scan(row, &p.ID.Number, &p.Status, &p.Buyer, &own.Client, &own.Source, &created, sqldb.FromJSON{Into: &p.Wish})
		p.Channel = rules.Source(own.Source).Channel(false, own.Client == "" && !strings.HasPrefix(p.Buyer, names.ReservedRefPrefix))
		*into, p.CreatedAt = p, sqldb.Time(created, show.Cinema.Zone)
		return err
	}, "SELECT number, status, buyer, client, source, created_at, wish FROM waitlist WHERE show_id = $1 AND "+condition+" ORDER BY number",
		int64(show.ID), arg)
}
