package sms

import (
	"strconv"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/notify"
)

// Kind is what a text is about. Each kind can have a [Template].
type Kind string

// The kinds.
const (
	KindCode        Kind = "code"        // a code to sign in with
	KindTickets     Kind = "tickets"     // a booking is confirmed, or sent again
	KindOrder       Kind = "order"       // so is a larger order, an addition to it or an exchange
	KindReservation Kind = "reservation" // seats are kept for payment at the counter
	KindOffer       Kind = "offer"       // seats have come free for a party on the waitlist
	KindMoved       Kind = "moved"       // a booking has another time, screen or seats
	KindCancelled   Kind = "cancelled"   // tickets are cancelled, by the buyer or with their show
	KindRefund      Kind = "refund"      // a refund is paid
	KindOther       Kind = "other"       // any other news
)

// Kinds lists them all.
func Kinds() []Kind {
	return []Kind{KindCode, KindTickets, KindOrder, KindReservation, KindOffer, KindMoved, KindCancelled, KindRefund, KindOther}
}

// Placeholders lists the variables that a kind's template can have.
func (k Kind) Placeholders() []string {
	all := []string{"cinema", "news", "film", "when", "screen", "seats", "reference", "link", "key"}
	switch k {
	case KindCode:
		return []string{"code", "minutes", "cinema"}
	case KindTickets, KindOrder, KindRefund:
		return append(all, "amount")
	case KindReservation, KindOffer:
		return append(all, "amount", "deadline")
	}
	return all
}

func kindOf(n notify.Notice) Kind {
	switch n.Event.Type {
	case booking.EventConfirmed, booking.EventResent:
		return KindTickets
	case booking.EventOrderConfirmed, booking.EventOrderResent:
		return KindOrder
	case booking.EventPaymentStarted, booking.EventReservationChanged:
		return KindReservation
	case booking.EventWaitlistOffered:
		return KindOffer
	case booking.EventMoved:
		return KindMoved
	case booking.EventCancelled:
		return KindCancelled
	case booking.EventRefundPaid:
		return KindRefund
	}
	return KindOther
}

// CodeText is a sign-in code in Usher's own words. The sender's name may be empty.
func CodeText(id, to, sender, code string, lasts time.Duration) Text {
	return CodeTextIn("", id, to, sender, code, lasts)
}

// CodeTextIn is [CodeText] in the language with a tag, such as "de".
func CodeTextIn(language, id, to, sender, code string, lasts time.Duration) Text {
	l, minutes := i18n.Get(language), max(1, int(lasts.Round(time.Minute).Minutes()))
	body := l.T("%s is your code. It works for %d min. Do not pass it on.", code, minutes)
	if sender != "" {
		body = l.T("%s is your code for %s. It works for %d min. Do not pass it on.", code, sender, minutes)
	}
	return Text{
		ID: id, To: to, Kind: KindCode, Lasts: lasts, Body: display.WithoutIsolates(body),
		Variables: map[string]string{"code": code, "minutes": strconv.Itoa(minutes), "cinema": sender},
	}
}
