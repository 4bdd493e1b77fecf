// Package paper puts invoices and credit notes into words.
package paper

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/reasons"
)

const dateLayout = "2 January 2006"

// Paper is an invoice or a credit note in words, alike for a page, a receipt, a mail and a PDF.
type Paper struct {
	// Title is such as "Tax invoice". Correction is a sentence, and is empty unless the document corrects another.
	Title, Number, Date, Correction string
	// Seller and Buyer are lines, of which the first is the name.
	Seller, Buyer []string
	// CodeLabel is what the tax codes are called.
	CodeLabel string
	Rows      []Row
	// Net, Taxes and Total add up the Rows.
	Net, Total string
	Taxes      []Tax
}

// Row is some lines that differ only in their seats.
type Row struct {
	// Show is the film and its time. It is set on the first of each booking's rows.
	Show, Text, TaxCode, Rates string
	Quantity                   int64
	Net, Tax, Total            string
}

// Tax is one part of the tax, at one rate.
type Tax struct{ Text, Amount string }

// Of words a document, with amounts as its cinema wrote them.
func Of(d *booking.Document) Paper {
	return With(d, func(amount int64) string { return catalog.FormatMoney(amount, d.Currency, d.Locale) })
}

// With is Of with another way of writing amounts. It adds up the lines, so it also words a part of a document.
func With(d *booking.Document, money func(int64) string) Paper {
	p := Paper{Title: "Invoice", Number: d.Number, Date: d.IssuedAt.Format(dateLayout), CodeLabel: "Tax code"}
	idLabel, corrected := "Tax number ", d.Corrects+" of "+d.CorrectsAt.Format(dateLayout)
	if d.Currency == "INR" {
		idLabel, p.CodeLabel = "GSTIN ", "HSN/SAC"
	}
	switch {
	case d.Kind == booking.CreditNote:
		p.Title, p.Correction = "Credit note", "Against invoice "+corrected+". "+reasons.Label(d.Reason)+"."
	case d.Seller.TaxID != "":
		p.Title = "Tax invoice"
	}
	if d.Kind != booking.CreditNote && d.Reason != "" {
		p.Correction = "Charges again what was credited against invoice " + corrected + ", as that money has come back."
	}
	p.Seller = partyLines(d.Seller, d.Venue, idLabel)
	if d.Buyer != nil {
		p.Buyer = partyLines(*d.Buyer, d.Buyer.Name, idLabel)
	}
	p.addRows(d, money)
	return p
}

func partyLines(b booking.Business, venue, idLabel string) []string {
	lines := []string{b.Name}
	if venue != b.Name {
		lines = append(lines, venue)
	}
	if b.Address != "" {
		lines = append(lines, b.Address)
	}
	if b.TaxID != "" {
		lines = append(lines, idLabel+b.TaxID)
	}
	return lines
}

// taxed is a part of the tax, with the net amount that it is on.
type taxed struct {
	booking.TaxPart
	net int64
}

func (p *Paper) addRows(d *booking.Document, money func(int64) string) {
	var net, total int64
	var taxes []taxed
	var shown booking.ID
	for _, group := range groupAlike(d.Lines) {
		first := group[0]
		row := Row{Text: describeLines(group), TaxCode: first.TaxCode, Rates: Rates(first.Taxes)}
		if first.Booking != shown {
			shown, row.Show = first.Booking, showOf(first, d.Locale)
		}
		var rowNet, rowTotal int64
		for _, line := range group {
			row.Quantity, rowNet, rowTotal = row.Quantity+line.Quantity, rowNet+line.Net(), rowTotal+line.Total
			taxes = addTaxed(taxes, line)
		}
		row.Net, row.Tax, row.Total = money(rowNet), money(rowTotal-rowNet), money(rowTotal)
		p.Rows, net, total = append(p.Rows, row), net+rowNet, total+rowTotal
	}
	p.Net, p.Total = money(net), money(total)
	for _, tax := range taxes {
		p.Taxes = append(p.Taxes, Tax{tax.Label() + " on " + money(tax.net), money(tax.Amount)})
	}
}

// addTaxed keeps the sums by rate and then by name, so that a tax's parts stand together.
func addTaxed(sums []taxed, line booking.DocumentLine) []taxed {
	for _, part := range line.Taxes {
		i, found := slices.BinarySearchFunc(sums, part, func(sum taxed, part booking.TaxPart) int {
			return cmp.Or(cmp.Compare(sum.Rate, part.Rate), cmp.Compare(sum.Name, part.Name))
		})
		if !found {
			sums = slices.Insert(sums, i, taxed{TaxPart: booking.TaxPart{Name: part.Name, Rate: part.Rate}})
		}
		sums[i].Amount, sums[i].net = sums[i].Amount+part.Amount, sums[i].net+line.Net()
	}
	return sums
}

// Rates names the parts of a tax: "CGST 2.5% + SGST 2.5%".
func Rates(parts []booking.TaxPart) string {
	labels := make([]string, len(parts))
	for i, part := range parts {
		labels[i] = part.Label()
	}
	return strings.Join(labels, " + ")
}

func groupAlike(lines []booking.DocumentLine) (groups [][]booking.DocumentLine) {
	for _, line := range lines {
		i := slices.IndexFunc(groups, func(group []booking.DocumentLine) bool {
			l := &group[0]
			return l.Booking == line.Booking && l.Kind == line.Kind && l.Name == line.Name && l.TaxCode == line.TaxCode &&
				l.Partial == line.Partial && l.Total == line.Total && slices.Equal(l.Taxes, line.Taxes)
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], line)
	}
	return groups
}

func showOf(line booking.DocumentLine, locale string) string {
	if line.Movie == "" {
		return "Also"
	}
	line.Movie = display.Isolate(line.Movie)
	cinema := &catalog.Cinema{Zone: line.Start.Location(), Locale: locale}
	return display.Line(line.Movie) + ", " + line.Start.Format(dateLayout+", ") + display.Clock(cinema, line.Start).String()
}

func describeLines(group []booking.DocumentLine) string {
	first := group[0]
	text := map[booking.LineKind]string{
		booking.TicketLine:     display.Label(first.Name) + " ticket",
		booking.AddOnLine:      display.Label(first.Name),
		booking.FeeLine:        "Booking fee",
		booking.GiftCardLine:   "Gift card",
		booking.MembershipLine: "Membership: " + display.Line(first.Name),
	}[first.Kind]
	if first.Kind == booking.TicketLine && !display.Unreserved(first.Seat) {
		var seats []string
		for _, line := range group {
			seats = append(seats, line.Seat)
		}
		text += ", " + display.Brief(seats).String()
	}
	switch {
	case first.Total < 0:
		text += " (given in exchange)"
	case first.Partial:
		text += " (in part)"
	}
	return text
}

// Gap explains why a series lacks some numbers.
func Gap(series string, g booking.Gap) string {
	const layout = "2 January 2006 at 15:04 UTC"
	return fmt.Sprintf("The numbers %s-%d to %[1]s-%[3]d were skipped on %s, when a backup of %s was restored. "+
		"Some of them may have been issued in between.", series, g.First, g.Last, g.RestoredAt.UTC().Format(layout), g.BackedUpAt.UTC().Format(layout))
}

// SeriesNotes explains whatever is unusual about a series.
func SeriesNotes(s booking.Series) (notes []string) {
	if s.Note != "" {
		notes = append(notes, fmt.Sprintf("The series %s has letters after its year, because %s.", s.Name, s.Note))
	}
	for _, gap := range s.Gaps {
		notes = append(notes, Gap(s.Name, gap))
	}
	return notes
}
