package bookingstore

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ChannelOfRow is [rules.Source.Channel] for a row of bookings or orders. Quotes in a buyer's text are escaped, so none can match.
const ChannelOfRow = `CASE WHEN source LIKE 'api/%' THEN 'api' WHEN source <> '' THEN source
	WHEN details LIKE '%"counter":true%' THEN 'counter' WHEN details LIKE '%"api":true%' THEN 'api' ELSE 'online' END`

// CoveredBy is [rules.Source.Covers] as a condition on bookings or orders. It adds none for the empty source.
func CoveredBy(where *sqldb.Where, source rules.Source) {
	switch source {
	case "":
	case catalog.OnlineChannel, catalog.CounterChannel, catalog.APIChannel:
		where.Add(ChannelOfRow+" = ?", string(source))
	default:
		where.Add("source = ? AND source <> ''", string(source))
	}
}

// OrderCoveredBy is CoveredBy for the rows of a table that names an order by stream_id and order_number.
func OrderCoveredBy(where *sqldb.Where, table string, source rules.Source) {
	if source == "" {
		return
	}
	var covered sqldb.Where
	CoveredBy(&covered, source)
	is := " AND number = " + table + ".order_number AND " + covered.Terms[0] + ")"
	where.Add("(EXISTS (SELECT 1 FROM bookings WHERE show_id = "+table+".stream_id"+is+
		" OR EXISTS (SELECT 1 FROM orders WHERE stream_id = "+table+".stream_id"+is+")", string(source), string(source))
}

// ReadSold reads a show's confirmed bookings, without their money.
func ReadSold(ctx context.Context, r sqldb.Reader, show *catalog.Show) ([]*booking.Booking, error) {
	return queryWithoutMoney(ctx, r, show, "status = $2", string(booking.Confirmed))
}
