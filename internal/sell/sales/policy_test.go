package sales_test

import (
	"context"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
	"github.com/usher-cinema/usher/pricing"
	"github.com/usher-cinema/usher/seating"
)

func withPolicies(p rules.Policies) app.Config {
	return app.Config{Engine: engine.Options{Policies: p}}
}

// holdTogether decides holds in one batch, in this order.
func (s server) holdTogether(requests ...booking.Request) []answer {
	answers := make([]answer, len(requests))
	calls := make([]func(context.Context), len(requests))
	for i := range requests {
		calls[i] = func(ctx context.Context) { answers[i] = s.answer(s.Sales.Hold(ctx, first, s.show, &requests[i])) }
	}
	testengine.Together(s.Context(), s.Engine, s.show, calls...)
	return answers
}

func named(seats ...string) booking.Request { return booking.Request{Seats: seats} }

// broke expects an internal error, which is no refusal to show to a buyer.
func (a answer) broke() {
	a.t.Helper()
	if a.err == nil || fault.CodeOf(a.err) != "" {
		a.t.Fatalf("want an internal error, got %s", a)
	}
}

// badPrices panics for B1 and gives B2 a price below nothing.
type badPrices struct{}

func (badPrices) Price(t pricing.Ticket) int64 {
	switch t.Seat.ID {
	case "B1":
		panic("no price")
	case "B2":
		return -1
	}
	return 100
}

func TestABadPricingPolicyFailsOnlyItsOwnCommand(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		s := open(t, location, "", withPolicies(rules.Policies{Prices: badPrices{}}))
		answers := s.holdTogether(named("A1"), named("A2", "B1"), named("A2", "B2"), named("A2"))
		b := answers[0].is(booking.Pending, "A1")
		answers[1].broke()
		answers[2].broke()
		answers[3].is(booking.Pending, "A2")

		s.move(first, b, "B1").broke()
		s.look(first, b).is(booking.Pending, "A1")
		s.another().expectSeats("A1:held A2:held")
		s.Audit()
	})
}

type panickingRefunds struct{}

func (panickingRefunds) Refund(pricing.Cancellation) (int64, error) { panic("no refund") }

func TestAPanickingRefundPolicyLeavesTheTicketsValid(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		s := open(t, location, "", withPolicies(rules.Policies{Refunds: panickingRefunds{}}))
		b := s.buy(first, "A1", "A2")
		s.cancel(first, b).broke()
		s.look(first, b).is(booking.Confirmed, "A1", "A2")
		s.expectSeats("A1:booked A2:booked")
	})
}

// badAllocator does something else for a party of three, and is the default for the rest.
type badAllocator func(seating.Request) []int

func (bad badAllocator) Allocate(r seating.Request) []int {
	if r.Count == 3 {
		return bad(r)
	}
	return seating.Best{}.Allocate(r)
}

func TestABadAllocatorFailsOnlyItsOwnCommand(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		var mistake badAllocator
		s := open(t, location, "", withPolicies(rules.Policies{Allocator: badAllocator(func(r seating.Request) []int { return mistake(r) })}))
		for name, allocate := range map[string]badAllocator{
			"a panic":          func(seating.Request) []int { panic("no seats") },
			"too few":          func(seating.Request) []int { return []int{4, 5} },
			"too many":         func(seating.Request) []int { return []int{2, 3, 4, 5} },
			"a seat twice":     func(seating.Request) []int { return []int{4, 4, 5} },
			"outside the room": func(seating.Request) []int { return []int{22, 23, 24} },
			"before the room":  func(seating.Request) []int { return []int{-1, 4, 5} },
			"a taken seat":     func(seating.Request) []int { return []int{0, 1, 2} },
			"scribbling on the room": func(r seating.Request) []int {
				for i := range r.Taken {
					r.Taken[i] = !r.Taken[i]
				}
				panic("no seats")
			},
		} {
			t.Log(name)
			mistake = allocate
			answers := s.holdTogether(named("A1"), booking.Request{Count: 3}, booking.Request{Count: 4}, named("A1"))
			answers[1].broke()
			answers[3].refused(fault.SeatsTaken, "A1")
			s.expectSeats("A1:held B3:held B4:held B5:held B6:held")
			s.cancel(first, answers[0].is(booking.Pending)).is(booking.Cancelled)
			s.cancel(first, answers[2].is(booking.Pending)).is(booking.Cancelled)
		}
		s.Audit()
	})
}
