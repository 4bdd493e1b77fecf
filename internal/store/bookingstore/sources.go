package bookingstore

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// SourceOfRow is the source of a row of bookings or orders or, where that is empty, its channel.
// Quotes in a buyer's text are escaped, so none can match. A pattern that began with one would be tried at every key.
const SourceOfRow = `CASE WHEN source <> '' THEN source
	WHEN details LIKE '%counter":true%' THEN 'counter' WHEN details LIKE '%api":true%' THEN 'api' ELSE 'online' END`

// isOwnChannel reports whether a source is one of Usher's own channels, which have no index.
func isOwnChannel(source rules.Source) bool {
	return source == catalog.OnlineChannel || source == catalog.CounterChannel || source == catalog.APIChannel
}

// CoveredBy is [rules.Source.Covers] as a condition on bookings or orders. It adds none for the empty source.
func CoveredBy(where *sqldb.Where, source rules.Source) {
	switch {
	case source == "":
	case isOwnChannel(source):
		where.Add("CASE WHEN source LIKE 'api/%' THEN 'api' ELSE "+SourceOfRow+" END = ?", string(source))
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
