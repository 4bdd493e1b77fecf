package web

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// settlement is where the money for a confirmed booking stands.
type settlement struct {
	Words i18n.Text
	// Open is set while the cinema does not have it, and Invoiced if that is because it is still to be paid.
	Open, Invoiced bool
}

func settlementOf(b *booking.Booking) settlement {
	if b.Total == 0 {
		return settlement{Words: i18n.Message("Free|of charge")}
	}
	for i := range b.Payments {
		switch p := &b.Payments[i]; {
		case !p.Bought():
		case p.Disputed > 0:
			return settlement{Words: i18n.Message("Disputed"), Open: true}
		case p.Tender() == booking.Invoice && b.Refundable(p) > 0:
			return settlement{Words: i18n.Message("On invoice"), Open: true, Invoiced: true}
		}
	}
	return settlement{Words: i18n.Message("Paid")}
}
