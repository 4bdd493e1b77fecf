//go:build linux

package soak

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// shop buys through the provider until ctx ends, so that faults find payments and refunds under way.
func (s *site) shop(ctx context.Context, show, earlier catalog.ID) {
	for range roomySize / 4 {
		// Baskets take as long as several purchases, and the pause makes up for that.
		pause := 100 * time.Millisecond
		if s.visits.Add(1)%5 == 0 {
			s.shareCard(show, earlier)
			pause *= 5
		} else {
			s.purchase(show, s.turn.Load()%2 == 0)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// purchase pays for a seat. A cancellation that follows meets tickets or, if Usher has yet to hear of the money, a hold.
func (s *site) purchase(show catalog.ID, cancels bool) {
	var b booking.Booking
	var started booking.Started
	if !s.post(fmt.Sprintf("/v1/shows/%s/bookings", show), &booking.Request{Count: 1}, &b) {
		return
	}
	path := "/v1/bookings/" + b.ID.String()
	if !s.post(path+"/payments", nil, &started, fault.ProviderFailed) {
		return
	}
	if err := s.provider.Pay(started.URL); err != nil {
		s.t.Errorf("the page of %s: %v", b.ID, err)
	}
	if s.post(path+"/payments/check", nil, new(booking.Booking)) && cancels {
		s.post(path+"/cancel", nil, new(booking.Booking))
	}
}

// post reports whether a write succeeds. Any refusal but those given fails the test.
func (s *site) post(path string, body, answer any, also ...fault.Code) bool {
	outcome := s.insist(request{"POST", path, rand.Text(), body}, answer)
	if b, ok := answer.(*booking.Booking); ok && outcome == done {
		s.ledger.acknowledge(b)
	}
	if outcome != done && !slices.Contains(also, outcome) && s.t.Context().Err() == nil {
		s.t.Errorf("POST %s: %s", path, outcome)
	}
	return outcome == done
}
