package sales_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/seating"
)

// scramble is a seeded run of commands at a room that is nearly always full.
type scramble struct {
	*rand.Rand
	waiting []booking.Party
	holds   []*booking.Booking
	offers  int
}

func TestSeatsAddUpAndNoWaitingPartyFitsAfterAnyCommand(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			testdb.Each(t, func(t *testing.T, location string) {
				s := open(t, location, "", app.Config{})
				servers := []server{s, s.another()}
				s.only("A3", "A4", "A5", "A6", "B1", "B2", "C1", "C2")
				r := &scramble{Rand: rand.New(rand.NewPCG(seed, 0))}
				for step := range 120 {
					if err := r.act(servers[r.IntN(2)], step); err != nil && (fault.CodeOf(err) == "" || fault.CodeOf(err) == fault.Unavailable) {
						t.Fatalf("step %d: %v", step, err)
					}
					r.check(servers[r.IntN(2)])
				}
				if s.Audit(); r.offers < 5 {
					t.Errorf("only %d parties waited and got an offer", r.offers)
				}
			})
		})
	}
}

func (r *scramble) act(s server, step int) error {
	room := strings.Fields(wholeRoom)
	at := r.IntN(len(room) - 1)
	switch ctx, roll := s.Context(), r.IntN(12); {
	case roll < 3:
		wish := booking.Wish{Count: 1 + r.IntN(3), Class: []string{"", "", "premium"}[r.IntN(3)], Wheelchairs: r.IntN(8) / 7}
		p, err := s.Sales.Join(ctx, access.Program().For(fmt.Sprint(step)), s.show, wish)
		if p.Status == booking.PartyWaiting {
			r.waiting = append(r.waiting, p)
		}
		return err
	case roll < 5:
		a := s.ask(staff, booking.Request{Count: 1 + r.IntN(2)})
		if a.err == nil {
			r.holds = append(r.holds, a.booking)
		}
		return a.err
	case roll < 7:
		return s.Sales.Block(ctx, staff, s.show, room[at:at+2], r.IntN(3) > 0)
	case roll == 7 && len(r.waiting) > 0:
		return s.leave(staff, r.waiting[r.IntN(len(r.waiting))].ID).err
	case roll > 7 && roll < 11 && len(r.holds) > 0:
		b := r.holds[max(0, len(r.holds)-1-r.IntN(4))]
		return []func() answer{
			func() answer { return s.pay(staff, b) },
			func() answer { return s.cancel(staff, b) },
			func() answer { return s.change(staff, b, booking.Request{Count: 1}) },
		}[roll-8]().err
	}
	s.Clock.Advance(time.Duration(r.IntN(10)) * time.Minute)
	return nil
}

func (r *scramble) check(s server) {
	s.Helper()
	snapshot, err := s.Sales.Seats(s.Context(), s.show)
	testkit.Equal(s.TB, "the error", err, nil)
	taken, free := make([]bool, len(snapshot.Status)), 0
	for i, status := range snapshot.Status {
		taken[i] = status != booking.Available
		if !taken[i] {
			free++
		}
	}
	testkit.Equal(s.TB, "stored, blocked and free seats", s.Count("show_seats")+s.Count("blocks")+free, len(taken))

	place := 0
	r.waiting = slices.DeleteFunc(r.waiting, func(was booking.Party) bool {
		p, err := s.Sales.Party(s.Context(), staff, was.ID)
		testkit.Equal(s.TB, "the error", err, nil)
		if p.Status == booking.PartyOffered {
			r.offers, r.holds = r.offers+1, append(r.holds, s.look(staff, &booking.Booking{ID: p.Booking}).is(booking.Pending))
			testkit.Equal(s.TB, "the seats on offer", len(r.holds[len(r.holds)-1].Seats), p.Count)
		}
		if p.Status != booking.PartyWaiting {
			return true
		}
		place++
		testkit.Equal(s.TB, "the place", p.Place, place)
		fit := seating.Best{}.Allocate(seating.Request{Plan: snapshot.Show.Plan, Taken: taken, Count: p.Count, Class: p.Class, Wheelchairs: p.Wheelchairs})
		testkit.Equal(s.TB, "free seats that a waiting party fits", len(fit), 0)
		return false
	})
}
