//go:build linux

package soak

import (
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

// stage is how far a booking has come, with its money.
type stage byte

const (
	absent stage = iota
	held
	sold
	refunded
	released
	lapsed
	// releasedAndPaid and lapsedAndPaid have had money that bought nothing, and is owed back.
	releasedAndPaid
	lapsedAndPaid
	impossible
)

func (s stage) String() string {
	return [...]string{"absent", "held", "sold", "refunded", "released", "lapsed", "released and paid", "lapsed and paid", "impossible"}[s]
}

func stageOf(b *booking.Booking) stage {
	type facts struct {
		status         booking.Status
		bought         bool
		received, owed int64
	}
	f := facts{status: b.Status, bought: b.Purchase() != nil, owed: b.RefundTotal}
	for _, p := range b.Payments {
		if p.Status == booking.PaymentSuccess {
			f.received += p.Amount
		}
	}
	switch total := seatPrice * int64(len(b.Seats)); f {
	case facts{booking.Pending, false, 0, 0}:
		return held
	case facts{booking.Confirmed, true, total, 0}:
		return sold
	case facts{booking.Cancelled, true, total, total}:
		return refunded
	case facts{booking.Cancelled, false, 0, 0}:
		return released
	case facts{booking.Expired, false, 0, 0}:
		return lapsed
	case facts{booking.Cancelled, false, total, total}:
		return releasedAndPaid
	case facts{booking.Expired, false, total, total}:
		return lapsedAndPaid
	}
	return impossible
}

type verb string

const (
	hold    verb = "hold"
	confirm verb = "confirm"
	cancel  verb = "cancel"
	look    verb = "look"
	seatMap verb = "seat map"
	// expire is nobody's request. It is put into the history at each deadline.
	expire verb = "expire"
	// list is the look at all bookings that ends a round.
	list verb = "list"
)

// moves are the stages that each verb leads to. Any other stays as it is.
var moves = map[verb]map[stage]stage{
	confirm: {held: sold, released: releasedAndPaid, lapsed: lapsedAndPaid},
	cancel:  {held: released, sold: refunded},
	expire:  {held: lapsed},
}

// seats has a bit for each.
type seats uint16

// blocks lists every way of seating a party side by side.
func blocks(count int) (all []seats) {
	for first := range seatCount {
		if first%rowLength+count <= rowLength {
			all = append(all, (1<<count-1)<<first)
		}
	}
	return all
}

// operation is one attempt at a request, and what came of it.
type operation struct {
	verb verb
	// number stands for a hold's idempotency key, and for the booking that it makes. It is never 0.
	number int
	// A hold names its seats, or gives a count.
	named seats
	count int

	call, reply time.Time
	outcome     fault.Code
	stage       stage
	// seats are the booking's or, on a seat map, the held ones.
	seats, booked seats
	listed        map[int]stage
}

func (o *operation) String() string {
	return fmt.Sprintf("%s #%d (%010b or %d): %s, %s %010b %010b", o.verb, o.number, o.named, o.count, o.outcome, o.stage, o.seats, o.booked)
}

// hall is the state of a show. It shares nothing with Usher's own rules.
type hall struct {
	owners [seatCount]int
	// stages goes by number. It is a string so that states can be compared.
	stages string
}

func (h hall) stage(number int) stage { return stage(h.stages[number]) }

// having returns the seats whose owner is at a stage, which for the free ones is absent.
func (h hall) having(s stage) (found seats) {
	for seat, owner := range h.owners {
		if h.stage(owner) == s {
			found |= 1 << seat
		}
	}
	return found
}

func (h hall) move(number int, to stage, taking seats) hall {
	h.stages = h.stages[:number] + string(rune(to)) + h.stages[number+1:]
	for seat, owner := range h.owners {
		if taking&(1<<seat) != 0 {
			h.owners[seat] = number
		} else if owner == number && to != sold {
			h.owners[seat] = 0
		}
	}
	return h
}

// step reports whether an operation can have its outcome in this state, and gives the next.
func (h hall) step(o *operation) (bool, hall) {
	switch {
	case o.verb == seatMap:
		return o.outcome == done && o.seats == h.having(held) && o.booked == h.having(sold), h
	case o.verb == list:
		for number, seen := range o.listed {
			// A list takes a while, in which a hold that it has shown may lapse.
			if now := h.stage(number); seen != now && (seen != held || now != lapsed) {
				return false, h
			}
		}
		return true, h
	case h.stage(o.number) == absent && o.verb == hold:
		return h.take(o)
	case h.stage(o.number) == absent:
		return false, h
	}
	if next, ok := moves[o.verb][h.stage(o.number)]; ok {
		h = h.move(o.number, next, 0)
	}
	switch now := h.stage(o.number); {
	case o.verb == expire, isUnknown(o.outcome):
		return true, h
	case o.verb == confirm && now == releasedAndPaid:
		return o.outcome == fault.BookingCancelled, h
	case o.verb == confirm && now == lapsedAndPaid:
		return o.outcome == fault.HoldExpired, h
	default:
		return o.outcome == done && o.stage == now, h
	}
}

func (h hall) take(o *operation) (bool, hall) {
	choices, refusal := []seats{o.named}, fault.SeatsTaken
	if o.named == 0 {
		choices, refusal = blocks(o.count), fault.NoSeatsTogether
	}
	free := h.having(absent)
	choices = slices.DeleteFunc(choices, func(choice seats) bool { return choice&^free != 0 })
	switch {
	case len(choices) == 0:
		return o.outcome == refusal, h
	case isUnknown(o.outcome), o.outcome == done && o.stage == held:
		return slices.Contains(choices, o.seats), h.move(o.number, held, o.seats)
	}
	return false, h
}

// model is for a show whose bookings have numbers up to the last.
func model(last int) porcupine.Model {
	return porcupine.Model{
		Init:              func() any { return hall{stages: string(make([]byte, last+1))} },
		Step:              func(state, input, _ any) (bool, any) { return state.(hall).step(input.(*operation)) },
		DescribeOperation: func(input, _ any) string { return input.(*operation).String() },
		DescribeState:     func(state any) string { return fmt.Sprint(state.(hall).owners) },
	}
}

func seatsOf(ids []string) (all seats) {
	for _, id := range ids {
		all |= 1 << (int(id[0]-'A')*rowLength + int(id[1]-'1'))
	}
	return all
}

func (s seats) ids() (ids []string) {
	for ; s != 0; s &= s - 1 {
		seat := bits.TrailingZeros16(uint16(s))
		ids = append(ids, fmt.Sprintf("%c%d", 'A'+seat/rowLength, 1+seat%rowLength))
	}
	return ids
}
