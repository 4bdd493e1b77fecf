package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// inBookingRow reports whether an event is stored as part of its booking's row. That spares
// the commonest commit a whole table, which on SQLite is a third of the pages that it writes.
func inBookingRow(e *rules.Event) bool { return e.Type == booking.EventHeld && !e.After.Offered }

// eventLog is the events of the show $1 from the number $2 and the time $3 on, wherever they are stored.
// One that is in its booking's row comes with that booking as it now stands, and any other with an empty status.
// A hold's number is its time plus the version before it, which lets the key find the recent ones.
const eventLog = `(
	SELECT number, type, request, booking, at, '' AS status, '' AS buyer, 0 AS expires_at, details FROM events
	WHERE show_id = $1 AND number >= $2 AND at >= $3
	UNION ALL
	SELECT held_event, '` + string(booking.EventHeld) + `', request, number, created_at, status, buyer, expires_at, details FROM bookings
	WHERE show_id = $1 AND held_event >= $2 AND created_at >= $3 AND number >= $3 + $2 - 1
) AS log`

// receiptsSince reads the requests that a show has carried out since an instant.
func (t *SaleTx) receiptsSince(ctx context.Context, show catalog.ID, since time.Time) (receipts []rules.Receipt, err error) {
	err = t.tx.Query(ctx, func(row sqldb.Row) (err error) {
		var request []byte
		var subject, at int64
		if err = row.Scan(&request, &subject, &at); err == nil {
			receipts, err = appendReceipt(receipts, request, subject, at)
		}
		return err
	}, "SELECT request, booking, at FROM "+eventLog+" ORDER BY number", int64(show), int64(1), since.UnixMicro())
	return receipts, err
}

// appendReceipt adds an event's request, if it has one.
func appendReceipt(receipts []rules.Receipt, request []byte, subject, at int64) ([]rules.Receipt, error) {
	receipt := rules.Receipt{Booking: subject, At: at}
	switch len(request) {
	case 0:
		return receipts, nil
	case len(receipt.Key) + len(receipt.Fingerprint):
		copy(receipt.Fingerprint[:], request[copy(receipt.Key[:], request):])
		return append(receipts, receipt), nil
	}
	return nil, fmt.Errorf("an event of booking %d has a damaged request", subject)
}

// encodeRequest is never nil, which would be stored as NULL.
func encodeRequest(r *rules.Request) []byte {
	if *r == (rules.Request{}) {
		return []byte{}
	}
	return slices.Concat(r.Key[:], r.Fingerprint[:])
}
