// Package reasons puts into words why money is owed back.
package reasons

import (
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

var labels = map[booking.Reason]i18n.Text{
	booking.ByBuyer:          i18n.Message("Cancelled under the policy"),
	booking.ByStaff:          i18n.Message("Cancelled by a manager"),
	booking.Unseated:         i18n.Message("No seat after the show was moved"),
	booking.CheaperSeats:     i18n.Message("Exchanged for cheaper seats"),
	booking.MadeAtProvider:   i18n.Message("Refunded at the provider"),
	booking.DisputeLost:      i18n.Message("The dispute was lost"),
	booking.TooLate:          i18n.Message("Paid after the hold had ended"),
	booking.AlreadyCancelled: i18n.Message("Paid after it was cancelled"),
	booking.PaidTwice:        i18n.Message("Paid twice"),
	booking.WrongAmount:      i18n.Message("Paid the wrong amount"),
	booking.CouponGone:       i18n.Message("The coupon was used up"),
	booking.PointsGone:       i18n.Message("The points were spent"),
	booking.GiftCardGone:     i18n.Message("The gift card could no longer pay"),
	booking.MembershipGone:   i18n.Message("The membership had ended or was used up"),
	booking.ShowCalledOff:    i18n.Message("The show was cancelled"),
}

// Label tells staff why money is owed back.
func Label(r booking.Reason) i18n.Text {
	if label := labels[r]; label != nil {
		return label
	}
	return i18n.Raw(display.Label(strings.ReplaceAll(string(r), "-", " ")))
}

var unusedBecause = map[booking.Reason]i18n.Text{
	booking.TooLate:          i18n.Message("it arrived after the hold had ended|after: because"),
	booking.AlreadyCancelled: i18n.Message("the booking had already been cancelled|after: because"),
	booking.PaidTwice:        i18n.Message("the booking was paid for already|after: because"),
	booking.WrongAmount:      i18n.Message("it did not match the booking's total|after: because"),
	booking.CouponGone:       i18n.Message("the coupon had been used up in the meantime|after: because"),
	booking.PointsGone:       i18n.Message("the points had been spent in the meantime|after: because"),
	booking.GiftCardGone:     i18n.Message("the gift card that was to pay the rest could no longer be used|after: because"),
	booking.MembershipGone:   i18n.Message("the membership had ended or been used up in the meantime|after: because"),
	booking.ShowCalledOff:    i18n.Message("the show is cancelled|after: because"),
}

// WhyUnused tells whoever paid why that bought nothing, in words that follow "because".
func WhyUnused(r booking.Reason) i18n.Text {
	if why := unusedBecause[r]; why != nil {
		return why
	}
	return i18n.Message("the booking could not be completed|after: because")
}
