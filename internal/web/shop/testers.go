package shop

import (
	"errors"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// tester is the member of the cinema's staff who is signed in to the office, or 0. It looks only if the cinema has a test account.
func (s shop) tester(c *web.Call, cinema *catalog.Cinema) (catalog.ID, error) {
	if !slices.ContainsFunc(s.Payments.Methods(cinema), s.Payments.InTestMode) {
		return 0, nil
	}
	member, err := s.Staff.Authenticate(c.Context(), c.Recall(office.SessionCookie))
	if errors.Is(err, fault.Unauthorized) || err == nil && !member.WorksAt(cinema.ID) {
		return 0, nil
	}
	return member.ID, err
}

// payer is the caller who starts the checkout's payment.
func (k *checkout) payer() access.Caller {
	c := k.visitor.caller(k.Booking.Buyer)
	c.Staff = k.tester
	return c
}

// closeToPublic closes a show that can only be paid for through test accounts, unless the visitor may use those.
func (s shop) closeToPublic(c *web.Call, show *screening) error {
	cinema := show.Show.Cinema
	tester, err := s.tester(c, cinema)
	payer := access.Public(c.Client())
	payer.Staff = tester
	if show.Closed == "" && len(s.Payments.MethodsFor(payer, cinema)) == 0 && !free(show.snapshot) {
		show.closeOnline()
	}
	return err
}
