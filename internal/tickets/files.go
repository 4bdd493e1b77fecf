package tickets

import (
	"fmt"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/notify"
)

// Files returns a QR code for each valid ticket, the PDF and the calendar entry. It is nil for a booking without tickets.
func (i *Issuer) Files(show *catalog.Show, b *booking.Booking) ([]notify.File, error) {
	var files []notify.File
	for _, ticket := range i.Tickets(b) {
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
	pdf, err := i.PDF(show, b)
	if err != nil {
		return nil, err
	}
	return append(files,
		notify.File{Name: "tickets.pdf", MediaType: "application/pdf", Content: pdf},
		Entry{Show: show, Booking: b}.File(),
	), nil
}
