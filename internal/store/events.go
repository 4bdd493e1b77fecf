package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// inBookingRow reports whether an event is stored as part of its booking's row. That spares
// the commonest commit a whole table, which on SQLite is a third of the pages that it writes.
func inBookingRow(e *rules.Event) bool { return e.Type == booking.EventHeld && !e.After.Offered }

// eventLog is the events of the show $1 from the number $2 and the time $3 on, wherever they are stored.
// A hold's number is its time plus the version before it, which lets the key find the recent ones.
const eventLog = `(
	SELECT number, type, at, booking, details, request FROM events WHERE show_id = $1 AND number >= $2 AND at >= $3
	UNION ALL
	SELECT held_event, '` + string(booking.EventHeld) + `', created_at, number, details, request FROM bookings
	WHERE show_id = $1 AND held_event >= $2 AND created_at >= $3 AND number >= $3 + $2 - 1
) AS log`

// history is what a show in memory takes from some of its events.
type history struct {
	// first and firstAt are the number and the time of the earliest.
	first, firstAt int64
	receipts       []rules.Receipt
	// These are the numbers of what the events after the earliest are about, with repeats.
	// beyondHeld leaves out the holds that have had no second event.
	subjects, beyondHeld, parties []int64
}

func (h *history) addSubject(kind booking.EventType, number int64) {
	if h.subjects = append(h.subjects, number); kind != booking.EventHeld {
		h.beyondHeld = append(h.beyondHeld, number)
	}
	if strings.HasPrefix(string(kind), "waitlist.") {
		h.parties = append(h.parties, number)
	}
}

func (t *SaleTx) eventsFrom(ctx context.Context, show catalog.ID, number, at int64) (h history, err error) {
	err = t.tx.Query(ctx, func(row sqldb.Row) error {
		var receipt rules.Receipt
		var number int64
		var kind string
		var request []byte
		if err := row.Scan(&number, &kind, &receipt.Booking, &receipt.At, &request); err != nil {
			return err
		}
		if h.first == 0 {
			h.first, h.firstAt = number, receipt.At
		} else {
			h.addSubject(booking.EventType(kind), receipt.Booking)
		}
		switch len(request) {
		case 0:
		case len(receipt.Key) + len(receipt.Fingerprint):
			copy(receipt.Fingerprint[:], request[copy(receipt.Key[:], request):])
			h.receipts = append(h.receipts, receipt)
		default:
			return fmt.Errorf("event %d of show %s has a damaged request", number, show)
		}
		return nil
	}, "SELECT number, type, booking, at, request FROM "+eventLog+" ORDER BY number", int64(show), number, at)
	return h, err
}

// encodeRequest is never nil, which would be stored as NULL.
func encodeRequest(r *rules.Request) []byte {
	if *r == (rules.Request{}) {
		return []byte{}
	}
	return slices.Concat(r.Key[:], r.Fingerprint[:])
}
