package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/cinema/movein"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/store/jobstore"
)

// What the first cinema has for each day of a chain, beside its bookings.
const customersPerDay, cardsPerDay, barSalesPerDay = 80, 20, 12

const (
	partner = "ticket hut"

	// chainExtras end the venue file.
	chainExtras = `
[[coupon]]
code = "` + coupon + `"
percent = 10

[[coupon]]
code = "LEAFLET"
percent = 20
codes = 1000

[[price_list]]
name = "Morning"
prices = { regular = "120" }

[[season]]
name = "Classics"

[[season]]
name = "Monsoon nights"

[[movie]]
title = "Next Summer"
coming_soon = "2099-06-01"
`
)

// writeFilms gives each film rental terms, and a title in another language.
func writeFilms(venue *bytes.Buffer, first, last int) {
	var titles []string
	for film := first; film <= last; film++ {
		fmt.Fprintf(venue, "\n[[movie]]\ntitle = \"Feature %d\"\ndistributor = \"Studio %d\"\nrental = { percent = [50, 40, 30] }\n", film, film%5)
		titles = append(titles, fmt.Sprintf(`"Feature %d" = "Spielfilm %[1]d"`, film))
	}
	fmt.Fprintf(venue, "\n[translations]\nde = { %s }\n", strings.Join(titles, ", "))
}

// customersFile is an earlier system's list, in which every tenth is a member.
func (c *chain) customersFile(domain string) string {
	var file strings.Builder
	file.WriteString("name,email,points,newsletter,membership,valid until\n")
	for i := range c.days * customersPerDay {
		membership := ","
		if i%10 == 0 {
			membership = "Friend," + c.date(i%300)
		}
		fmt.Fprintf(&file, "Customer %d,customer%[1]d@%s,%d,%s,%s\n", i, domain, i%500, []string{"yes", "no"}[i%2], membership)
	}
	return file.String()
}

// A pastClock is the present, less some days.
type pastClock struct{ daysBack atomic.Int64 }

func (c *pastClock) now() time.Time { return time.Now().AddDate(0, 0, -int(c.daysBack.Load())) }

// runFirstCinema gives it customers, members and gift cards, and then each day's sales at the bar and each week's returns.
func (c *chain) runFirstCinema(ctx context.Context, a *app.App, model catalog.ID) error {
	show, err := a.Programme.Show(ctx, model)
	if err != nil {
		return err
	}
	cinema, owner := show.Cinema, access.Program()
	defer c.clock.daysBack.Store(0)
	c.clock.daysBack.Store(int64(c.soldDays - soldAhead))
	records, err := importer.ReadMoveIn(importer.Options{Cinema: cinema},
		importer.File{Name: "customers.csv", Data: []byte(c.customersFile("example.com"))})
	if err != nil {
		return err
	}
	var cards []booking.CardOpening
	for i := range c.days * cardsPerDay {
		cards = append(cards, booking.CardOpening{Code: fmt.Sprintf("OLDCARD%09d", i), Balance: 500_00})
	}
	_, noCustomers := a.MoveIn.Import(ctx, owner, cinema, records, movein.Options{})
	_, noCards := a.GiftCards.Import(ctx, owner, cinema, cards, false)
	err = errors.Join(noCustomers, noCards, a.Returns.SetFrequency(ctx, owner, cinema.ID, catalog.ReturnsWeekly))
	makeReturns := jobstore.Job{JobKey: jobstore.JobKey{Subject: cinema.ID.String()}}
	for back := c.soldDays - soldAhead; back >= 0 && err == nil; back-- {
		c.clock.daysBack.Store(int64(back))
		_, err = a.Returns.Worker().Handle(ctx, makeReturns)
		err = errors.Join(err, sellAtBar(ctx, a, cinema, back*barSalesPerDay))
	}
	return errors.Join(err, a.Documents.Number(ctx))
}

// sellAtBar makes a day's orders without seats, to customers from a number on. Most are for snacks.
func sellAtBar(ctx context.Context, a *app.App, cinema *catalog.Cinema, firstCustomer int) error {
	var group errgroup.Group
	for i := range barSalesPerDay {
		r, price := booking.OrderRequest{AddOns: map[string]int64{"Popcorn": 1}}, cinema.AddOns[0].Price
		switch i {
		case 0:
			r, price = booking.OrderRequest{GiftCards: cinema.GiftCards}, cinema.GiftCards[0]
		case 1:
			r, price = booking.OrderRequest{Memberships: []string{"Friend"}}, cinema.Memberships[0].Price
		}
		cashier := access.Program().AtCounter(catalog.ProgramStaff).For(booking.Member(fmt.Sprintf("customer%d@example.com", firstCustomer+i)))
		group.Go(func() error {
			_, err := a.Sales.Sell(ctx, cashier, cinema.ID, &r, sales.Tendered{Method: booking.Card, Amount: price, Balance: price})
			return err
		})
	}
	return group.Wait()
}

// nameRecords gives the pages a customer, a member, a gift card and a return of the first cinema.
func (c *chain) nameRecords(ctx context.Context) error {
	var customer, made catalog.ID
	var term, card string
	err := queryRow(ctx, c.db, []any{&customer, &term, &card, &made}, `SELECT (SELECT id FROM customers WHERE name = 'Customer 1'),
		(SELECT min(id) FROM memberships), (SELECT min(key) FROM gift_cards), (SELECT coalesce(max(id), 0) FROM distributor_returns)`)
	c.values["customer"], c.values["term"], c.values["return"] = customer.String(), term, made.String()
	c.values["card"] = card[strings.IndexByte(card, '/')+1:]
	return err
}
