package reports

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/store/reportstore"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// NoSale is the kind of money that belongs to no line: it bought nothing,
// is part of a balance that is still due, or went back beyond what was paid.
const NoSale booking.LineKind = "no-sale"

var kinds = []booking.LineKind{booking.TicketLine, booking.AddOnLine, booking.FeeLine, booking.MembershipLine, NoSale}

// TaxReport is what was paid for in any tender, by cinema, kind of line and rate of tax. A gift card counts once it is spent.
type TaxReport struct {
	Scope
	Items  []Tax       `json:"items"`
	Totals []Tax       `json:"totals" doc:"One for each currency. Its gross is the takings, less gift cards sold, plus gift cards spent and invoiced"`
	Parts  []TaxByPart `json:"parts,omitempty" doc:"The same tax by cinema, part and rate. Absent unless some part has a name"`

	// byItem has the sums for each set of rates, under an item's labels.
	byItem map[Tax][]money.Part
}

// Tax is money received, less money given back, with the tax in it.
type Tax struct {
	Place
	Kind     booking.LineKind `json:"kind,omitempty" enum:"ticket,add-on,fee,no-sale"`
	Subkind  booking.LineKind `json:"subkind,omitempty" doc:"Says more than kind: membership, under add-on"`
	Rate     catalog.Percent  `json:"rate,omitempty"`
	Currency string           `json:"currency"`

	Net   int64 `json:"net"`
	Tax   int64 `json:"tax"`
	Gross int64 `json:"gross"`
}

// ExactKind is the Subkind, if there is one, and else the Kind.
func (t Tax) ExactKind() booking.LineKind { return cmp.Or(t.Subkind, t.Kind) }

func (t Tax) plus(f Tax) Tax {
	t.Gross, t.Tax = t.Gross+f.Gross, t.Tax+f.Tax
	t.Net = t.Gross - t.Tax
	return t
}

func (t Tax) compare(o Tax) int {
	return cmp.Or(t.order(o.Place), cmp.Compare(t.Currency, o.Currency),
		cmp.Compare(slices.Index(kinds, t.ExactKind()), slices.Index(kinds, o.ExactKind())), cmp.Compare(t.Rate, o.Rate))
}

// Tax goes by the day on which money moved. The ledger has each entry's tax, so a period that has ended never changes.
func (s *Service) Tax(ctx context.Context, c access.Caller, q Query) (TaxReport, error) {
	sums := taxSums{}
	scope, err := s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		return r.movements(ctx, func(cinema *catalog.Cinema, _ DayNumber, m *reportstore.Movement) error {
			sums.add(cinema, m)
			return nil
		})
	})
	return sums.report(scope), err
}

// taxSums has what moved for each kind of line and set of rates.
type taxSums map[cinemaCurrency][]money.Part

type cinemaCurrency struct {
	cinema   *catalog.Cinema
	currency string
}

func (t taxSums) add(cinema *catalog.Cinema, m *reportstore.Movement) {
	key, rest := cinemaCurrency{cinema, m.Currency}, money.Part{Kind: NoSale, Gross: m.Amount}
	for _, part := range m.Parts {
		rest.Gross -= part.Gross
	}
	t[key] = money.SumParts(money.SumParts(t[key], rest), m.Parts...)
}

func (t taxSums) report(scope Scope) TaxReport {
	report, items := TaxReport{Scope: scope, byItem: map[Tax][]money.Part{}}, sumsByLabel[Tax]{}
	for key, parts := range t {
		for _, part := range parts {
			if part.Kind == booking.GiftCardLine {
				continue
			}
			labels := Tax{Place: placeOf(key.cinema), Kind: part.Kind, Rate: part.Rate, Currency: key.currency}
			if part.Kind == booking.MembershipLine {
				labels.Kind, labels.Subkind = booking.AddOnLine, part.Kind
			}
			items.add(labels, Tax{Gross: part.Gross, Tax: part.Tax})
			report.byItem[labels] = append(report.byItem[labels], part)
		}
	}
	report.Items = slices.DeleteFunc(items.rows(), func(t Tax) bool { return t.Gross == 0 && t.Tax == 0 && !report.movesParts(t) })
	report.Totals = Sum(report.Items, func(t Tax) Tax { return Tax{Currency: t.Currency} })
	report.addParts()
	return report
}

// Export implements [Report]. Each named part of the tax has a column after the gross.
func (r TaxReport) Export(w io.Writer, format sheet.Format) error {
	header := []string{"From", "To", "Kind", "Rate (%)", "Currency", "Net", "Tax", "Gross"}
	columns := r.partColumns()
	for _, column := range columns {
		header = append(header, column.Label())
	}
	return export(w, format, r.Items, header, func(t Tax) []sheet.Cell {
		labels := []sheet.Cell{sheet.Date(r.From.Date()), sheet.Date(r.To.Date()), sheet.Text(t.ExactKind()), rate(t.Rate), sheet.Text(t.Currency)}
		return slices.Concat(labels, amounts(t.Currency, t.Net, t.Tax, t.Gross), r.partCells(t, columns))
	})
}

// rate has as many decimals as it needs.
func rate(p catalog.Percent) sheet.Cell {
	n, decimals := int64(math.Round(float64(p)*10_000)), 4
	for ; decimals > 0 && n%10 == 0; decimals-- {
		n /= 10
	}
	return sheet.Decimal(n, decimals)
}
