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
func (s *site) shop(ctx context.Context, show catalog.ID) {
	for range roomySize / 2 {
		s.purchase(show, s.turn.Load()%2 == 0)
		select {
		case <-ctx.Done():
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// purchase pays for a seat. A cancellation that follows meets tickets or, if Usher has yet to hear of the money, a hold.
func (s *site) purchase(show catalog.ID, cancels bool) {
	post := func(path string, body, answer any, also ...fault.Code) bool {
		outcome := s.insist(request{"POST", path, rand.Text(), body}, answer)
		if b, ok := answer.(*booking.Booking); ok && outcome == done {
			s.ledger.acknowledge(b)
		}
		if outcome != done && !slices.Contains(also, outcome) && s.t.Context().Err() == nil {
			s.t.Errorf("POST %s: %s", path, outcome)
		}
		return outcome == done
	}
	var b booking.Booking
	var started booking.Started
	if !post(fmt.Sprintf("/v1/shows/%s/bookings", show), &booking.Request{Count: 1}, &b) {
		return
	}
	path := "/v1/bookings/" + b.ID.String()
	if !post(path+"/payments", nil, &started, fault.ProviderFailed) {
		return
	}
	if err := s.provider.Pay(started.URL); err != nil {
		s.t.Errorf("the page of %s: %v", b.ID, err)
	}
	if post(path+"/payments/check", nil, new(booking.Booking)) && cancels {
		post(path+"/cancel", nil, new(booking.Booking))
	}
}
