package tickets

import (
	"fmt"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/notify"
)

// OrderAttachments is [Issuer.Attachments] for some of an order's bookings, and a PDF of its gift cards.
// A booking that has ended gets only its calendar entry, which says so.
func (i *Issuer) OrderAttachments(
	cinema *catalog.Cinema, o *booking.Order, entries []Entry, documents ...booking.Document,
) (all []notify.File, err error) {
	for n, e := range entries {
		files, err := i.Attachments(e, documents...)
		if err != nil {
			return nil, err
		}
		if files == nil {
			files = []notify.File{i.Calendar(e)}
		}
		for _, file := range files {
			if len(entries) > 1 {
				file.Name = fmt.Sprintf("%d-%s", n+1, file.Name)
			}
			if file.Seat != "" {
				l := i.Languages.For(e.Booking.Language, cinema.Locale)
				file.Show = display.Line(l.Own(e.Show.Movie.Title)) + ", " + display.ShortWhen(cinema, e.Show.Start).In(l)
			}
			all = append(all, file)
		}
	}
	if len(o.GiftCards) == 0 {
		return all, nil
	}
	pdf, err := i.OrderGiftCardPDF(cinema, o)
	return append(all, notify.File{Name: "gift-card.pdf", MediaType: "application/pdf", Content: pdf}), err
}
