package reports

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/store/reportstore"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// DayReport closes one business day.
type DayReport struct {
	Scope
	Items []DaySheet `json:"items" doc:"One for each cinema"`
}

// DaySheet is a cinema's day.
type DaySheet struct {
	Place
	Currency string `json:"currency" doc:"The cinema's, which its drawers are in"`

	Takings  []Takings   `json:"takings" doc:"As in the takings report"`
	Tax      []Tax       `json:"tax" doc:"As in the tax report"`
	TaxParts []TaxByPart `json:"tax_parts" doc:"Empty unless some part has a name"`
	Voids    []Void      `json:"voids"`
	Drawers  []Drawer    `json:"drawers"`

	Sold          int64 `json:"sold" doc:"Valid tickets for the day's shows, but for complimentary ones"`
	Complimentary int64 `json:"complimentary"`
	Admitted      int64 `json:"admitted"`
}

// Void is what had been paid for, and was cancelled on the day for one reason. An exchange is none.
type Void struct {
	Place
	Reason   booking.Reason `json:"reason"`
	Currency string         `json:"currency"`
	Tickets  int64          `json:"tickets"`
	Amount   int64          `json:"amount" doc:"What the tickets and other lines had cost, however much of it goes back"`
}

func (v Void) plus(f Void) Void {
	v.Tickets, v.Amount = v.Tickets+f.Tickets, v.Amount+f.Amount
	return v
}

func (v Void) compare(o Void) int {
	return cmp.Or(v.order(o.Place), cmp.Compare(v.Currency, o.Currency), cmp.Compare(v.Reason, o.Reason))
}

// Drawer is the cash that one member of staff handled.
type Drawer struct {
	Staff   string `json:"staff" doc:"Empty for money that did not go through the office"`
	Taken   int64  `json:"taken"`
	PaidOut int64  `json:"paid_out"`
	// Count is nil until the drawer has been counted.
	Count *DrawerCount `json:"count,omitempty"`
}

// DrawerCount is what was found in a drawer.
type DrawerCount struct {
	Float   int64 `json:"float"`
	Counted int64 `json:"counted"`
	Over    int64 `json:"over" doc:"Negative if the drawer was short"`
	Stale   bool  `json:"stale,omitempty" doc:"Cash has moved since"`
}

// Day is for one business day, by default today at the first cinema.
func (s *Service) Day(ctx context.Context, c access.Caller, q Query) (report DayReport, err error) {
	q, err = s.oneDay(ctx, c, q)
	if err != nil {
		return report, err
	}
	var staff map[catalog.ID]string
	report.Scope, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) (err error) {
		staff, err = r.StaffNames(ctx)
		if err == nil {
			report.Items, err = r.daySheets(ctx)
		}
		return err
	})
	if err != nil {
		return report, err
	}
	const cinemasAtOnce = 100 // each has a day's entries in memory
	sheets := report.Items
	for some := range slices.Chunk(report.Cinemas, cinemasAtOnce) {
		drawers, err := s.till.CashUps(ctx, some, report.From.Date())
		if err != nil {
			return report, err
		}
		for i, cinema := range some {
			sheets[i].Drawers = drawersOf(drawers[cinema.ID], staff)
		}
		sheets = sheets[len(some):]
	}
	return report, nil
}

func (s *Service) oneDay(ctx context.Context, c access.Caller, q Query) (Query, error) {
	scope, err := s.Scope(ctx, c, q)
	switch {
	case err != nil:
	case q.From == 0 && q.To == 0 && q.Week == 0:
		q.From = dayAt(scope.Cinemas[0], s.now())
	case scope.From != scope.To:
		err = fault.New(fault.Invalid, "the day's sheet is for one day: give only from")
	}
	return q, err
}

// daySheets are in the order of the cinemas, and have no drawers.
func (r snapshot) daySheets(ctx context.Context) (sheets []DaySheet, err error) {
	takings, taxes, voids := takingsSums{}, taxSums{}, sumsByLabel[Void]{}
	err = r.books(ctx, func(cinema *catalog.Cinema, day DayNumber, b *reportstore.Book) error {
		for _, m := range b.Movements {
			takings.add(cinema, day, &m)
			taxes.add(cinema, &m)
		}
		for _, m := range b.Memos {
			if m.Kind == money.Voids {
				labels := Void{Place: placeOf(cinema), Reason: booking.Reason(m.Name), Currency: m.Currency}
				voids.add(labels, Void{Tickets: m.Quantity, Amount: m.Amount})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	taken, tax, voided := takings.report(r.Scope).Items, taxes.report(r.Scope), voids.rows()
	err = r.audiences(ctx, func(cinema *catalog.Cinema, a reportstore.Audience) {
		place := placeOf(cinema)
		sheets = append(sheets, DaySheet{
			Place: place, Currency: cinema.Currency,
			Takings: at(place, taken), Tax: at(place, tax.Items), TaxParts: at(place, tax.Parts), Voids: at(place, voided),
			Sold: a.Sold, Complimentary: a.Complimentary, Admitted: a.Admitted,
		})
	})
	return sheets, err
}

// at returns the rows of one cinema. It is never nil.
func at[R interface{ place() Place }](place Place, rows []R) []R {
	return slices.DeleteFunc(append([]R{}, rows...), func(row R) bool { return row.place() != place })
}

// drawersOf leaves out those that have had no cash and no count.
func drawersOf(all []*till.Drawer, staff map[catalog.ID]string) []Drawer {
	drawers := []Drawer{}
	for _, d := range all {
		drawer := Drawer{Staff: staff[d.Staff], Taken: d.Cash().Taken, PaidOut: d.Cash().PaidOut}
		if d.Count != nil {
			drawer.Count = &DrawerCount{d.Count.Float, d.Count.Counted, d.Over(), d.Moved()}
		}
		if drawer != (Drawer{Staff: drawer.Staff}) {
			drawers = append(drawers, drawer)
		}
	}
	return drawers
}

// sheetLine is one figure of a day's sheet.
type sheetLine struct {
	Place
	section, item string
	count         sheet.Cell
	currency      string
	amount        int64
}

func (d DaySheet) lines() (lines []sheetLine) {
	var none sheet.Cell
	add := func(section, item string, count sheet.Cell, currency string, amount int64) {
		lines = append(lines, sheetLine{d.Place, section, item, count, currency, amount})
	}
	for _, t := range d.Takings {
		if t.IsMoney() {
			add("Takings", t.Method, sheet.Number(t.Payments), t.Currency, t.Total)
		} else {
			add("Paid without money", t.Method, none, t.Currency, t.GiftCardsSpent+t.Invoiced)
		}
	}
	for _, t := range d.Tax {
		item := string(t.ExactKind()) + " " + cmp.Or(percent(t.Rate), "0%")
		add("Net", item, none, t.Currency, t.Net)
		add("Tax", item, none, t.Currency, t.Tax)
	}
	for _, t := range d.TaxParts {
		add("Tax by part", booking.TaxPart{Name: t.Name, Rate: t.Rate}.Label(), none, t.Currency, t.Tax)
	}
	for _, v := range d.Voids {
		add("Voids", string(v.Reason), sheet.Number(v.Tickets), v.Currency, v.Amount)
	}
	add("Tickets", "sold", sheet.Number(d.Sold), "", 0)
	add("Tickets", "complimentary", sheet.Number(d.Complimentary), "", 0)
	add("Tickets", "admitted", sheet.Number(d.Admitted), "", 0)
	for _, drawer := range d.Drawers {
		add("Cash in drawer", drawer.Staff, none, d.Currency, drawer.Taken-drawer.PaidOut)
		if drawer.Count != nil {
			add("Drawer over", drawer.Staff, none, d.Currency, drawer.Count.Over)
		}
	}
	return lines
}

// Export implements [Report], with a row for each figure.
func (r DayReport) Export(w io.Writer, format sheet.Format) error {
	var lines []sheetLine
	for _, d := range r.Items {
		lines = append(lines, d.lines()...)
	}
	return export(w, format, lines, []string{"Day", "Section", "Item", "Count", "Currency", "Amount"}, func(l sheetLine) []sheet.Cell {
		var amount sheet.Cell
		if l.currency != "" {
			amount = sheet.Amount(l.amount, l.currency)
		}
		return []sheet.Cell{sheet.Date(r.From.Date()), sheet.Text(l.section), sheet.Text(l.item), l.count, sheet.Text(l.currency), amount}
	})
}
