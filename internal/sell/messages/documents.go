package messages

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/paper"
)

// addDocuments names the invoices of a mail's receipt, or else the credit notes that its event has brought. A business also gets their PDFs.
func (w writer) addDocuments(m *Message) {
	if w.sms || w.Documents == nil || !tellsOfMoney(w.Event.Type) {
		return
	}
	var last *paper.Paper
	for _, d := range w.Documents() {
		own := func(l booking.DocumentLine) bool { return w.Booking == nil || l.Booking == w.Booking.ID }
		wanted := d.Reason == ""
		if m.Receipt == nil {
			wanted = d.Reason != "" && d.IssuedAt.Equal(w.Event.At)
		}
		if !wanted || !slices.ContainsFunc(d.Lines, own) {
			continue
		}
		last = new(paper.Of(w.Language, &d))
		m.Facts = append(m.Facts, Row{Label: last.Title, Value: strings.TrimSpace(d.Number + ", " + last.Date + ". " + last.Correction)})
		if d.Buyer != nil && !slices.ContainsFunc(d.Lines, func(l booking.DocumentLine) bool { return !own(l) }) {
			m.Documents = append(m.Documents, d)
		}
	}
	if last == nil {
		return
	}
	m.Facts = append(m.Facts, Row{Label: w.T("Sold by"), Value: strings.Join(last.Seller, ", ")})
	if last.Buyer != nil {
		m.Facts = append(m.Facts, Row{Label: w.T("Sold to"), Value: strings.Join(last.Buyer, ", ")})
	}
}

func tellsOfMoney(event booking.EventType) bool {
	return slices.Contains([]booking.EventType{
		booking.EventConfirmed, booking.EventResent, booking.EventOrderConfirmed, booking.EventOrderResent,
		booking.EventCancelled, booking.EventOrderCancelled, booking.EventRefundPaid, booking.EventRefundFailed,
	}, event)
}
