// Package audit checks the stored seats and money against Usher's promises.
// It compares rows that are written separately, and does not ask the rules that wrote them.
package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/auditstore"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
)

// Summary counts what an audit went through.
type Summary struct{ Bookings, Payments, Breaches int }

type auditor struct {
	Summary
	books  *auditstore.Books
	report func(string)
	// spent adds up, by key, the claims of the bookings that were paid for.
	spent map[string]int64
}

// Run checks one snapshot of the database, a show at a time, and reports each breach.
func Run(ctx context.Context, st *store.Store, report func(breach string)) (Summary, error) {
	return RunWithProgress(ctx, st, report, func(int, int) {})
}

// RunWithProgress is Run that tells progress of each show that it has checked. The ledger comes after the last.
func RunWithProgress(ctx context.Context, st *store.Store, report func(breach string), progress func(checked, shows int)) (Summary, error) {
	a := &auditor{report: report, spent: map[string]int64{}}
	err := auditstore.New(st).ReadBooks(ctx, func(books *auditstore.Books) error {
		a.books = books
		shows, err := books.Shows(ctx)
		if err != nil {
			return err
		}
		for i, id := range shows {
			if err := a.checkShow(ctx, id); err != nil {
				return fmt.Errorf("show %s cannot be read: %w", id, err)
			}
			progress(i+1, len(shows))
		}
		if err := books.Inconsistencies(ctx, func(show catalog.ID, breach string) { a.breach("show %s %s", show, breach) }); err != nil {
			return err
		}
		err = books.Unbalanced(ctx, func(payment booking.EntryID, inLedger, kept int64) {
			a.breach("the ledger has %d for payment %s, but %d of it is kept", inLedger, payment, kept)
		})
		if err != nil {
			return err
		}
		return a.checkAllowances(ctx)
	})
	return a.Summary, err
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
		if err := a.checkMoney(ctx, b); err != nil {
			return err
		}
		for _, claim := range private.Of(b).Claims {
			if b.Status != booking.Pending {
				a.spent[claim.Key] += claim.Amount
			}
		}
	}
	return nil
}

func (a *auditor) checkSeats(show auditstore.ShowBooks) {
	claimed := map[string]booking.ID{}
	for _, b := range show.Bookings {
		if !b.Live() {
			continue
		}
		for _, seat := range b.Seats {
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
		if row.Spent != a.spent[row.Key] {
			a.breach("%s counts %d as spent, but bookings have spent %d", row.Key, row.Spent, a.spent[row.Key])
		}
		if row.Granted != row.Earned {
			a.breach("%s has been granted %d, but bookings have earned %d", row.Key, row.Granted, row.Earned)
		}
		delete(a.spent, row.Key)
	})
	for key, spent := range a.spent {
		a.breach("bookings have spent %d of %s, which has no count", spent, key)
	}
	return err
}
