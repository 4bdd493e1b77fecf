//go:build linux

package soak

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/usher-cinema/usher/booking"
)

// clockSlack is how long before its request a hold may be dated: the engine's allowance, and its rounding.
const clockSlack = 101 * time.Millisecond

var (
	errNotLinearizable = errors.New("the history is not linearizable")
	errUndecided       = errors.New("the check of the history was undecided")
)

// history is all that was asked of one show, and the bookings that it ended with.
// Its times are the machine's, whose clock the database shares.
type history struct {
	operations []*operation
	// bookings have their number for a name.
	bookings        []*booking.Booking
	listing, listed time.Time
}

// check decides whether some order of the operations, each between its call and its reply, explains every answer.
func (h *history) check(limit time.Duration) error {
	operations, last, err := h.prepare()
	if err != nil {
		return fmt.Errorf("%w: %w", errNotLinearizable, err)
	}
	switch porcupine.CheckOperationsTimeout(model(last), operations, limit) {
	case porcupine.Illegal:
		return errNotLinearizable
	case porcupine.Unknown:
		return errUndecided
	}
	return nil
}

// prepare leaves out what claims to have had no effect, so that any effect is left unexplained.
func (h *history) prepare() (prepared []porcupine.Operation, last int, err error) {
	add := func(o *operation, call, reply int64) {
		prepared = append(prepared, porcupine.Operation{Input: o, Call: call, Return: reply})
		last = max(last, o.number)
	}
	made, listed := map[int]*booking.Booking{}, map[int]stage{}
	for _, b := range h.bookings {
		number, _ := strconv.Atoi(b.Name) // 0, which no hold explains, for any other name
		if made[number] != nil {
			return nil, 0, fmt.Errorf("one idempotency key made both %s and %s", made[number].ID, b.ID)
		}
		made[number], listed[number] = b, stageOf(b)
		add(&operation{verb: expire, number: number}, b.ExpiresAt.UnixMicro()-1, b.ExpiresAt.UnixMicro()+1)
	}
	add(&operation{verb: list, listed: listed}, h.listing.UnixMicro(), h.listed.UnixMicro())

	type write struct {
		verb   verb
		number int
	}
	doubts, dated := map[write]int{}, map[int]bool{}
	for _, o := range h.operations {
		b, w := made[o.number], write{o.verb, o.number}
		first, inDoubt := doubts[w]
		switch {
		case hadNoEffect(o.outcome):
			continue
		case isUnknown(o.outcome) && (o.verb == look || o.verb == seatMap || o.verb == hold && b == nil):
			continue
		case isUnknown(o.outcome) && inDoubt:
			// Whatever a repeat could do, the earliest attempt can do in its place.
			prepared[first].Call = min(prepared[first].Call, o.call.UnixMicro())
			continue
		case isUnknown(o.outcome):
			// It may have its effect at any later time, and a hold's seats are known from the list.
			hindsight := *o
			if o.verb == hold {
				hindsight.seats = seatsOf(b.Seats)
			}
			doubts[w] = len(prepared)
			add(&hindsight, o.call.UnixMicro(), math.MaxInt64)
		case o.outcome == done && o.verb != seatMap && (b == nil || seatsOf(b.Seats) != o.seats):
			return nil, 0, fmt.Errorf("the list lacks the booking of: %s", o)
		default:
			add(o, o.call.UnixMicro(), o.reply.UnixMicro())
		}
		if o.verb == hold && b != nil && !dated[o.number] {
			dated[o.number] = true
			if b.CreatedAt.Before(o.call.Add(-clockSlack)) || b.CreatedAt.After(h.listed) || b.ExpiresAt.Sub(b.CreatedAt) != shortHold {
				return nil, 0, fmt.Errorf("a hold that was asked for at %s lasts from %s to %s", o.call, b.CreatedAt, b.ExpiresAt)
			}
		}
	}
	return prepared, last, nil
}

// draw writes a page that shows how far the history can be explained, and returns where it is.
func (h *history) draw() string {
	operations, last, err := h.prepare()
	if err != nil {
		return ""
	}
	page, err := os.CreateTemp("", "usher-history-*.html")
	if err != nil {
		return err.Error()
	}
	defer page.Close()
	_, partial := porcupine.CheckOperationsVerbose(model(last), operations, 10*time.Second)
	if err := porcupine.Visualize(model(last), partial, page); err != nil {
		return err.Error()
	}
	return "see " + page.Name()
}
