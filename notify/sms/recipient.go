package sms

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/phones"
	"github.com/usher-cinema/usher/notify"
)

// mayText keeps strangers from having dear numbers texted at the cinema's cost, which is a known fraud.
// Until money has come, the public is texted only in the cinema's own country.
func mayText(n notify.Notice) bool {
	phone := n.Contact().Phone
	return phone != "" && (isVouchedFor(n) || phones.IsDomesticMobile(phone, n.Show.Cinema))
}

// isVouchedFor reports whether a notice's buyer has paid, or was served by staff or a trusted caller.
func isVouchedFor(n notify.Notice) bool {
	b := n.Booking
	if b == nil {
		return !isPublic(n.Party.Buyer)
	}
	paid := slices.ContainsFunc(b.Payments, func(p booking.Payment) bool { return p.Status == booking.PaymentSuccess })
	return paid || b.AtCounter || !isPublic(b.Buyer)
}

func isPublic(buyer string) bool { return strings.HasPrefix(buyer, names.ReservedRefPrefix) }
