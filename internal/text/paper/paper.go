// Package paper puts invoices and credit notes into words.
package paper

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/reasons"
)

// Paper is an invoice or a credit note in words, alike for a page, a receipt, a mail and a PDF.
type Paper struct {
	// Title is such as "Tax invoice". Correction is a sentence, and is empty unless the document corrects another.
	Title, Number, Date, Correction string
	Language                        *i18n.Language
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

// LanguageOf is that in which a document was issued.
func LanguageOf(d *booking.Document) *i18n.Language {
	return i18n.Among(i18n.All(), d.Language, d.Locale)
}

// Of words a document, with amounts as its cinema wrote them.
func Of(l *i18n.Language, d *booking.Document) Paper {
	return With(l, d, func(amount int64) string { return catalog.FormatMoney(amount, d.Currency, d.Locale) })
}

// With is Of with another way of writing amounts. It adds up the lines, so it also words a part of a document.
func With(l *i18n.Language, d *booking.Document, money func(int64) string) Paper {
	p := Paper{Language: l, Title: l.T("Invoice"), Number: d.Number, Date: date(d.IssuedAt).In(l), CodeLabel: l.T("Tax code")}
	taxID := func(id string) string { return l.T("Tax number %s", id) }
	if d.Currency == "INR" {
		taxID, p.CodeLabel = func(id string) string { return "GSTIN " + id }, "HSN/SAC"
	}
	switch {
	case d.Kind == booking.CreditNote:
		p.Title = l.T("Credit note")
		p.Correction = l.T("Against invoice %s of %s. %s.", d.Corrects, date(d.CorrectsAt), reasons.Label(d.Reason))
	case d.Seller.TaxID != "":
		p.Title = l.T("Tax invoice")
	}
	if d.Kind != booking.CreditNote && d.Reason != "" {
		p.Correction = l.T("Charges again what was credited against invoice %s of %s, as that money has come back.",
			d.Corrects, date(d.CorrectsAt))
	}
	p.Seller = partyLines(d.Seller, d.Venue, taxID)
	if d.Buyer != nil {
		p.Buyer = partyLines(*d.Buyer, d.Buyer.Name, taxID)
	}
	p.addRows(d, money)
	return p
}

func date(t time.Time) i18n.Text { return i18n.Time(t, "2 January 2006") }

func partyLines(b booking.Business, venue string, taxID func(string) string) []string {
	lines := []string{b.Name}
	if venue != b.Name {
		lines = append(lines, venue)
	}
	if b.Address != "" {
		lines = append(lines, b.Address)
	}
	if b.TaxID != "" {
		lines = append(lines, taxID(b.TaxID))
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
		row := Row{Text: describeLines(p.Language, group), TaxCode: first.TaxCode, Rates: Rates(first.Taxes).In(p.Language)}
		if first.Booking != shown {
			shown, row.Show = first.Booking, showOf(p.Language, first, d.Locale)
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
		name := p.Language.T("%s on %s|a tax and the amount that it is on", display.Tax(tax.TaxPart), money(tax.net))
		p.Taxes = append(p.Taxes, Tax{name, money(tax.Amount)})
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
func Rates(parts []booking.TaxPart) i18n.Text {
	labels := make([]i18n.Text, len(parts))
	for i, part := range parts {
		labels[i] = display.Tax(part)
	}
	return i18n.Join(labels, " + ")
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

func showOf(l *i18n.Language, line booking.DocumentLine, locale string) string {
	if line.Movie == "" {
		return l.T("Also|heading of what belongs to no show")
	}
	cinema := &catalog.Cinema{Zone: line.Start.Location(), Locale: locale}
	title := display.Line(display.Isolate(line.Movie))
	return l.T("%s, %s, %s|a film, a date and a time", title, date(line.Start), display.Clock(cinema, line.Start))
}

func describeLines(l *i18n.Language, group []booking.DocumentLine) string {
	first := group[0]
	text := map[booking.LineKind]i18n.Text{
		booking.TicketLine:     i18n.Message("%s ticket|of a type, such as Adult", display.Name(first.Name)),
		booking.AddOnLine:      display.Name(first.Name),
		booking.FeeLine:        i18n.Message("Booking fee"),
		booking.GiftCardLine:   i18n.Message("Gift card"),
		booking.MembershipLine: i18n.Message("Membership: %s", display.Line(first.Name)),
	}[first.Kind].In(l)
	if first.Kind == booking.TicketLine && !display.Unreserved(first.Seat) {
		var seats []string
		for _, line := range group {
			seats = append(seats, line.Seat)
		}
		text += ", " + display.Brief(seats).In(l)
	}
	switch {
	case first.Total < 0:
		text += " " + l.T("(given in exchange)")
	case first.Partial:
		text += " " + l.T("(in part)")
	}
	return text
}

// Gap explains why a series lacks some numbers.
func Gap(series string, g booking.Gap) i18n.Text {
	at := func(t time.Time) i18n.Text { return i18n.Time(t.UTC(), "2 January 2006 at 15:04 UTC") }
	return i18n.Message("The numbers %s to %s were skipped on %s, when a backup of %s was restored. Some of them may have been issued in between.",
		fmt.Sprint(series, "-", g.First), fmt.Sprint(series, "-", g.Last), at(g.RestoredAt), at(g.BackedUpAt))
}

// SeriesNotes explains whatever is unusual about a series.
func SeriesNotes(s booking.Series) (notes []i18n.Text) {
	if s.Note != "" {
		notes = append(notes, i18n.Message("The series %s has letters after its year, because %s.", s.Name, s.Note))
	}
	for _, gap := range s.Gaps {
		notes = append(notes, Gap(s.Name, gap))
	}
	return notes
}
