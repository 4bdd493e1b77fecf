package upgrade

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// chain is the order that some bookings become. It has only their real payments and refunds.
type chain struct {
	booking.Order
	// stored are its bookings as they were read.
	stored []*storedBooking
	// formerIDs has that of each payment.
	formerIDs []booking.EntryID
	ledger    []entry
}

// exchange is what one booking gave to another.
type exchange struct {
	from, to booking.ID
	credit   int64
	carried  funds
}

// funds are the real payments that an amount of money came from, earliest first.
type funds []money.Source

// take uses up an amount. The last source gives whatever the others lack, as more can go back than was paid.
func (f *funds) take(amount int64) (taken funds) {
	for amount > 0 {
		source := &(*f)[0]
		part := money.Source{Payment: source.Payment, Amount: amount}
		if len(*f) > 1 && source.Amount <= amount {
			part.Amount, *f = source.Amount, (*f)[1:]
		}
		source.Amount -= part.Amount
		amount -= part.Amount
		taken = append(taken, part)
	}
	return taken
}

// add takes in a booking that an exchange has made, or the first, and returns the exchanges that were made from it.
func (c *chain) add(b *storedBooking, made exchange) (exchanges []exchange) {
	b.Replaces, b.Credit = made.from, made.credit
	c.stored, c.Bookings = append(c.stored, b), append(c.Bookings, &b.Booking)
	fundsOf := map[booking.EntryID]*funds{}
	for _, p := range b.Payments {
		fundsOf[p.ID] = &made.carried
		if p.Provider != booking.Exchange {
			fundsOf[p.ID] = &funds{{Payment: c.addPayment(p), Amount: p.Amount}}
		}
	}

	entries := slices.Clone(b.ledger)
	var exchangedAt time.Time
	for _, r := range b.Refunds {
		sources := fundsOf[r.Payment].take(r.Amount)
		switch {
		case r.Reason == booking.Exchanged:
			b.ExchangedFor, _ = booking.ParseID(r.Reference) // reading the booking fails if it is none
			if len(exchanges) == 0 || exchanges[len(exchanges)-1].to != b.ExchangedFor {
				exchanges = append(exchanges, exchange{from: b.ID, to: b.ExchangedFor})
			}
			last := &exchanges[len(exchanges)-1]
			last.credit, last.carried, exchangedAt = last.credit+r.Amount, append(last.carried, sources...), r.CreatedAt
			continue
		case r.Reason == booking.CheaperSeats && r.CreatedAt.Equal(exchangedAt):
			exchanges[len(exchanges)-1].credit += r.Amount
		case r.Reason != booking.CheaperSeats && r.Reason != booking.MadeAtProvider && b.Payment(r.Payment).Bought():
			b.ExchangedFor = booking.ID{} // other tickets were left, and have been cancelled since
		}
		entries = c.addRefund(r, sources, entries)
	}
	if b.Status != booking.Cancelled {
		b.ExchangedFor = booking.ID{}
	}

	for _, e := range entries {
		e.payment = (*fundsOf[e.payment])[0].Payment
		if e.kind == booking.EventCarried {
			e.payment, e.amount = c.Purchase().ID, 0
		}
		c.ledger = append(c.ledger, e)
	}
	return exchanges
}

func (c *chain) addPayment(p booking.Payment) booking.EntryID {
	c.formerIDs = append(c.formerIDs, p.ID)
	p.ID.Booking = c.ID
	for c.Payment(p.ID) != nil {
		p.ID.Number++
	}
	c.Payments = append(c.Payments, p)
	return p.ID
}

// addRefund adds a refund for each source. If it was paid, it does so with its entry in the ledger too, and returns the other entries.
func (c *chain) addRefund(r booking.Refund, sources funds, entries []entry) []entry {
	paid := slices.IndexFunc(entries, func(e entry) bool {
		return e.kind == booking.EventRefundPaid && e.payment == r.Payment && e.amount == -r.Amount && e.at.Equal(r.PaidAt)
	})
	for _, source := range sources {
		r.Payment, r.Amount = source.Payment, source.Amount
		c.Refunds = append(c.Refunds, r)
		if paid >= 0 {
			e := &entries[paid]
			e.payment, e.amount = source.Payment, -source.Amount
			c.ledger = append(c.ledger, *e)
			e.event, e.parts = 0, nil
		}
	}
	if paid < 0 {
		return entries
	}
	return slices.Delete(entries, paid, paid+1)
}

// limitRefunds keeps carried money that has gone back at the provider from going back again by hand.
// Schema 1 left such refunds due, and withheld them whenever they were read.
func (c *chain) limitRefunds() {
	first := c.stored[0]
	for p := range c.Purchases {
		if !p.AtProvider() {
			continue
		}
		c.moveRefunds(p, -first.Refundable(p), booking.RefundVoid)
		toWithhold := p.Disputed - max(0, c.Refundable(p))
		for _, r := range c.Refunds {
			if r.Payment == p.ID && r.Status == booking.RefundWithheld {
				toWithhold -= r.Amount
			}
		}
		c.moveRefunds(p, toWithhold, booking.RefundWithheld)
	}
}

// moveRefunds gives a status to an amount of what is due from p for the later bookings. What stays due keeps its number.
func (c *chain) moveRefunds(p *booking.Payment, amount int64, to booking.RefundStatus) {
	for i, r := range c.Refunds {
		if amount <= 0 || r.Payment != p.ID || r.Booking == c.ID || r.Status != booking.RefundDue {
			continue
		}
		if amount >= r.Amount {
			c.Refunds[i].Status = to
		} else {
			c.Refunds[i].Amount -= amount
			r.Amount, r.Status = amount, to
			c.Refunds = append(c.Refunds, r)
		}
		amount -= r.Amount
	}
}

// renumberRefunds parts those that share a number: the pieces of one, or two that fell due in one instant.
// The earliest booking's keeps it, since a provider may know that refund by its id.
func (c *chain) renumberRefunds() {
	owner := map[int64]int{}
	for i, r := range slices.Backward(c.Refunds) {
		owner[r.ID.Number] = i + 1
	}
	for i := range c.Refunds {
		id := &c.Refunds[i].ID
		for owner[id.Number] != 0 && owner[id.Number] != i+1 {
			id.Number++
		}
		owner[id.Number] = i + 1
	}
}

// gatherParts puts all that the lines gained and lost under the first purchase, on the same days. If that turns out to be
// a test payment, the tickets then leave the reports whole, while a difference that was taken at the till stays in the takings.
func (c *chain) gatherParts() {
	first := c.Purchase()
	for i, e := range c.ledger {
		if first.AtProvider() && e.payment != first.ID && len(e.parts) > 0 {
			c.ledger[i].parts = nil
			c.addParts(e.parts, e.day, e.at)
		}
	}
}

// rebalance takes from the lines what has gone back at the provider since it was carried over. Schema 1 left that
// in the tax of the new tickets. It leaves it today, so that no day which has ended changes.
func (c *chain) rebalance(cinema *catalog.Cinema, now time.Time) {
	if parts := money.Rebalance(&c.Order); parts != nil {
		c.addParts(parts, sqldb.DayNumber(cinema.BusinessDay(now)), now)
	}
}

// addParts adds an entry in which no money moves. It is a correction, since reports take what was carried to add up to nothing.
func (c *chain) addParts(parts []money.Part, day int64, at time.Time) {
	c.ledger = append(c.ledger, entry{
		kind: booking.EventPaymentCorrected, payment: c.Purchase().ID, currency: c.Currency,
		day: day, at: at, method: booking.Exchange, parts: parts,
	})
}
