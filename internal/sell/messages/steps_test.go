package messages_test

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/notify"
)

// step changes the sample notice, which begins as a confirmed purchase.
type step func(*notify.Notice)

func event(kind booking.EventType, reason booking.Reason) step {
	return func(n *notify.Notice) { n.Event.Type, n.Event.Reason = kind, reason }
}

func status(s booking.Status) step { return func(n *notify.Notice) { n.Booking.Status = s } }

func through(provider string) step {
	return func(n *notify.Notice) { n.Booking.Payments[0].Provider = provider }
}

func attempt(s booking.PaymentStatus) step {
	return func(n *notify.Notice) { n.Booking.Payments[0].Status = s }
}

func noAttempt(n *notify.Notice) { n.Booking.Payments = nil }

func noLink(n *notify.Notice) { n.Link = "" }

func inDollars(n *notify.Notice) { n.Booking.Payments[0].Currency = "USD" }

func amount(minor int64) step { return func(n *notify.Notice) { n.Event.Amount = minor } }

func withoutF8(n *notify.Notice) {
	n.Booking.Lines[1].Cancelled, n.Event.Seats = true, []string{"F8"}
	rules.Tally(n.Booking)
}

func refund(s booking.RefundStatus, byHand bool) step {
	return func(n *notify.Notice) {
		n.Event.Refund = booking.EntryID{Booking: n.Booking.ID, Number: 2}
		n.Booking.Refunds = []booking.Refund{
			{ID: n.Event.Refund, Payment: n.Event.Payment, Status: s, Amount: 600, Currency: "GBP", ByHand: byHand},
		}
	}
}
