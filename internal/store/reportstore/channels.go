package reportstore

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ChannelEntry is an entry of the ledger, with the channel of its order.
type ChannelEntry struct {
	Movement
	Cinema  catalog.ID
	Channel string
	Order   booking.ID
	// Reported is set if a program took or paid the money, by its own word. Reference is then its id of the payment.
	Reported  bool
	Reference string
}

const channelColumns = `cinema_id, stream_id, order_number, staff, coalesce(
		(SELECT ` + bookingstore.ChannelOfRow + ` FROM orders WHERE stream_id = ledger.stream_id AND number = ledger.order_number),
		(SELECT ` + bookingstore.ChannelOfRow + ` FROM bookings WHERE show_id = ledger.stream_id AND number = ledger.order_number), 'online'),
	coalesce((SELECT reference FROM payments WHERE stream_id = ledger.stream_id AND order_number = ledger.order_number
		AND number = ledger.payment AND provider = '` + booking.External + `'), '')`

// ChannelEntries calls each for the entries of a business day at some cinemas, whose orders all of the sources cover.
func (t Tx) ChannelEntries(
	ctx context.Context, cinemas []catalog.ID, day catalog.Day, each func(ChannelEntry), sources ...rules.Source,
) error {
	var where sqldb.Where
	where.Add("day = ?", sqldb.DayNumber(day))
	where.In("cinema_id", sqldb.SortedIDs(cinemas))
	for _, source := range sources {
		bookingstore.OrderCoveredBy(&where, "ledger", source)
	}
	var e ChannelEntry
	var staff int64
	var reference string
	into := []any{(*int64)(&e.Cinema), (*int64)(&e.Order.Show), &e.Order.Number, &staff, &e.Channel, &reference}
	return t.readMovements(ctx, &where, channelColumns, into, func(m Movement) {
		e.Movement, e.Reported, e.Reference = m, reference != "" && staff == 0, rules.ReportedID(reference)
		each(e)
	})
}
