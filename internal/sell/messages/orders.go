package messages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// maxShowsNamed keeps a large basket's SMS short.
const maxShowsNamed = 3

// aboutOrder reports whether the notice concerns a larger order, and none of its bookings in particular.
func (w writer) aboutOrder() bool {
	return w.Event.Order != booking.ID{} && (w.Booking == nil || w.Event.Type == booking.EventPaymentUnused)
}

func (w writer) writeForOrder() *Message {
	w.Show, w.Booking = nil, nil
	m := w.chooseForOrder()
	if m == nil {
		return nil
	}
	if w.isTest() {
		w.markTest(m, w.T("TEST, not a real order."),
			w.T("This was a test. No money has moved, and its tickets and gift cards are not real ones."))
	}
	m.Language, m.Sender = w.Language, display.Line(w.Cinema.Name)
	m.Subject, m.Short = m.Heading+": "+cmp.Or(m.Subject, m.Sender), m.Sender+": "+m.Short
	if w.GiftCard() == nil { // a recipient learns nothing of the order
		m.Facts = append(m.Facts, Row{Label: w.T("Order"), Value: w.Order.ID.String()})
		m.addLink(w.OrderLink, w.T("Order %s.", w.Order.ID),
			w.T("Keep this message to yourself: anyone who has its link can use or change the order."))
		w.addDocuments(m)
	}
	return m
}

func (w writer) chooseForOrder() *Message {
	switch w.Event.Type {
	case booking.EventOrderConfirmed, booking.EventOrderResent:
		return w.orderConfirmed()
	case booking.EventGiftCardAddressed:
		return w.gift()
	case booking.EventOrderReleased:
		return w.orderReleased()
	case booking.EventOrderCancelled:
		return w.linesCancelled()
	}
	return w.chooseForMoney()
}

// orderConfirmed gives all that the order now has, so that its latest mail is the only one to keep.
func (w writer) orderConfirmed() *Message {
	m := &Message{Heading: w.T("Your order"), Action: viewOrder.In(w.Language), Receipt: w.orderReceipt(), WithTickets: w.Files != nil}
	contents := w.addContents(m)
	if contents == "" {
		return nil
	}
	news, short := w.T("Thank you, your order is confirmed."), w.T("Your order is confirmed: %s.", contents)
	switch w.Event.Reason {
	case booking.Added:
		m.Heading = w.T("We have added to your order")
		news = w.T("Thank you, we have added your extras for %s. Here is all that you now have.", w.money(w.Event.Amount, w.Order.Currency))
		short = w.T("We have added to your order. You now have %s.", contents)
	case booking.Exchanged:
		m.Heading = w.T("Your tickets are exchanged")
		news, short = w.exchanged()
	}
	if news == "" {
		return nil
	}
	m.Paragraphs, m.Short = slices.Insert(m.Paragraphs, 0, news), short
	return m
}

// addContents adds what stands of the order and how to use it, and returns it in a few words.
func (w writer) addContents(m *Message) string {
	var titles, shows, others []string
	toCollect := w.waiting(w.Order.Lines)
	for i, b := range w.Order.Bookings {
		if at := w.at(i); at.HasTickets() {
			m.Facts, toCollect = append(m.Facts, at.facts()...), append(toCollect, w.waiting(b.Lines)...)
			shows = append(shows, at.showing()+", "+w.named(b.Seats))
			if !slices.Contains(titles, at.title()) {
				titles = append(titles, at.title())
			}
		}
	}
	m.Subject = strings.Join(titles[:min(len(titles), maxShowsNamed)], ", ")
	switch {
	case shows != nil && w.Files != nil:
		m.Paragraphs = append(m.Paragraphs, w.T("Show each ticket's QR code at the door, on your phone or printed from its attached PDF."))
	case shows != nil:
		m.Paragraphs = append(m.Paragraphs, w.T("Give the booking reference below at the cinema."))
	}
	if len(shows) > maxShowsNamed {
		shows = []string{w.N(len(shows), "%d booking", "%d bookings", len(shows))}
	}
	if toCollect != nil {
		m.Facts = append(m.Facts, Row{Label: w.T("To collect"), Value: strings.Join(toCollect, ", ")})
		m.Paragraphs = append(m.Paragraphs, w.T("To collect your extras, show this message at the counter."))
		others = toCollect
	} else if slices.ContainsFunc(w.Order.Lines, func(l booking.Line) bool { return !l.CollectedAt.IsZero() && !l.Cancelled }) {
		others = []string{w.T("extras|in a list of what an order has")}
	}
	for _, line := range w.Order.Lines {
		if line.Term != nil && !line.Cancelled {
			m.Facts = append(m.Facts, Row{Label: w.T("Membership"), Value: display.Line(w.Own(line.Name)), Strong: true})
			others = append(others, w.T("the membership %s", display.Line(w.Own(line.Name))))
		}
	}
	for _, card := range w.Order.GiftCards {
		m.Facts = append(m.Facts, Row{Label: w.T("Gift card"), Value: w.describeCard(card), Strong: true})
	}
	if n := len(w.Order.GiftCards); n > 0 {
		m.Paragraphs = append(m.Paragraphs, w.T("Whoever has a gift card's code can spend it, so pass on its PDF and not this message."))
		others = append(others, w.N(n, "a gift card", "%d gift cards|in a list of what an order has", n))
	}
	return strings.Join(append(shows, others...), "; ")
}

// waiting describes the add-ons that are paid for and not collected.
func (w writer) waiting(lines []booking.Line) (addOns []string) {
	for _, line := range money.Merged(lines) {
		if line.Kind == booking.AddOnLine && !line.Pending && !line.Cancelled && line.CollectedAt.IsZero() {
			addOns = append(addOns, w.describe(line))
		}
	}
	return addOns
}

func (w writer) describeCard(card booking.GiftCard) string {
	amount, code := w.money(card.Amount, w.Order.Currency), i18n.Raw(card.Code) // without isolates, which would be copied with it
	text := w.T("%s, code %s", amount, code)
	if card.Name != "" {
		text = w.T("%s, code %s, for %s", amount, code, display.Line(card.Name))
	}
	if card.Email != "" {
		text += " " + w.T("(we mail it to %s)", card.Email)
	}
	return text
}

// exchanged is empty if the new tickets have gone since.
func (w writer) exchanged() (full, short string) {
	i := slices.IndexFunc(w.Order.Bookings, func(b *booking.Booking) bool { return b.ID == w.Event.Replacement })
	if i < 0 || !w.at(i).HasTickets() {
		return "", ""
	}
	now := w.at(i)
	short = w.T("You now have %s for %s, and the tickets that you gave back no longer work.", w.named(now.Booking.Seats), now.showing())
	if w.Event.Amount > 0 {
		short += " " + w.T("The difference was %s.", w.money(w.Event.Amount, w.Order.Currency))
	}
	refund, shortRefund, _ := w.promiseRefunds(now.Booking.Replaces, booking.CheaperSeats)
	return strings.TrimSpace(short + " " + refund), strings.TrimSpace(short + " " + shortRefund)
}

// gift is for a card's recipient.
func (w writer) gift() *Message {
	card, line := w.GiftCard(), w.Order.Lines[w.Event.Lines[0]]
	if line.Cancelled || line.Returned > 0 {
		return nil
	}
	amount, cinema := w.money(card.Amount, w.Order.Currency), display.Line(w.Cinema.Name)
	news := w.T("Somebody has given you a gift card for %s, to spend at %s.", amount, cinema)
	if giver := display.Line(w.Order.Name); giver != "" {
		news = w.T("%s has given you a gift card for %s, to spend at %s.", giver, amount, cinema)
	}
	m := &Message{
		Heading: w.T("A gift card for you"), Paragraphs: []string{news}, Code: card.Code, Short: news, WithTickets: w.Files != nil,
		Footnote: w.T("Keep this message to yourself: anyone who has the code can spend the card."),
	}
	if card.Name != "" {
		m.Paragraphs = slices.Insert(m.Paragraphs, 0, w.T("Hello %s,", display.Line(card.Name)))
	}
	if card.Message != "" {
		m.Paragraphs = append(m.Paragraphs, w.T("They write: “%s”", card.Message))
	}
	m.Paragraphs = append(m.Paragraphs, w.T("Give this code when you pay, online or at the counter. What you do not spend stays on the card."))
	return m
}

// whyReleased has the reasons for which a buyer is told that what was not paid for has ended.
var whyReleased = map[booking.Reason]i18n.Text{
	booking.TooLate:         i18n.Message("your payment was not completed in time|after: We are sorry:"),
	booking.PaymentDeclined: i18n.Message("your payment did not go through|after: We are sorry:"),
	booking.ShowCalledOff:   i18n.Message("we have had to cancel a show that you chose|after: We are sorry:"),
	booking.Unseated:        i18n.Message("we can no longer seat you at a show that you chose|after: We are sorry:"),
}

// orderReleased is nil for a basket that was merely abandoned.
func (w writer) orderReleased() *Message {
	o, why := w.Order, whyReleased[w.Event.Reason]
	if why == nil || o.WasConfirmed() || o.RebookedAs != (booking.ID{}) || w.Event.Reason == booking.TooLate && len(o.Payments) == 0 {
		return nil
	}
	m := &Message{
		Heading:    w.T("Your order was not completed"),
		Paragraphs: []string{w.T("We are sorry: %s, so we have released your whole order.", why)},
		Action:     viewOrder.In(w.Language),
		Short:      w.T("Sorry, %s, so we released your whole order.", why),
	}
	switch {
	case o.AwaitsProvider():
		m.Paragraphs = append(m.Paragraphs, w.T("If you did pay, we will write again, with your order or with a refund."))
	case !slices.ContainsFunc(o.Payments, func(p booking.Payment) bool { return p.Status == booking.PaymentSuccess }):
		m.Paragraphs = append(m.Paragraphs, w.T("We have received no payment for it."))
	}
	for i := range o.Bookings {
		m.Facts = append(m.Facts, w.at(i).facts()...)
	}
	return m
}

func (w writer) linesCancelled() *Message {
	var gone []string
	for _, i := range w.Event.Lines {
		if line := w.Order.Lines[i]; line.GiftCard != nil {
			ending := rules.CardEnding(line.GiftCard.Code)
			gone = append(gone, byEnding(ending, w.T("the gift card"), w.T("the gift card ending in %s", ending)))
		} else {
			gone = append(gone, w.describe(line))
		}
	}
	news := w.T("We have cancelled %s.", i18n.Commas(gone))
	refund, shortRefund := w.owedBack()
	if why := cancelledBecause[w.Event.Reason].In(w.Language); why != "" {
		refund, shortRefund = why, why
	}
	m := &Message{
		Heading: w.T("Your order is cancelled"), Paragraphs: []string{news, refund},
		Action: viewOrder.In(w.Language), Short: news + " " + shortRefund,
	}
	if w.Order.Status == booking.Confirmed {
		m.Heading, m.Paragraphs = w.T("Part of your order is cancelled"), append(m.Paragraphs, w.T("The rest of your order stands."))
	}
	return m
}
