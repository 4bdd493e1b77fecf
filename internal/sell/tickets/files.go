package tickets

import (
	"fmt"

	"github.com/usher-cinema/usher/notify"
)

// Attachments returns a QR code for each valid ticket, the PDF and the calendar entry. It is nil for a booking without tickets.
func (i *Issuer) Attachments(e Entry) ([]notify.File, error) {
	var files []notify.File
	for _, ticket := range i.Tickets(e.Booking) {
		image, err := PNG(ticket.Code)
		if err != nil {
			return nil, err
		}
		name := fmt.Sprintf("ticket-%d.png", ticket.Line+1)
		files = append(files, notify.File{Name: name, MediaType: "image/png", Content: image, Seat: ticket.Seat})
	}
	if files == nil {
		return nil, nil
	}
	pdf, err := i.PDF(e.Show, e.Booking)
	if err != nil {
		return nil, err
	}
	return append(files, notify.File{Name: "tickets.pdf", MediaType: "application/pdf", Content: pdf}, e.File()), nil
}
