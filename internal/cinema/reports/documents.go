package reports

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/store/documentstore"
	"github.com/usher-cinema/usher/internal/text/paper"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// DocumentsReport lists invoices and credit notes, by series and serial.
type DocumentsReport struct {
	Scope
	Items  []booking.Document `json:"items"`
	Totals []DocumentTotal    `json:"totals" doc:"One for each series and currency"`
	Series []booking.Series   `json:"series" doc:"Those of the items, with all their gaps"`
}

// DocumentTotal adds up the documents of one series.
type DocumentTotal struct {
	Series   string `json:"series"`
	Currency string `json:"currency"`
	documentstore.Tally
}

func (t DocumentTotal) plus(f DocumentTotal) DocumentTotal {
	t.Tally = t.Plus(f.Tally)
	return t
}

func (t DocumentTotal) compare(o DocumentTotal) int {
	return cmp.Or(cmp.Compare(t.Series, o.Series), cmp.Compare(t.Currency, o.Currency))
}

// Documents goes by the business day of each, as the tax does. It first numbers those that are waiting.
func (s *Service) Documents(ctx context.Context, c access.Caller, q Query) (report DocumentsReport, err error) {
	if err := s.documents.Number(ctx); err != nil {
		return report, err
	}
	report.Items, report.Series = []booking.Document{}, []booking.Series{}
	report.Scope, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		period, err := r.Documents(ctx, r.ids(), r.From.Date(), r.To.Date())
		if err != nil {
			return err
		}
		tallies := report.addUp(period, r.cinemasByID())
		if q.StopAfter == 0 {
			if err := checkRows(report.count()); err != nil {
				return err
			}
		}
		return report.list(ctx, period, tallies, cmp.Or(q.StopAfter, MaxRows)+1)
	})
	return report, err
}

// addUp sets the totals, and returns the tally of each series.
func (r *DocumentsReport) addUp(period *documentstore.Period, cinemas map[catalog.ID]*catalog.Cinema) map[int64]documentstore.Tally {
	totals, tallies := sumsByLabel[DocumentTotal]{}, map[int64]documentstore.Tally{}
	for key, tally := range period.Days {
		totals.add(DocumentTotal{Series: period.Series[key.Series].Name, Currency: cinemas[key.Cinema].Currency}, DocumentTotal{Tally: tally})
		tallies[key.Series] = tallies[key.Series].Plus(tally)
	}
	r.Totals = totals.rows()
	return tallies
}

func (r DocumentsReport) count() (documents int) {
	for _, total := range r.Totals {
		documents += int(total.Invoices + total.CreditNotes)
	}
	return documents
}

func (r *DocumentsReport) list(ctx context.Context, period *documentstore.Period, tallies map[int64]documentstore.Tally, most int) (err error) {
	r.Items = slices.Grow(r.Items, min(r.count(), most))
	byName := func(a, b int64) int { return cmp.Compare(period.Series[a].Name, period.Series[b].Name) }
	for _, id := range slices.SortedFunc(maps.Keys(tallies), byName) {
		r.Series = append(r.Series, period.Series[id].Series)
		r.Items, err = period.AppendDocuments(ctx, r.Items, id, tallies[id].First, tallies[id].Last, most)
		if err != nil {
			return err
		}
	}
	return nil
}

// Export implements [Report]. It has a row for each tax code and rate of each document, as tax returns ask, and a column for each
// named part of the tax. Credit notes are negative. A row without amounts stands for each gap.
func (r DocumentsReport) Export(w io.Writer, format sheet.Format) error {
	parts := r.taxNames()
	header := slices.Concat([]string{
		"Number", "Kind", "Issued", "Corrects", "Reason", "Order", "Cinema", "Seller", "Seller's tax number",
		"Buyer", "Buyer's address", "Buyer's tax number", "Tax code", "Rates", "Currency", "Net", "Tax", "Gross",
	}, parts)
	out := sheet.NewWriter(w, format, header...)
	for i := range r.Items {
		for _, row := range documentRows(&r.Items[i], parts) {
			if err := out.Row(row...); err != nil {
				return err
			}
		}
	}
	for _, series := range r.Series {
		for _, gap := range series.Gaps {
			row := make([]sheet.Cell, len(header))
			copy(row, []sheet.Cell{
				sheet.Text(documentstore.Number(series.Name, gap.First)), sheet.Text("gap"), {}, {}, sheet.Text(paper.Gap(series.Name, gap).String()),
			})
			if err := out.Row(row...); err != nil {
				return err
			}
		}
	}
	return out.Close()
}

func (r DocumentsReport) taxNames() []string {
	names := map[string]bool{}
	for i := range r.Items {
		for _, part := range r.Items[i].Taxes {
			names[part.Name] = true
		}
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}

func documentRows(d *booking.Document, parts []string) (rows [][]sheet.Cell) {
	buyer := cmp.Or(d.Buyer, &booking.Business{})
	for _, line := range byCodeAndRate(d.Lines) {
		row := append([]sheet.Cell{
			sheet.Text(d.Number), sheet.Text(d.Kind), sheet.DateTime(d.IssuedAt), sheet.Text(d.Corrects), sheet.Text(d.Reason),
			sheet.Text(d.Order.String()), sheet.Text(d.Venue), sheet.Text(d.Seller.Name), sheet.Text(d.Seller.TaxID),
			sheet.Text(buyer.Name), sheet.Text(buyer.Address), sheet.Text(buyer.TaxID),
			sheet.Text(line.TaxCode), sheet.Text(line.Name), sheet.Text(d.Currency),
		}, amounts(d.Currency, d.Sign()*line.Net(), d.Sign()*(line.Total-line.Net()), d.Sign()*line.Total)...)
		for _, name := range parts {
			var amount int64
			if i := slices.IndexFunc(line.Taxes, func(part booking.TaxPart) bool { return part.Name == name }); i >= 0 {
				amount = d.Sign() * line.Taxes[i].Amount
			}
			row = append(row, sheet.Amount(amount, d.Currency))
		}
		rows = append(rows, row)
	}
	return rows
}

// byCodeAndRate adds up lines, and names each sum by its rates. Gift cards are money and no sale, so they stay apart.
func byCodeAndRate(lines []booking.DocumentLine) (sums []booking.DocumentLine) {
	for _, line := range lines {
		name := paper.Rates(line.Taxes).String()
		if line.Kind == booking.GiftCardLine {
			name = "Gift card"
		}
		i := slices.IndexFunc(sums, func(sum booking.DocumentLine) bool { return sum.TaxCode == line.TaxCode && sum.Name == name })
		if i < 0 {
			i, sums = len(sums), append(sums, booking.DocumentLine{TaxCode: line.TaxCode, Name: name})
		}
		sums[i].Total, sums[i].Taxes = sums[i].Total+line.Total, money.AddTaxParts(sums[i].Taxes, line.Taxes)
	}
	return sums
}
