package rules

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
)

// Documents follow what an order's lines gain and lose, as the ledger's parts do, so the two always agree.

// soldLine is a line with its place in the order, and what it kept before some money moved.
type soldLine struct {
	*booking.Line
	// owner is nil for the order's own.
	owner *booking.Booking
	index int
	kept  int64
}

// appendSold appends the lines that were ever paid for, as they stand.
func (o *Order) appendSold(sold []soldLine) []soldLine {
	add := func(owner *booking.Booking, lines []booking.Line) {
		for i := range lines {
			if line := &lines[i]; !line.Pending {
				sold = append(sold, soldLine{line, owner, i, money.Kept(line)})
			}
		}
	}
	for _, b := range o.Bookings {
		if b.HadTickets() {
			add(b, b.Lines)
		}
	}
	add(nil, o.Lines)
	return sold
}

// HasInvoice is false only for an order's first sale, if that was free, a test, imported, or made before there were invoices.
func HasInvoice(o *booking.Order, sale int) bool {
	return sale > 0 || slices.ContainsFunc(o.Payments, func(p booking.Payment) bool { return private.Of(&p).Billed })
}

// invoice bills the lines that have just been sold, unless they are free. It deducts those that
// were given back for them and have no invoice of their own, which a credit note could name.
func (o *Order) invoice(fresh []*booking.Line, givenBack []soldLine, first bool) {
	if o.Test || money.KeptOf(fresh) == 0 {
		return
	}
	sold := o.appendSold(make([]soldLine, 0, 8)) // which stays on the stack
	draft := Draft{Order: o.ID, Buyer: o.Business, Language: o.Language}
	if first {
		private.Of(o.Purchase()).Billed = true
	} else {
		draft.Sale = slices.MaxFunc(sold, func(a, b soldLine) int { return a.Sale - b.Sale }).Sale + 1
		for _, line := range fresh {
			line.Sale = draft.Sale
		}
		sold = slices.DeleteFunc(sold, func(l soldLine) bool { return l.Sale != draft.Sale })
	}
	for i := range sold {
		sold[i].kept = 0
	}
	o.issue(draft, append(sold, givenBack...))
}

// correct issues a document against each invoice whose lines have changed since before. It returns the changed lines that have none.
func (o *Order) correct(before []soldLine, reason booking.Reason) (uninvoiced []soldLine) {
	rest := slices.DeleteFunc(before, func(l soldLine) bool { return o.Test || money.Kept(l.Line) == l.kept })
	for len(rest) > 0 {
		draft := Draft{Order: o.ID, Sale: rest[0].Sale, Reason: reason, Credit: money.Kept(rest[0].Line) < rest[0].kept}
		draft.Language = o.Language
		apart := func(l soldLine) bool { return l.Sale != draft.Sale || money.Kept(l.Line) < l.kept != draft.Credit }
		lines := slices.DeleteFunc(slices.Clone(rest), apart)
		rest = slices.DeleteFunc(rest, func(l soldLine) bool { return !apart(l) })
		if HasInvoice(o.Order, draft.Sale) {
			o.issue(draft, lines)
		} else {
			uninvoiced = append(uninvoiced, lines...)
		}
	}
	return uninvoiced
}

// issue gives a draft what some lines have gained or lost, and leaves it for the commit.
func (o *Order) issue(draft Draft, lines []soldLine) {
	draft.Lines = make([]DraftLine, len(lines))
	for i, line := range lines {
		from, to := line.kept, money.Kept(line.Line)
		if draft.Credit {
			from, to = to, from
		}
		draft.Lines[i] = DraftLine{
			Index: line.index, Kind: line.Kind, Name: line.Name, Seat: line.Seat, Quantity: line.Quantity, TaxCode: line.TaxCode,
			Partial: max(to-from, from-to) != line.Paid(), Total: to - from, Taxes: taxBetween(line.Line, from, to),
		}
		if i == 0 || line.owner != lines[i-1].owner {
			draft.Lines[i].Of = o.draftOwner(line.owner)
		}
	}
	o.home.journal.Documents = append(o.home.journal.Documents, draft)
}

func (o *Order) draftOwner(b *booking.Booking) *DraftOwner {
	if b == nil {
		return &DraftOwner{}
	}
	show := o.ShowOf(b)
	return &DraftOwner{int64(b.ID.Show), b.ID.Number, show.Movie.Title, show.Start.Unix()}
}

// taxBetween is the tax that comes with a line's going from keeping one amount to another.
func taxBetween(line *booking.Line, from, to int64) (taxes []DraftTax) {
	for _, part := range money.TaxIn(*line, to) {
		taxes = append(taxes, DraftTax(part))
	}
	if from != 0 {
		for i, part := range money.TaxIn(*line, from) {
			taxes[i].Amount -= part.Amount
		}
	}
	return taxes
}

// whyMoved is the reason on a correction for money that went out with an event, or came back.
func whyMoved(e *Event, amount int64) booking.Reason {
	switch {
	case e.Type == booking.EventPaymentDisputed:
		return booking.Disputed
	case amount > 0:
		return booking.RefundReversed
	}
	return cmp.Or(e.Reason, booking.MadeAtProvider)
}
