package shop

import (
	"fmt"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

// stage is where a booking stands, as its buyer sees it.
type stage string

const (
	holding       stage = "holding"
	paying        stage = "paying"
	reserved      stage = "reserved"
	confirmed     stage = "confirmed"
	expired       stage = "lapsed"
	failed        stage = "failed"
	released      stage = "released"
	cancelled     stage = "cancelled"
	exchanged     stage = "exchanged"
	showCancelled stage = "called-off"
)

var headings = map[stage]i18n.Text{
	holding:       i18n.Message("Your seats are held"),
	paying:        i18n.Message("Waiting for your payment"),
	reserved:      i18n.Message("Reserved for you"),
	confirmed:     i18n.Message("You’re booked"),
	expired:       i18n.Message("Your hold has ended"),
	failed:        i18n.Message("The payment failed"),
	released:      i18n.Message("Seats released"),
	cancelled:     i18n.Message("Booking cancelled"),
	showCancelled: i18n.Message("This show is cancelled"),
	exchanged:     i18n.Message("Tickets exchanged"),
}

var unreservedHeadings = map[stage]i18n.Text{holding: i18n.Message("Your places are held"), released: i18n.Message("Places released")}

// Heading is that of a booking at this stage.
func (s stage) Heading(b *booking.Booking) i18n.Text {
	if heading, differs := unreservedHeadings[s]; differs && b.Unreserved() {
		return heading
	}
	return headings[s]
}

func stageOf(b *booking.Booking, show screening) stage {
	switch {
	case show.ShowCancelled && !cancelledByBuyer(b) && !b.Exchanged():
		return showCancelled
	case b.Status == booking.Confirmed:
		return confirmed
	case b.Status == booking.Expired:
		return expired
	case b.Closing, b.Status == booking.Pending && b.OpenPage() != nil:
		return paying
	case b.Status == booking.Pending && slices.ContainsFunc(b.Payments, awaitedAtCounter):
		return reserved
	case b.Status == booking.Pending:
		return holding
	case b.Exchanged():
		return exchanged
	case b.HadTickets():
		return cancelled
	case slices.ContainsFunc(b.Payments, func(p booking.Payment) bool {
		return p.AtProvider() && p.Status == booking.PaymentFailed && !private.Of(&p).Abandoned
	}):
		return failed
	}
	return released
}

func awaitedAtCounter(p booking.Payment) bool { return p.Open() && p.Provider == booking.Counter }

// cancelledByBuyer reports whether the buyer cancelled before the show was cancelled, and so gets no full refund.
func cancelledByBuyer(b *booking.Booking) bool {
	return !b.Live() && b.HadTickets() && b.Total > 0 &&
		!slices.ContainsFunc(b.Refunds, func(r booking.Refund) bool { return r.Reason == booking.ShowCalledOff })
}

// held is what a page needs to count a hold down and to notice that its booking has moved on.
type held struct {
	Path  string    `json:"-"`
	Until time.Time `json:"-"`
	// Left is in milliseconds. It is a length of time, so that the browser's own clock may be wrong.
	Left int64 `json:"left"`
	// Status is the booking's. Mark changes with whatever its tickets page shows.
	Status booking.Status `json:"status"`
	Mark   string         `json:"mark"`
}

// Long reports whether the hold may end on another day, as one for the counter can.
func (h *held) Long() bool { return h.Left > time.Hour.Milliseconds() }

func (s shop) held(b *booking.Booking, show screening) *held {
	return &held{
		Path: s.Tickets.Path(b.ID), Until: b.ExpiresAt, Left: max(0, b.ExpiresAt.Sub(s.Now()).Milliseconds()),
		Status: b.Status, Mark: fmt.Sprint(stageOf(b, show), b.Closing, b.AwaitsProvider(), b.Seats, b.Total, b.RefundTotal, b.RefundDue),
	}
}

func (s shop) state(c *web.Call, b *booking.Booking, show screening) error {
	s.Payments.Await(c.Context(), b.Payments)
	return c.SendJSON(s.held(b, show))
}
