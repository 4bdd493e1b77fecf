package messages_test

import (
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/messages"
	"github.com/usher-cinema/usher/notify"
)

const giftCode, orderLink = "K7QM-2XWD-9RTA-4HBN", "https://example.com/orders/private-token"

// ofOrder makes the notice that of an order which has its booking and a gift card.
func ofOrder(kind booking.EventType) step {
	return func(n *notify.Notice) {
		b, card := n.Booking, booking.GiftCard{Code: giftCode, Amount: 2500, Recipient: booking.Recipient{Email: "friend@example.com"}}
		n.Order = &booking.Order{
			ID: b.ID, Status: b.Status, Currency: b.Currency, Bookings: []*booking.Booking{b}, Payments: b.Payments,
			Lines: []booking.Line{{Kind: booking.GiftCardLine, Price: card.Amount, GiftCard: &card}}, GiftCards: []booking.GiftCard{card},
		}
		n.Event.Type, n.Event.Order, n.Event.Booking, n.Event.Lines = kind, b.ID, booking.ID{}, []int{0}
		n.Cinema, n.Shows, n.OrderLink, n.Show, n.Booking = n.Show.Cinema, []*catalog.Show{n.Show}, orderLink, nil, nil
	}
}

func TestWordingOfOrders(t *testing.T) {
	confirmed, gift := ofOrder(booking.EventOrderConfirmed), ofOrder(booking.EventGiftCardAddressed)
	testSale := func(n *notify.Notice) { n.Order.Test = true }
	showOff := func(n *notify.Notice) { n.CancelledShows = []catalog.ID{n.Shows[0].ID} }
	for name, c := range map[string]struct {
		notice      notify.Notice
		both, never string
	}{
		"confirmed":          {notice(confirmed), orderLink, "TEST"},
		"its show is off":    {notice(confirmed, showOff), "gift card", "F7, F8"},
		"a test card":        {notice(gift, testSale), "TEST", orderLink},
		"paid twice":         {notice(ofOrder(booking.EventPaymentUnused)), "We are refunding £27.30", "tickets"},
		"a card is returned": {notice(ofOrder(booking.EventOrderCancelled)), "gift card ending in 4HBN", giftCode},
	} {
		full, short := messages.For(c.notice).Text(), messages.ForSMS(c.notice).Short
		for _, text := range []string{full, short} {
			if !strings.Contains(text, c.both) || strings.Contains(text, c.never) || strings.Contains(short, giftCode) {
				t.Errorf("%s: %s", name, text)
			}
		}
	}
	if m := messages.For(notice(gift, func(n *notify.Notice) { n.Order.Lines[0].Cancelled = true })); m != nil {
		t.Errorf("a cancelled card is still sent: %s", m.Text())
	}
}
