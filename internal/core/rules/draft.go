package rules

import (
	"cmp"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

// Draft is a document without its number, which it gets after the commit. Its seller and its time are its stream's.
// The JSON is what is stored for good, once for each sale, and so has short keys.
type Draft struct {
	Order booking.ID `json:"-"`
	// Sale is that of its lines. The draft is that sale's invoice or, with a Reason, corrects it.
	Sale     int               `json:"sale,omitempty"`
	Reason   booking.Reason    `json:"why,omitempty"`
	Credit   bool              `json:"credit,omitempty"`
	Buyer    *booking.Business `json:"to,omitempty"`
	Language string            `json:"g,omitempty"`
	Lines    []DraftLine       `json:"l"`
}

// DraftLine is a [booking.DocumentLine]. Of each run of lines with one owner, only the first has that.
type DraftLine struct {
	Of       *DraftOwner      `json:"of,omitempty"`
	Index    int              `json:"x,omitempty"`
	Kind     booking.LineKind `json:"k"`
	Name     string           `json:"n,omitempty"`
	Seat     string           `json:"s,omitempty"`
	Quantity int64            `json:"q,omitempty"`
	Partial  bool             `json:"p,omitempty"`
	TaxCode  string           `json:"c,omitempty"`
	Total    int64            `json:"a"`
	Taxes    []DraftTax       `json:"t,omitempty"`
}

// DraftOwner is a booking with its show, and is empty for the order itself.
type DraftOwner struct {
	Show   int64  `json:"s,omitempty"`
	Number int64  `json:"n,omitempty"`
	Movie  string `json:"m,omitempty"`
	// Start is in Unix seconds.
	Start int64 `json:"t,omitempty"`
}

// DraftTax is a [booking.TaxPart].
type DraftTax struct {
	Name   string          `json:"n,omitempty"`
	Rate   catalog.Percent `json:"r"`
	Amount int64           `json:"a"`
}

// Totals is what the draft adds to the books, and is negative for a credit note.
func (d *Draft) Totals() (total, tax int64) {
	for i := range d.Lines {
		total += d.Lines[i].Total
		for _, part := range d.Lines[i].Taxes {
			tax += part.Amount
		}
	}
	if d.Credit {
		return -total, -tax
	}
	return total, tax
}

// DocumentLines undoes what makes the lines small.
func (d *Draft) DocumentLines(zone *time.Location) []booking.DocumentLine {
	lines := make([]booking.DocumentLine, len(d.Lines))
	var of DraftOwner
	for i, l := range d.Lines {
		of = *cmp.Or(l.Of, &of)
		lines[i] = booking.DocumentLine{
			Kind: l.Kind, Name: l.Name, Seat: l.Seat, Quantity: max(l.Quantity, 1), Line: l.Index, Partial: l.Partial,
			Booking: booking.ID{Show: catalog.ID(of.Show), Number: of.Number}, Movie: of.Movie, TaxCode: l.TaxCode, Total: l.Total,
		}
		if of.Start != 0 {
			lines[i].Start = time.Unix(of.Start, 0).In(zone)
		}
		for _, part := range l.Taxes {
			lines[i].Taxes = append(lines[i].Taxes, booking.TaxPart(part))
		}
	}
	return lines
}
