package shop

import (
	"net/http"
	"path"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/web"
)

// payerCookie has the link's token of a hold that this browser pays for without having made it, as with an offer.
const payerCookie = "payer"

var returnPage = page("return")

func (s shop) rememberPayer(c *web.Call, hold *booking.Booking) {
	c.Remember(payerCookie, path.Base(s.Tickets.Path(hold.ID)), s.Now().Add(24*time.Hour))
}

// returned is where a provider sends a buyer back to. The provider knows this address, so
// it leads to the tickets only in the buyer's own browser, and otherwise names nothing that is theirs.
func (s shop) returned(c *web.Call) error {
	id, ok := s.Tickets.OpenReturn(c.PathValue("token"))
	if !ok {
		return web.ErrNoPage
	}
	b, _, err := s.Sales.Follow(c.Context(), linkHolder, id)
	if err != nil {
		return err
	}
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	if paidFor, _ := s.Tickets.Open(c.Recall(payerCookie)); paidFor == id || v.made(b) {
		return c.Redirect(s.Tickets.Path(b.ID))
	}
	if b, err = s.Payments.Recheck(c.Context(), linkHolder, b.ID); err != nil {
		return err
	}
	return c.Render(http.StatusOK, returnPage, struct {
		Paid, Awaited, Emailed bool
		Path                   string
	}{
		Paid: b.HadTickets() || b.RebookedAs != booking.ID{}, Awaited: b.AwaitsProvider(),
		Emailed: b.Email != "" && s.Channels().Email, Path: c.URL.Path,
	})
}
