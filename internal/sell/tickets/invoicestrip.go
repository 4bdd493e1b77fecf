package tickets

import (
	"fmt"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/typeset"
)

// A ticket carries its invoice in a strip below, since in India a multiplex's ticket is the invoice.

const stripSize, stripLeading = 7.5, 10.0

type stripRow struct {
	text, amount string
	strong       bool
	// paragraph is in place of text, and runs on into empty rows.
	paragraph []typeset.Line
}

// bookingInvoice is the invoice of a booking's tickets. Its document is nil if they have none.
type bookingInvoice struct {
	document *booking.Document
	// tickets are by their index, and others are the booking's fee and add-ons.
	tickets map[int]booking.DocumentLine
	others  []booking.DocumentLine
}

// invoiceOf keeps to a booking's own lines, since its link gives nothing else of its order.
func invoiceOf(documents []booking.Document, id booking.ID) bookingInvoice {
	for i := range documents {
		invoice := bookingInvoice{document: &documents[i], tickets: map[int]booking.DocumentLine{}}
		for _, line := range documents[i].Lines {
			switch {
			case documents[i].Reason != "" || line.Booking != id || line.Total < 0:
			case line.Kind == booking.TicketLine:
				invoice.tickets[line.Line] = line
			default:
				invoice.others = append(invoice.others, line)
			}
		}
		if len(invoice.tickets) > 0 {
			return invoice
		}
	}
	return bookingInvoice{}
}

// stripOf has a ticket's line and, on the first page, the others. It is empty for a ticket without an invoice.
func (c *canvas) stripOf(invoice bookingInvoice, ticket booking.Ticket, first bool) (rows []stripRow) {
	line, found := invoice.tickets[ticket.Line]
	if !found {
		return nil
	}
	part := *invoice.document
	part.Lines = []booking.DocumentLine{line}
	if first {
		part.Lines = append(part.Lines, invoice.others...)
	}
	p := paperOf(&part)
	addText := func(text string) {
		if lines := c.wrap(style{regular, stripSize, ink}, contentWidth, text); lines != nil {
			rows = append(rows, stripRow{paragraph: lines})
			rows = append(rows, make([]stripRow, len(lines)-1)...)
		}
	}
	rows = append(rows, stripRow{text: p.Title + " " + p.Number, amount: p.Date, strong: true})
	for _, line := range p.Seller {
		addText(line)
	}
	if p.Buyer != nil {
		var buyer []string
		for _, line := range p.Buyer {
			buyer = append(buyer, display.Isolate(line))
		}
		addText(p.Language.T("To: %s|an invoice's buyer", i18n.Commas(buyer)))
	}
	rows = append(rows, stripRow{})
	for _, row := range p.Rows {
		text := c.times(row.Quantity, row.Text)
		if row.TaxCode != "" {
			text += fmt.Sprintf("  ·  %s %s", p.CodeLabel, row.TaxCode)
		}
		rows = append(rows, stripRow{text: text, amount: row.Net})
	}
	for _, tax := range p.Taxes {
		rows = append(rows, stripRow{text: tax.Text, amount: tax.Amount})
	}
	if len(part.Lines) == len(invoice.document.Lines) {
		return append(rows, stripRow{text: p.Language.T("Total"), amount: p.Total, strong: true})
	}
	return append(rows, stripRow{text: p.Language.T("This page’s part of the invoice"), amount: p.Total, strong: true})
}

// addTicketPage makes the page longer by its strip.
func (c *canvas) addTicketPage(strip []stripRow) {
	if strip == nil {
		c.addPage(pageWidth, pageHeight)
		return
	}
	const top, amountWidth = pageHeight + 12, 72
	c.addPage(pageWidth, top+stripLeading*float64(len(strip))+8)
	c.perforate(faint, pageHeight-6, pageWidth)
	for i, row := range strip {
		s, y, width := style{regular, stripSize, ink}, top+stripLeading*float64(i), contentWidth
		if row.strong {
			s.font = bold
		}
		if row.amount != "" {
			c.right(s, pageWidth-margin, y, amountWidth, row.amount)
			width -= amountWidth
		}
		c.write(s, margin, y, width, row.text)
		c.drawLines(s, margin, y, stripLeading/stripSize, row.paragraph)
	}
}
