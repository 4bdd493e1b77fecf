package demo

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
)

// daysOfTrade is how many days have sales, ending with today.
const daysOfTrade = 4

// SampleCard is a gift card to try.
type SampleCard struct{ Code, Worth, Cinema string }

// trade makes the sales of each day in turn, so that the reports have something to show.
func (d *Demo) trade(ctx context.Context, changes catalog.Changes, shows []catalog.ID) error {
	now := d.Now()
	defer d.daysBack.Store(0)
	var counters []*counter
	for _, venue := range changes.Venues {
		counters = append(counters, &counter{
			Demo: d, shows: quietShows(changes.Screenings, shows, venue.Name), sellsCards: len(venue.GiftCards) > 1,
		})
	}
	for day := range daysOfTrade {
		d.daysBack.Store(int64(daysOfTrade - 1 - day))
		if err := sellSome(ctx, d.App, shows, day, now); err != nil {
			return err
		}
		for i, c := range counters {
			if err := errors.Join(c.workDay(ctx, day), d.sellThroughPartners(ctx, changes.Venues[i], c.shows[1])); err != nil {
				return err
			}
		}
	}
	return d.sellMemberships(ctx)
}

// quietShows picks a cinema's last two daytime shows among those that get their audience on the first day. Both have seats left.
func quietShows(screenings []catalog.Screening, shows []catalog.ID, cinema string) (quiet []catalog.ID) {
	for i := 0; i < len(shows); i += daysOfTrade {
		if s := screenings[i]; s.Cinema == cinema && s.Start[len(time.DateOnly)+1:] < "17" {
			quiet = append(quiet, shows[i])
		}
	}
	return quiet[len(quiet)-2:]
}

// counter is the cashier at one cinema.
type counter struct {
	*Demo
	shows  []catalog.ID
	cinema *catalog.Cinema
	// sellsCards is set if the cinema has the gift cards that a full day needs.
	sellsCards bool
	// invoice is the first day's, which is paid on the next.
	invoice booking.EntryID
}

func (c *counter) workDay(ctx context.Context, day int) error {
	if !c.sellsCards {
		return c.sellAtTheDoor(ctx)
	}
	basket, err := c.sellBasket(ctx)
	if err != nil {
		return err
	}
	tenders := slices.DeleteFunc(slices.Clone(c.cinema.Tenders), func(tender string) bool { return tender == booking.Invoice })
	for i, product := range c.cinema.AddOns {
		round := booking.OrderRequest{AddOns: map[string]int64{product.Name: int64(1 + (i+day)%3)}}
		if _, err := c.sell(ctx, round, tenders[(i+day)%len(tenders)]); err != nil {
			return err
		}
	}
	switch day {
	case 0:
		c.invoice, err = c.sellOnInvoice(ctx, "Film club")
	case 1:
		_, err = c.Sales.CorrectTender(ctx, c.cashier, c.invoice, booking.Card)
	case 2:
		_, err = c.sellOnInvoice(ctx, "Year 6 school trip")
	default:
		_, err = c.Sales.Exchange(ctx, c.cashier, basket.ID, booking.Swap{Show: c.shows[1], Method: booking.Cash})
		err = errors.Join(err, c.sellSampleCard(ctx))
	}
	return err
}

// sellAtTheDoor sells a ticket for each show, one for cash and one by card.
func (c *counter) sellAtTheDoor(ctx context.Context) error {
	for i, tender := range []string{booking.Cash, booking.Card} {
		b, err := c.Sales.Hold(ctx, c.cashier, c.shows[i], &booking.Request{Count: 1})
		if err != nil {
			return err
		}
		o, err := c.Sales.Order(ctx, c.cashier, access.OrderOf(b.ID))
		if err != nil {
			return err
		}
		if _, err := c.settle(ctx, o, tender); err != nil {
			return err
		}
	}
	return nil
}

// sellBasket sells two shows and a snack, for a gift card that is bought first and the rest split between two tenders.
func (c *counter) sellBasket(ctx context.Context) (*sales.Order, error) {
	r := booking.OrderRequest{Name: new("Double bill")}
	for _, show := range c.shows {
		b, err := c.Sales.Hold(ctx, c.cashier, show, &booking.Request{Count: 2})
		if err != nil {
			return nil, err
		}
		r.Bookings = append(r.Bookings, b.ID)
	}
	first, err := c.Sales.Order(ctx, c.cashier, access.OrderOf(r.Bookings[0]))
	if err != nil {
		return nil, err
	}
	c.cinema = first.Venue
	r.AddOns = map[string]int64{c.cinema.AddOns[0].Name: 2}
	gift, err := c.sell(ctx, booking.OrderRequest{GiftCards: c.cinema.GiftCards[:1]}, booking.Card)
	if err != nil {
		return nil, err
	}
	o, err := c.Sales.Place(ctx, c.cashier, c.cinema.ID, &r)
	if err != nil {
		return nil, err
	}
	started, err := c.Payments.Start(ctx, c.cashier, access.Order(o.ID), booking.Checkout{GiftCard: gift.GiftCards[0].Code})
	if err != nil {
		return nil, err
	}
	due := started.Order.BalanceDue
	half := sales.Tendered{Method: booking.Cash, Amount: c.cinema.Round(due / 2), Balance: due}
	o, err = c.Sales.Take(ctx, c.cashier, access.Order(o.ID), half)
	if err != nil {
		return nil, err
	}
	return c.settle(ctx, o, booking.Card)
}

func (c *counter) sellOnInvoice(ctx context.Context, name string) (booking.EntryID, error) {
	r := booking.OrderRequest{Name: &name, Business: &booking.Business{Name: name}, AddOns: map[string]int64{c.cinema.AddOns[0].Name: 4}}
	for range 2 {
		b, err := c.Sales.Hold(ctx, c.cashier, c.shows[0], &booking.Request{Count: 2})
		if err != nil {
			return booking.EntryID{}, err
		}
		r.Bookings = append(r.Bookings, b.ID)
	}
	o, err := c.sell(ctx, r, booking.Invoice)
	if err != nil {
		return booking.EntryID{}, err
	}
	return o.Payments[0].ID, nil
}

func (c *counter) sellSampleCard(ctx context.Context) error {
	amount := c.cinema.GiftCards[1]
	o, err := c.sell(ctx, booking.OrderRequest{GiftCards: []int64{amount}}, booking.Cash)
	if err == nil {
		c.Cards = append(c.Cards, SampleCard{o.GiftCards[0].Code, c.cinema.FormatMoney(amount), c.cinema.Name})
	}
	return err
}

func (c *counter) sell(ctx context.Context, r booking.OrderRequest, tender string) (*sales.Order, error) {
	o, err := c.Sales.Place(ctx, c.cashier, c.cinema.ID, &r)
	if err != nil {
		return nil, err
	}
	return c.settle(ctx, o, tender)
}

func (c *counter) settle(ctx context.Context, o *sales.Order, tender string) (*sales.Order, error) {
	return c.Sales.Take(ctx, c.cashier, access.Order(o.ID), sales.Tendered{Method: tender, Amount: o.BalanceDue, Balance: o.BalanceDue})
}
