// Package pricing decides what tickets cost, what offers take off, and what a cancellation returns.
//
// Each is a small interface with [Standard] as its default. A policy does no I/O, is safe for
// concurrent use, and may be asked the same question twice. Amounts are minor units, tax included.
package pricing

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// Standard applies the terms in the catalog. It implements [Prices], [Discounts] and [Refunds].
type Standard struct{}

// Prices prices tickets.
type Prices interface {
	Price(Ticket) int64
}

// Ticket is one admission that needs a price.
type Ticket struct {
	Show *catalog.Show
	Seat *catalog.Seat
	Type catalog.TicketType
	// Taken is how many of the show's seats are held or booked.
	Taken int
}

// Price adds up the surcharges that apply, demand among them, and puts them on the price of
// the seat's class. The ticket type's percentage then applies to that rounded price.
func (Standard) Price(t Ticket) int64 {
	surcharge := demand(t.Show.Cinema.Demand, t.Taken, len(t.Show.Plan.Seats()))
	price, special := t.Show.Prices[t.Seat.Class]
	if !special {
		price = t.Show.Cinema.Prices[t.Seat.Class]
		surcharge += surcharges(t.Show.Cinema.Surcharges, t.Show.Start)
	}
	price = max(0, t.Show.Cinema.Share(100+surcharge, price))
	return max(0, t.Show.Cinema.Share(100+t.Type.Percent, price))
}

func surcharges(all []catalog.Surcharge, start time.Time) (sum catalog.Percent) {
	if len(all) == 0 {
		return 0
	}
	hour, minute, _ := start.Clock()
	clock := time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute
	for _, s := range all {
		day, inHours := start.Weekday(), s.From <= clock && (clock < s.Until || s.Until <= s.From)
		if s.Until <= s.From && clock < s.Until {
			day, inHours = (day+6)%7, true // the small hours belong to the night before
		}
		if inHours && (len(s.Days) == 0 || slices.Contains(s.Days, day)) {
			sum += s.Percent
		}
	}
	return sum
}

// demand moves in whole percents, so that prices do not change with every seat sold.
func demand(d catalog.Demand, taken, seats int) catalog.Percent {
	full := catalog.Percent(100*taken) / catalog.Percent(seats)
	if full <= d.From {
		return 0
	}
	return catalog.Percent(int(d.Cap * (full - d.From) / (100 - d.From)))
}
