package tickets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/qr"
)

// A page is A6, which fills a phone's screen, and longer by any invoice. Lengths are in points.
const (
	pageWidth    = 298.0
	pageHeight   = 420.0
	margin       = 22.0
	contentWidth = pageWidth - 2*margin
	headerHeight = 116.0
	qrSize       = 136.0
)

var (
	ink    = rgb{0x1d, 0x1b, 0x22}
	quiet  = rgb{0x62, 0x5d, 0x6b}
	faint  = rgb{0xc9, 0xc5, 0xd0}
	accent = rgb{0xb3, 0x26, 0x3e}
	white  = rgb{0xff, 0xff, 0xff}
)

// PDF makes a page for each of a booking's valid tickets, and one for any add-ons. It fails if there are none.
// Each ticket carries its invoice, if that is among the documents of its order.
func (i *Issuer) PDF(show *catalog.Show, b *booking.Booking, documents ...booking.Document) ([]byte, error) {
	tickets := i.Tickets(b)
	if len(tickets) == 0 {
		return nil, errors.New("the booking has no valid tickets")
	}
	l := i.Languages.For(b.Language, show.Cinema.Locale)
	c := newCanvas(l, l.Own(show.Movie.Title), show.Cinema.Name, show.Cinema.Locale)
	invoice := invoiceOf(documents, b.ID)
	for n, ticket := range tickets {
		c.addTicketPage(c.stripOf(invoice, ticket, n == 0))
		drawHeader(c, show, b.Test)
		drawFacts(c, show, ticket, c.money(show.Cinema, b.Lines[ticket.Line].Paid()))
		drawStub(c, ticket, c.T("Ticket %d of %d", n+1, len(tickets))+separator+c.T("Booking %s", b.ID))
	}
	drawAddOns(c, show, b)
	return c.finish()
}

func drawBanner(c *canvas, cinema *catalog.Cinema, test bool) {
	c.fill(ink, 0, 0, pageWidth, headerHeight)
	c.fill(accent, 0, headerHeight, pageWidth, 3)
	if test {
		c.fill(accent, 0, 0, pageWidth, 17)
		c.centre(style{bold, 11, white}, 12.5, display.TestMark.In(c.Language))
	}
	c.write(style{bold, 9, faint}, margin, 28, contentWidth, strings.ToUpper(cinema.Name))
}

func drawHeader(c *canvas, show *catalog.Show, test bool) {
	drawBanner(c, show.Cinema, test)
	c.writeBlock(style{bold, 24, white}, margin, 36, contentWidth, 56, c.Own(show.Movie.Title))

	details := []string{display.Age(show.Movie.MinimumAge).In(c.Language), show.Rating, c.Own(show.Format), c.Own(show.Language)}
	if show.Minutes > 0 {
		details = append(details, c.T("%d min", show.Minutes))
	}
	details = slices.DeleteFunc(details, func(detail string) bool { return display.Line(detail) == "" })
	c.write(style{regular, 9, faint}, margin, 104, contentWidth, strings.Join(details, separator))
}

func drawFacts(c *canvas, show *catalog.Show, ticket booking.Ticket, price string) {
	const second, gap = margin + 170, 12
	row := func(y float64, label, value, secondLabel, secondValue string, color rgb) {
		c.write(style{regular, 7, quiet}, margin, y, second-margin-gap, strings.ToUpper(label))
		c.writeBlock(style{bold, 14, ink}, margin, y+1, second-margin-gap, 19, value)
		c.write(style{regular, 7, quiet}, second, y, pageWidth-margin-second, strings.ToUpper(secondLabel))
		c.writeBlock(style{bold, 14, color}, second, y+1, pageWidth-margin-second, 19, secondValue)
	}
	l, cinema := c.Language, show.Cinema
	seat := cmp.Or(display.SeatKind(show, ticket.Seat).In(l), l.T("Seat"))
	row(136, l.T("Date"), display.Date(cinema, show.Start).In(l), l.T("Time"), display.Clock(cinema, show.Start).In(l), ink)
	row(168, l.T("Screen"), show.Screen, seat, display.Place(ticket.Seat).In(l), accent)
	row(200, l.T("Ticket"), display.Name(ticket.Type).In(l), l.T("Price"), price, ink)
}

func drawQR(c *canvas, code string) {
	c.perforate(faint, 229, pageWidth)
	symbol, err := qr.Encode(code)
	c.check(err)
	if err == nil {
		c.pdf.Grid((pageWidth-qrSize)/2, 234, qrSize, symbol.Size, symbol.Runs)
	}
}

func drawStub(c *canvas, ticket booking.Ticket, footer string) {
	drawQR(c, ticket.Code)
	c.centre(style{mono, 16, ink}, 383, ticket.ShortCode)
	drawFooter(c, footer)
}

func drawFooter(c *canvas, text string) { c.centre(style{regular, 7.5, quiet}, 402, text) }

// drawAddOns lists them apart from the tickets, so that a party which splits up collects them once.
func drawAddOns(c *canvas, show *catalog.Show, b *booking.Booking) {
	const linesOnPage, priceWidth = 11, 80
	addOns := slices.DeleteFunc(money.Merged(b.Lines), func(l booking.Line) bool { return l.Kind != booking.AddOnLine || l.Cancelled })
	for page := range slices.Chunk(addOns, linesOnPage) {
		c.addPage(pageWidth, pageHeight)
		drawHeader(c, show, b.Test)
		heading := c.T("To collect") + separator + display.When(show.Cinema, show.Start).In(c.Language)
		c.write(style{regular, 7, quiet}, margin, 136, contentWidth, strings.ToUpper(heading))
		for n, line := range page {
			y, price := 158+21*float64(n), c.money(show.Cinema, line.Paid())
			c.write(style{bold, 12, ink}, margin, y, contentWidth-priceWidth, c.times(line.Quantity, display.Name(line.Name).In(c.Language)))
			c.put(style{regular, 11, ink}, pageWidth-margin-c.width(style{regular, 11, ink}, price), y, price)
		}
		drawFooter(c, c.T("This page is not a ticket")+separator+c.T("Booking %s", b.ID))
	}
}

// times is such as "2 × Popcorn".
func (c *canvas) times(quantity int64, name string) string {
	text := fmt.Sprintf("%d × %s", quantity, display.Isolate(name))
	if c.RightToLeft {
		return "\u200f" + text
	}
	return text
}
