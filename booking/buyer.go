package booking

import "github.com/usher-cinema/usher/internal/text/names"

// Member is the reference of whoever has signed in with an email address, and the name of their account.
func Member(email string) string { return names.MemberRef(email) }

// Account is who earns the booking's points and uses up its coupon: the buyer or,
// where the buyer is anonymous, the owner of the email address. It may be empty.
func (b *Booking) Account() string { return account(b.Buyer, b.Email) }

// Account is as for a booking.
func (o *Order) Account() string { return account(o.Buyer, o.Email) }

func account(buyer, email string) string {
	switch {
	case buyer != "" && !names.IsGuestRef(buyer):
		return buyer
	case email != "":
		return Member(email)
	}
	return ""
}

// SharedWith is who may see and change the booking besides its buyer, if anybody: its Account or,
// once somebody who had signed in has sent its tickets to another address, the owner of that.
func (b *Booking) SharedWith() string { return sharedWith(b.Buyer, b.Email, b.HadTickets()) }

// SharedWith is as for a booking.
func (o *Order) SharedWith() string { return sharedWith(o.Buyer, o.Email, o.WasConfirmed()) }

func sharedWith(buyer, email string, sent bool) string {
	other := account(buyer, email)
	if names.MemberEmail(buyer) != "" && email != "" && sent {
		other = Member(email)
	}
	if other == buyer {
		return ""
	}
	return other
}

// BelongsTo reports whether the buyer with this reference may see and change the booking.
func (b *Booking) BelongsTo(buyer string) bool {
	return buyer != "" && (buyer == b.Buyer || buyer == b.SharedWith())
}

// BelongsTo reports whether the buyer with this reference may see and change the order.
func (o *Order) BelongsTo(buyer string) bool {
	return buyer != "" && (buyer == o.Buyer || buyer == o.SharedWith())
}
