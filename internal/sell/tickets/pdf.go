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
	c := newCanvas(show.Movie.Title, show.Cinema.Name, show.Cinema.Locale)
	invoice := invoiceOf(documents, b.ID)
	for n, ticket := range tickets {
		c.addTicketPage(c.stripOf(invoice, ticket, n == 0))
		drawHeader(c, show, b.Test)
		drawFacts(c, show, ticket, c.money(show.Cinema, b.Lines[ticket.Line].Paid()))
		drawStub(c, ticket, fmt.Sprintf("Ticket %d of %d  ·  Booking %s", n+1, len(tickets), b.ID))
	}
	drawAddOns(c, show, b)
	return c.finish()
}

func drawBanner(c *canvas, cinema *catalog.Cinema, test bool) {
	c.fill(ink, 0, 0, pageWidth, headerHeight)
	c.fill(accent, 0, headerHeight, pageWidth, 3)
	if test {
		c.fill(accent, 0, 0, pageWidth, 17)
		c.centre(style{bold, 11, white}, pageWidth/2, 12.5, display.TestMark)
	}
	c.write(style{bold, 9, faint}, margin, 28, contentWidth, strings.ToUpper(cinema.Name))
}

func drawHeader(c *canvas, show *catalog.Show, test bool) {
	drawBanner(c, show.Cinema, test)
	c.writeBlock(style{bold, 24, white}, margin, 36, contentWidth, 56, show.Movie.Title)

	details := []string{display.Age(show.Movie.MinimumAge).String(), show.Rating, show.Format, show.Language}
	if show.Minutes > 0 {
		details = append(details, fmt.Sprintf("%d min", show.Minutes))
	}
	details = slices.DeleteFunc(details, func(detail string) bool { return display.Line(detail) == "" })
	c.write(style{regular, 9, faint}, margin, 104, contentWidth, strings.Join(details, separator))
}

func drawFacts(c *canvas, show *catalog.Show, ticket booking.Ticket, price string) {
	const second, gap = margin + 170, 12
	row := func(y float64, label, value, secondLabel, secondValue string, color rgb) {
		c.write(style{regular, 7, quiet}, margin, y, second-margin-gap, label)
		c.writeBlock(style{bold, 14, ink}, margin, y+1, second-margin-gap, 19, value)
		c.write(style{regular, 7, quiet}, second, y, pageWidth-margin-second, secondLabel)
		c.writeBlock(style{bold, 14, color}, second, y+1, pageWidth-margin-second, 19, secondValue)
	}
	seat := strings.ToUpper(cmp.Or(display.SeatKind(show, ticket.Seat).String(), "seat"))
	row(136, "DATE", display.Date(show.Cinema, show.Start).String(), "TIME", display.Clock(show.Cinema, show.Start).String(), ink)
	row(168, "SCREEN", show.Screen, seat, display.Place(ticket.Seat).String(), accent)
	row(200, "TICKET", display.Label(ticket.Type), "PRICE", price, ink)
}

func drawQR(c *canvas, code string) {
	c.perforate(faint, 229, pageWidth)
	modules, err := qrModules(code)
	c.check(err)
	if err == nil {
		c.pdf.Grid((pageWidth-qrSize)/2, 234, qrSize, modules.Bounds().Dx(), blackRuns(modules))
	}
}

func drawStub(c *canvas, ticket booking.Ticket, footer string) {
	drawQR(c, ticket.Code)
	c.centre(style{mono, 16, ink}, pageWidth/2, 383, ticket.ShortCode)
	drawFooter(c, footer)
}

func drawFooter(c *canvas, text string) { c.centre(style{regular, 7.5, quiet}, pageWidth/2, 402, text) }

// drawAddOns lists them apart from the tickets, so that a party which splits up collects them once.
func drawAddOns(c *canvas, show *catalog.Show, b *booking.Booking) {
	const linesOnPage, priceWidth = 11, 80
	addOns := slices.DeleteFunc(money.Merged(b.Lines), func(l booking.Line) bool { return l.Kind != booking.AddOnLine || l.Cancelled })
	for page := range slices.Chunk(addOns, linesOnPage) {
		c.pdf.AddPage(pageWidth, pageHeight)
		drawHeader(c, show, b.Test)
		c.write(style{regular, 7, quiet}, margin, 136, contentWidth, "TO COLLECT  ·  "+strings.ToUpper(display.When(show.Cinema, show.Start).String()))
		for n, line := range page {
			y, price := 158+21*float64(n), c.money(show.Cinema, line.Paid())
			c.write(style{bold, 12, ink}, margin, y, contentWidth-priceWidth, fmt.Sprintf("%d × %s", line.Quantity, display.Isolate(display.Label(line.Name))))
			c.put(style{regular, 11, ink}, pageWidth-margin-c.width(style{regular, 11, ink}, price), y, price)
		}
		drawFooter(c, "This page is not a ticket  ·  Booking "+b.ID.String())
	}
}
