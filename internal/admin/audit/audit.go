// Package audit checks the stored seats, orders, money, gift cards and passes against Usher's promises.
// It compares rows that are written separately, and does not ask the rules that wrote them.
package audit

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/auditstore"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
)

// Summary counts what an audit went through.
type Summary struct {
	Bookings, Payments, Documents, Breaches int
	// Notes explain what is no breach, but would look like one to an accountant.
	Notes []string
}

type auditor struct {
	Summary
	books  *auditstore.Books
	report func(string)
	papers paperwork
	// spent adds up, by key, the claims of the bookings that were paid for.
	spent map[string]int64
	// invoiced is the stored list of unpaid invoices.
	invoiced map[booking.EntryID]int64
	// balances are those of the orders after compared, up to which the ledger has been checked.
	balances    map[account]balance
	maxBalances int
	compared    booking.ID
	// tests are the orders that were paid for through a test account, whose lines the ledger need not follow.
	tests map[booking.ID]bool
}

// Run checks one snapshot of the database, a show at a time, and reports each breach.
func Run(ctx context.Context, st *store.Store, report func(breach string)) (Summary, error) {
	return RunWithProgress(ctx, st, report, func(int, int) {})
}

// RunWithProgress is Run that tells progress of each show that it has checked. A cinema's sales without a seat count as one.
func RunWithProgress(ctx context.Context, st *store.Store, report func(breach string), progress func(checked, shows int)) (Summary, error) {
	return run(ctx, st, report, progress, maxBalances)
}

func run(ctx context.Context, st *store.Store, report func(string), progress func(checked, shows int), maxBalances int) (Summary, error) {
	a := &auditor{
		report: report, maxBalances: maxBalances,
		spent: map[string]int64{}, balances: map[account]balance{}, tests: map[booking.ID]bool{},
	}
	err := auditstore.New(st).ReadBooks(ctx, func(books *auditstore.Books) error {
		a.books = books
		return a.checkAll(ctx, progress)
	})
	return a.Summary, err
}

func (a *auditor) checkAll(ctx context.Context, progress func(checked, shows int)) error {
	streams, err := a.books.Streams(ctx)
	if err != nil {
		return err
	}
	a.invoiced, err = a.books.Invoiced(ctx)
	if err != nil {
		return err
	}
	if err := a.readNumbering(ctx); err != nil {
		return err
	}
	for i, stream := range streams {
		if err := a.checkStream(ctx, stream); err != nil {
			return fmt.Errorf("show or cinema %s cannot be read: %w", stream.ID, err)
		}
		progress(i+1, len(streams))
	}
	if err := a.checkNumbers(ctx); err != nil {
		return err
	}
	err = a.books.Inconsistencies(ctx, func(stream catalog.ID, breach string) { a.breach("show or cinema %s %s", stream, breach) })
	if err != nil {
		return err
	}
	if err := a.checkLedger(ctx, booking.ID{Show: math.MaxInt64}); err != nil {
		return err
	}
	if err := a.checkMemos(ctx); err != nil {
		return err
	}
	return a.checkAllowances(ctx)
}

// checkStream goes through the orders that began at a show or, without a booking, at a cinema.
func (a *auditor) checkStream(ctx context.Context, stream auditstore.Stream) error {
	if stream.IsShow {
		if err := a.checkShow(ctx, stream.ID); err != nil {
			return err
		}
	}
	for last := (booking.ID{Show: stream.ID}); ; {
		page, err := a.books.Orders(ctx, stream, last.Number)
		if err != nil {
			return err
		}
		if len(page.Orders) == 0 {
			return a.checkLedgerIfFull(ctx, booking.ID{Show: stream.ID, Number: math.MaxInt64})
		}
		for _, o := range page.Orders {
			if err := a.checkOrder(ctx, o, page); err != nil {
				return err
			}
			last = o.ID
		}
		if err := a.checkLedgerIfFull(ctx, last); err != nil {
			return err
		}
	}
}

func (a *auditor) breach(format string, args ...any) {
	a.Breaches++
	a.report(fmt.Sprintf(format, args...))
}

func (a *auditor) checkShow(ctx context.Context, id catalog.ID) error {
	show, err := a.books.Show(ctx, id)
	if err != nil {
		return err
	}
	a.checkSeats(show)
	a.checkSalesTotals(show)
	for _, b := range show.Bookings {
		a.Bookings++
		if stored := show.Totals[b.ID.Number]; stored != b.Total {
			a.breach("booking %s has the total %d, but its lines add up to %d", b.ID, stored, b.Total)
		}
		if !private.Of(b).InOrder {
			if err := a.checkMoney(ctx, orderOfOne(b)); err != nil {
				return err
			}
		}
		a.checkPassUses(b)
		for _, claim := range private.Of(b).Claims {
			if b.Status != booking.Pending {
				a.spent[claim.Key] += claim.Amount
			}
		}
	}
	return a.checkNamedOrders(ctx, show.Bookings)
}

func (a *auditor) checkSeats(show auditstore.ShowBooks) {
	claimed := map[string]booking.ID{}
	for _, b := range show.Bookings {
		if !b.Live() {
			continue
		}
		if len(rules.SeatsOf(b)) != len(b.Seats) || b.Unreserved() != show.Show.Unreserved() {
			a.breach("the tickets of booking %s do not match its places or its show's seating", b.ID)
		}
		for _, seat := range rules.SeatsOf(b) {
			if other, twice := claimed[seat]; twice {
				a.breach("seat %s of show %s is sold twice: to bookings %s and %s", seat, show.Show.ID, other, b.ID)
			}
			claimed[seat] = b.ID
			if _, exists := show.Show.Plan.Find(seat); !exists {
				a.breach("booking %s has seat %s, which is not in the room", b.ID, seat)
			}
			if !b.AtCounter && slices.Contains(show.Blocked, seat) {
				a.breach("booking %s has seat %s, which is blocked", b.ID, seat)
			}
			if show.Owners[seat] != b.ID.Number {
				a.breach("booking %s has seat %s, but that seat is not taken for it", b.ID, seat)
			}
		}
	}
	for _, seat := range slices.Sorted(maps.Keys(show.Owners)) {
		if _, has := claimed[seat]; !has {
			a.breach("seat %s of show %s is taken, but no live booking has it", seat, show.Show.ID)
		}
	}
}

func (a *auditor) checkSalesTotals(show auditstore.ShowBooks) {
	counted := bookingstore.SalesByType{}
	for _, b := range show.Bookings {
		counted.Add(b, 1)
	}
	if !maps.Equal(counted, show.Sales) {
		a.breach("show %s has the ticket sales %+v, but its bookings add up to %+v", show.Show.ID, show.Sales, counted)
	}
}

func (a *auditor) checkAllowances(ctx context.Context) error {
	err := a.books.Allowances(ctx, func(row auditstore.AllowanceBooks) {
		if spent := a.spent[row.Key] + row.Paid; row.Spent != spent {
			a.breach("%s counts %d as spent, but orders have spent %d", row.Key, row.Spent, spent)
		}
		if row.Granted != row.Earned {
			a.breach("%s has been granted %d, but bookings have earned %d", row.Key, row.Granted, row.Earned)
		}
		if strings.HasPrefix(row.Key, rules.CardPrefix) && row.Spent > row.Card {
			a.breach("%s has paid %d, but the card was for %d", row.Key, row.Spent, row.Card)
		}
		if strings.HasPrefix(row.Key, rules.PassPrefix) && row.Spent > row.Tickets {
			a.breach("%s has been used for %d tickets, but is good for %d", row.Key, row.Spent, row.Tickets)
		}
		if row.SetAside != 0 && row.SetAside < row.Reserved {
			a.breach("%s counts %d as set aside, but holds have %d", row.Key, row.SetAside, row.Reserved)
		}
		delete(a.spent, row.Key)
	})
	for key, spent := range a.spent {
		a.breach("orders have spent %d of %s, which has no count", spent, key)
	}
	return err
}
