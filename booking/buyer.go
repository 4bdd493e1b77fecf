package booking

import "strings"

// A buyer is named by a reference. Those that begin with ReservedPrefix are Usher's own:
// the anonymous visitors of its shop, and people who have proved their email address.
const (
	ReservedPrefix = "usher:"
	guestPrefix    = ReservedPrefix + "guest:"
	memberPrefix   = ReservedPrefix + "email:"
)

// Guest is the reference of an anonymous buyer.
func Guest(session string) string { return guestPrefix + session }

// Member is the reference of whoever owns an email address.
func Member(email string) string { return memberPrefix + strings.ToLower(email) }

// IsGuest reports whether a reference names an anonymous buyer.
func IsGuest(buyer string) bool { return strings.HasPrefix(buyer, guestPrefix) }

// Account is who earns the booking's points and uses up its coupon: the buyer or,
// where the buyer is anonymous, the owner of the email address. It may be empty.
func (b *Booking) Account() string {
	switch {
	case b.Buyer != "" && !IsGuest(b.Buyer):
		return b.Buyer
	case b.Email != "":
		return Member(b.Email)
	}
	return ""
}

// BelongsTo reports whether the buyer with this reference may see and change the booking.
func (b *Booking) BelongsTo(buyer string) bool {
	return buyer != "" && (buyer == b.Buyer || buyer == b.Account())
}
