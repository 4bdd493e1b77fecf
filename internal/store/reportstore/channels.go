package reportstore

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ChannelEntry is an entry of the ledger with the source of its order, or else a day's sum of those that are alike.
type ChannelEntry struct {
	Movement
	Cinema catalog.ID `json:"-"`
	// Source is the channel, where the order has no other.
	Source rules.Source `json:"source"`
	// Reported is set if a program took or paid the money, by its own word. Reference is then its id of the payment.
	Reported bool `json:"reported,omitempty"`
	// These are zero in a sum.
	Order     booking.ID `json:"-"`
	Reference string     `json:"-"`
}

// Channel is the one that the entry counts for.
func (e *ChannelEntry) Channel() string { return e.Source.Channel(false, false) }

func (e *ChannelEntry) coveredBy(sources []rules.Source) bool {
	return !slices.ContainsFunc(sources, func(s rules.Source) bool { return s != "" && s != e.Source && string(s) != e.Channel() })
}

const channelColumns = `cinema_id, stream_id, order_number, staff, coalesce(
		(SELECT ` + bookingstore.SourceOfRow + ` FROM orders WHERE stream_id = ledger.stream_id AND number = ledger.order_number),
		(SELECT ` + bookingstore.SourceOfRow + ` FROM bookings WHERE show_id = ledger.stream_id AND number = ledger.order_number), 'online'),
	coalesce((SELECT reference FROM payments WHERE stream_id = ledger.stream_id AND order_number = ledger.order_number
		AND number = ledger.payment AND provider = '` + booking.External + `'), '')`

// ChannelEntries calls each for the entries of a business day at some cinemas, or with nil at all, whose orders all of the sources cover.
func (t Tx) ChannelEntries(
	ctx context.Context, cinemas []catalog.ID, day catalog.Day, each func(ChannelEntry), sources ...rules.Source,
) error {
	where := entriesOf(cinemas, sqldb.DayNumber(day))
	for _, source := range sources {
		bookingstore.OrderCoveredBy(where, "ledger", source)
	}
	var e ChannelEntry
	var staff int64
	var reference string
	into := []any{(*int64)(&e.Cinema), (*int64)(&e.Order.Show), &e.Order.Number, &staff, (*string)(&e.Source), &reference}
	return t.readMovements(ctx, where, channelColumns, into, func(m Movement) {
		e.Movement, e.Reported, e.Reference = m, reference != "" && staff == 0, rules.ReportedID(reference)
		each(e)
	})
}

// ChannelSums is ChannelEntries for a caller that adds them up. It gives the stored sums where those are exact.
func (t Tx) ChannelSums(
	ctx context.Context, cinemas []catalog.ID, day catalog.Day, each func(ChannelEntry), sources ...rules.Source,
) error {
	number := sqldb.DayNumber(day)
	exact, err := t.exactDays(ctx, number, number)
	if err != nil {
		return err
	}
	if len(exact) == 0 {
		return t.ChannelEntries(ctx, cinemas, day, each, sources...)
	}
	var cinema catalog.ID
	var sums []ChannelEntry
	return sqldb.Each(ctx, t.tx, []any{&cinema, sqldb.FromJSON{Into: &sums}}, func() {
		for _, e := range sums {
			e.Cinema = cinema
			if e.coveredBy(sources) {
				each(e)
			}
		}
		sums = nil // or the next row would be decoded over these
	}, "SELECT cinema_id, channels FROM ledger_days WHERE day = $1 AND cinema_id = ANY($2)", number, sqldb.SortedIDs(cinemas))
}

// addUpChannels makes a day's sums, by cinema.
func (t Tx) addUpChannels(ctx context.Context, day int64) (map[catalog.ID][]ChannelEntry, error) {
	sums := map[catalog.ID][]ChannelEntry{}
	return sums, t.ChannelEntries(ctx, nil, sqldb.Day(day), func(e ChannelEntry) {
		own := sums[e.Cinema]
		i := slices.IndexFunc(own, func(sum ChannelEntry) bool {
			return sum.Source == e.Source && sum.Reported == e.Reported && sum.kind() == e.kind()
		})
		if i < 0 {
			i, own = len(own), append(own, ChannelEntry{Movement: e.emptied(), Source: e.Source, Reported: e.Reported})
			sums[e.Cinema] = own
		}
		own[i].add(e.Movement)
	})
}
