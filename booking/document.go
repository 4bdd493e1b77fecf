package booking

import (
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// Business is a party to an invoice.
type Business struct {
	Name    string `json:"name,omitempty"`
	Address string `json:"address,omitempty"`
	TaxID   string `json:"tax_id,omitempty" doc:"Such as a GSTIN or a VAT number"`
}

// Clone returns a copy, or nil for nil.
func (b *Business) Clone() *Business {
	if b == nil {
		return nil
	}
	return new(*b)
}

// DocumentKind tells an invoice from a credit note.
type DocumentKind string

// The kinds of document.
const (
	InvoiceDocument DocumentKind = "invoice"
	CreditNote      DocumentKind = "credit-note"
)

// The reasons that only a document has.
const (
	// Disputed is money that the buyer's bank has taken back, or has given back to the cinema.
	Disputed Reason = "disputed"
	// RefundReversed is a refund that was paid, and has come back.
	RefundReversed Reason = "refund-reversed"
)

// Document is an invoice or a credit note, and never changes. The amounts of both kinds are positive.
type Document struct {
	Number     string       `json:"number" doc:"The series, a hyphen and the serial. At most 16 characters"`
	Series     string       `json:"series"`
	Serial     int64        `json:"serial" doc:"From 1 in each series"`
	Kind       DocumentKind `json:"kind" enum:"invoice,credit-note"`
	Corrects   string       `json:"corrects,omitempty" doc:"The invoice that a credit note lowers, or that an invoice raises again"`
	CorrectsAt time.Time    `json:"corrects_at,omitzero" doc:"When that was issued"`
	Reason     Reason       `json:"reason,omitempty" doc:"Why it is corrected"`
	IssuedAt   time.Time    `json:"issued_at"`
	Order      ID           `json:"order"`
	Cinema     catalog.ID   `json:"cinema"`

	Seller Business  `json:"seller"`
	Venue  string    `json:"venue" doc:"The cinema's name"`
	Buyer  *Business `json:"buyer,omitempty" doc:"Only a business is named"`

	Lines    []DocumentLine `json:"lines"`
	Total    int64          `json:"total" doc:"With tax"`
	Taxes    []TaxPart      `json:"taxes" doc:"By name and rate"`
	Currency string         `json:"currency"`
	Locale   string         `json:"locale" doc:"How the cinema wrote amounts"`
	Language string         `json:"language,omitempty" doc:"The buyer's when it was issued. Default: that of the locale"`
}

// Sign is what the document's amounts count for in a sum: 1, or for a credit note -1.
func (d *Document) Sign() int64 {
	if d.Kind == CreditNote {
		return -1
	}
	return 1
}

// Tax is all the tax in the total.
func (d *Document) Tax() int64 { return sumOfTax(d.Taxes) }

// DocumentLine is what a document charges or credits for one [Line], after its discount and points.
type DocumentLine struct {
	Kind     LineKind  `json:"kind" enum:"ticket,add-on,fee,gift-card,membership"`
	Name     string    `json:"name,omitempty"`
	Seat     string    `json:"seat,omitempty"`
	Quantity int64     `json:"quantity"`
	Booking  ID        `json:"booking,omitzero"`
	Line     int       `json:"line" doc:"Its index among the lines of the booking or, without one, of the order"`
	Movie    string    `json:"movie,omitempty"`
	Start    time.Time `json:"start,omitzero"`
	Partial  bool      `json:"partial,omitempty" doc:"It is for part of what was paid for the line"`
	TaxCode  string    `json:"tax_code,omitempty"`
	Total    int64     `json:"total" doc:"With tax. Negative for a ticket given in exchange that never had an invoice"`
	Taxes    []TaxPart `json:"taxes,omitempty"`
}

// Net is the line's total without its tax.
func (l DocumentLine) Net() int64 { return l.Total - sumOfTax(l.Taxes) }

func sumOfTax(parts []TaxPart) (tax int64) {
	for _, part := range parts {
		tax += part.Amount
	}
	return tax
}

// Series is a run of document numbers, of one seller and financial year.
type Series struct {
	Name string `json:"name" doc:"What its numbers begin with"`
	// Note is empty for a series with the usual name.
	Note string `json:"note,omitempty" doc:"Why it has letters after its year"`
	Gaps []Gap  `json:"gaps,omitempty"`
}

// Gap is the serials that a restore has skipped, since some may have been issued after its backup was taken.
type Gap struct {
	First      int64     `json:"first"`
	Last       int64     `json:"last"`
	BackedUpAt time.Time `json:"backed_up_at"`
	RestoredAt time.Time `json:"restored_at"`
}
