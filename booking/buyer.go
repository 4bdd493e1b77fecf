package booking

import "github.com/usher-cinema/usher/internal/text/names"

// Member is the reference of whoever has signed in with an email address, and the name of their account.
func Member(email string) string { return names.MemberRef(email) }

// Account is who earns the booking's points and uses up its coupon: the buyer or,
// where the buyer is anonymous, the owner of the email address. It may be empty.
func (b *Booking) Account() string {
	switch {
	case b.Buyer != "" && !names.IsGuestRef(b.Buyer):
		return b.Buyer
	case b.Email != "":
		return Member(b.Email)
	}
	return ""
}

// SharedWith is who may see and change the booking besides its buyer, if anybody: its Account or,
// once somebody who had signed in has sent its tickets to another address, the owner of that.
func (b *Booking) SharedWith() string {
	other := b.Account()
	if names.MemberEmail(b.Buyer) != "" && b.Email != "" && b.HadTickets() {
		other = Member(b.Email)
	}
	if other == b.Buyer {
		return ""
	}
	return other
}

// BelongsTo reports whether the buyer with this reference may see and change the booking.
func (b *Booking) BelongsTo(buyer string) bool {
	return buyer != "" && (buyer == b.Buyer || buyer == b.SharedWith())
}
