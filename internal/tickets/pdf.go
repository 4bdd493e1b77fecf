package tickets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/signintech/gopdf"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/display"
)

// A page is A6, which fills a phone's screen and prints four to a sheet. Lengths are in points.
const (
	pageWidth    = 298.0
	pageHeight   = 420.0
	margin       = 22.0
	contentWidth = pageWidth - 2*margin
	headerHeight = 116.0
	qrSize       = 148.0
)

var (
	ink    = rgb{0x1d, 0x1b, 0x22}
	quiet  = rgb{0x62, 0x5d, 0x6b}
	faint  = rgb{0xc9, 0xc5, 0xd0}
	accent = rgb{0xb3, 0x26, 0x3e}
	white  = rgb{0xff, 0xff, 0xff}
)

// PDF makes a page for each of a booking's valid tickets. It fails if there are none.
func (i *Issuer) PDF(show *catalog.Show, b *booking.Booking) ([]byte, error) {
	tickets := i.Tickets(b)
	if len(tickets) == 0 {
		return nil, errors.New("the booking has no valid tickets")
	}
	c := newCanvas(gopdf.Rect{W: pageWidth, H: pageHeight})
	c.pdf.SetInfo(gopdf.PdfInfo{Title: display.Line(show.Movie.Title), Author: display.Line(show.Cinema.Name), Creator: "Usher"})
	for n, ticket := range tickets {
		c.pdf.AddPage()
		drawHeader(c, show, b.Test)
		drawFacts(c, show, ticket)
		drawStub(c, ticket, fmt.Sprintf("Ticket %d of %d  ·  Booking %s", n+1, len(tickets), b.ID))
	}
	return c.finish()
}

func drawHeader(c *canvas, show *catalog.Show, test bool) {
	c.fill(ink, 0, 0, pageWidth, headerHeight)
	c.fill(accent, 0, headerHeight, pageWidth, 3)
	if test {
		c.fill(accent, 0, 0, pageWidth, 17)
		c.centre(style{bold, 11, white}, pageWidth/2, 12.5, display.TestMark)
	}
	c.write(style{bold, 9, faint}, margin, 28, contentWidth, strings.ToUpper(c.legible(show.Cinema.Name)))
	title := cmp.Or(c.legible(show.Movie.Title), "Cinema ticket")
	c.writeBlock(style{bold, 24, white}, margin, 36, contentWidth, 56, title)

	details := []string{show.Rating, show.Format, show.Language}
	if show.Minutes > 0 {
		details = append(details, fmt.Sprintf("%d min", show.Minutes))
	}
	details = slices.DeleteFunc(details, func(detail string) bool { return c.legible(detail) == "" })
	c.write(style{regular, 9, faint}, margin, 104, contentWidth, strings.Join(details, " · "))
}

func drawFacts(c *canvas, show *catalog.Show, ticket booking.Ticket) {
	const second, third, gap = margin + 96, margin + 192, 12
	fact := func(x, y, width float64, label, value string, color rgb) {
		c.write(style{regular, 7, quiet}, x, y, width, label)
		c.writeBlock(style{bold, 14, color}, x, y+2, width, 21, value)
	}
	fact(margin, 139, third-margin-gap, "DATE", display.Date(show.Cinema, show.Start), ink)
	fact(third, 139, pageWidth-margin-third, "TIME", display.Clock(show.Cinema, show.Start), ink)
	fact(margin, 177, second-margin-gap, "SCREEN", show.Screen, ink)
	fact(second, 177, third-second-gap, "TICKET", display.Label(ticket.Type), ink)
	fact(third, 177, pageWidth-margin-third, "SEAT", ticket.Seat, accent)
}

func drawStub(c *canvas, ticket booking.Ticket, footer string) {
	c.perforate(faint, 212, pageWidth)
	picture, err := qrPicture(ticket.Code)
	if c.check(err); err == nil {
		c.check(c.pdf.ImageFrom(picture, (pageWidth-qrSize)/2, 220, &gopdf.Rect{W: qrSize, H: qrSize}))
	}
	c.centre(style{mono, 16, ink}, pageWidth/2, 380, ticket.ShortCode)
	c.centre(style{regular, 7.5, quiet}, pageWidth/2, 402, footer)
}
