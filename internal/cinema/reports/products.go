package reports

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/store/reportstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// ProductsReport is the add-ons that were sold, less those cancelled, beside the audience of the same days.
type ProductsReport struct {
	Scope
	Items   []Product `json:"items" doc:"By cinema, and then the best seller first"`
	Cinemas []Spend   `json:"cinemas"`
	Totals  []Spend   `json:"totals" doc:"One for each currency"`
}

// Product is the sales of one add-on.
type Product struct {
	Place
	Name     string `json:"name"`
	Currency string `json:"currency"`

	Quantity int64 `json:"quantity"`
	Net      int64 `json:"net"`
	Tax      int64 `json:"tax"`
	Gross    int64 `json:"gross" doc:"What was paid, after points"`
}

func (p Product) plus(f Product) Product {
	p.Quantity += f.Quantity
	p.Gross, p.Tax = p.Gross+f.Gross, p.Tax+f.Tax
	p.Net = p.Gross - p.Tax
	return p
}

func (p Product) compare(o Product) int {
	return cmp.Or(p.order(o.Place), cmp.Compare(p.Currency, o.Currency), cmp.Compare(o.Gross, p.Gross), cmp.Compare(p.Name, o.Name))
}

// Spend is what an audience has paid, tax included.
type Spend struct {
	Place
	Currency string `json:"currency"`

	Heads           int64 `json:"heads" doc:"Valid tickets for the shows of these days, complimentary ones included"`
	Tickets         int64 `json:"tickets" doc:"The gross of those"`
	Products        int64 `json:"products" doc:"The gross of the products"`
	TicketsPerHead  int64 `json:"tickets_per_head" doc:"Rounded, and 0 without heads"`
	ProductsPerHead int64 `json:"products_per_head"`
}

func (s Spend) plus(f Spend) Spend {
	s.Heads += f.Heads
	s.Tickets += f.Tickets
	s.Products += f.Products
	s.TicketsPerHead, s.ProductsPerHead = s.perHead(s.Tickets), s.perHead(s.Products)
	return s
}

func (s Spend) perHead(amount int64) int64 {
	if s.Heads == 0 {
		return 0
	}
	return int64(math.Round(float64(amount) / float64(s.Heads)))
}

func (s Spend) compare(o Spend) int {
	return cmp.Or(s.order(o.Place), cmp.Compare(s.Currency, o.Currency))
}

// Products counts a product on the business day of its sale, and takes it off on that of its cancellation.
func (s *Service) Products(ctx context.Context, c access.Caller, q Query) (report ProductsReport, err error) {
	products, spend := sumsByLabel[Product]{}, sumsByLabel[Spend]{}
	report.Scope, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		err := r.books(ctx, func(cinema *catalog.Cinema, _ DayNumber, b *reportstore.Book) error {
			for _, m := range b.Memos {
				if m.Kind == money.Products {
					labels := Product{Place: placeOf(cinema), Name: m.Name, Currency: m.Currency}
					products.add(labels, Product{Quantity: m.Quantity, Gross: m.Amount, Tax: m.Tax})
					spend.add(Spend{Place: labels.Place, Currency: m.Currency}, Spend{Products: m.Amount})
				}
			}
			return checkRows(len(products))
		})
		if err != nil {
			return err
		}
		return r.audiences(ctx, func(cinema *catalog.Cinema, a reportstore.Audience) {
			spend.add(Spend{Place: placeOf(cinema), Currency: cinema.Currency}, Spend{Heads: a.Sold + a.Complimentary, Tickets: a.Gross})
		})
	})
	report.Items = slices.DeleteFunc(products.rows(), func(p Product) bool { return p.Quantity == 0 && p.Gross == 0 })
	report.Cinemas = spend.rows()
	report.Totals = Sum(report.Cinemas, func(s Spend) Spend { return Spend{Currency: s.Currency} })
	return report, err
}

// audiences calls each with that of every cinema's shows in the scope.
func (r snapshot) audiences(ctx context.Context, each func(*catalog.Cinema, reportstore.Audience)) error {
	read := func(cinema *catalog.Cinema) (reportstore.Audience, error) {
		from, until := r.timeRange(cinema)
		return r.Audience(ctx, cinema.ID, from, until)
	}
	return sqldb.InOrder(ctx, r, r.Cinemas, r.cinemasAtOnce(), read, func(cinema *catalog.Cinema, a reportstore.Audience) error {
		each(cinema, a)
		return nil
	})
}

// Export implements [Report]. A cinema's amounts for each head add up to its spend on products, but for rounding.
func (r ProductsReport) Export(w io.Writer, format sheet.Format) error {
	heads := map[catalog.ID]Spend{}
	for _, s := range r.Cinemas {
		heads[s.CinemaID] = heads[s.CinemaID].plus(s)
	}
	header := []string{"From", "To", "Product", "Quantity", "Currency", "Net", "Tax", "Gross", "Gross for each head"}
	return export(w, format, r.Items, header, func(p Product) []sheet.Cell {
		labels := []sheet.Cell{sheet.Date(r.From.Date()), sheet.Date(r.To.Date()), sheet.Text(p.Name), sheet.Number(p.Quantity), sheet.Text(p.Currency)}
		return append(labels, amounts(p.Currency, p.Net, p.Tax, p.Gross, heads[p.CinemaID].perHead(p.Gross))...)
	})
}
