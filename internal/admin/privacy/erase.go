package privacy

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// recordsPerCommit keeps a long history from holding up sales.
const recordsPerCommit = 100

// Erase removes a person from everything that names them. While any of their bookings or orders is in use it fails
// with fault.StillInUse, and erases nothing. It takes several commits, so one that is cut short is to be repeated.
func (s *Service) Erase(ctx context.Context, who booking.Person) (booking.Erasure, error) {
	f, err := s.find(ctx, who)
	if err != nil {
		return booking.Erasure{}, err
	}
	for _, b := range f.Bookings {
		if b.InUse != "" {
			return booking.Erasure{}, rules.StillInUse(b.Booking.ID, b.InUse)
		}
	}
	for _, o := range f.Orders {
		if o.InUse != "" {
			return booking.Erasure{}, rules.OrderStillInUse(o.Order.ID, o.InUse)
		}
	}
	// From here on, a caller who hangs up leaves nothing half done.
	ctx = context.WithoutCancel(ctx)
	// Some related rows are found only through the bookings, so they are erased first, and again for what was written meanwhile.
	if err := s.eraseRelated(ctx, f); err != nil {
		return booking.Erasure{}, err
	}
	for _, erase := range []func(context.Context, *personRecords) error{s.eraseSales, s.eraseOrders, s.eraseCustomers} {
		if err := erase(ctx, f); err != nil {
			return booking.Erasure{}, engine.After("the erasure was begun", err)
		}
	}
	erased := booking.Erasure{
		Bookings: len(f.Bookings), Waitlist: len(f.Waitlist), Orders: len(f.Orders), GiftCards: len(f.GiftCards),
		DocumentsKept: f.documentsWithBusiness(),
	}
	return erased, s.Store.Scrub(ctx)
}

// eraseSales takes the waitlists first, and then the bookings.
func (s *Service) eraseSales(ctx context.Context, f *personRecords) error {
	var bookings, parties []booking.ID
	for _, show := range slices.Sorted(maps.Keys(f.shows)) {
		bookings, parties = append(bookings, f.bookingIDs[show]...), append(parties, f.partyIDs[show]...)
	}
	erase := func(at catalog.ID, bookings, parties []booking.ID) engine.Command[struct{}] {
		return engine.Command[struct{}]{Show: at, Decide: engine.NoResult(func(show *rules.Show) error { return show.Erase(f.who, bookings, parties) })}
	}
	err := eraseEach(ctx, s.Engine, parties, func(id booking.ID) engine.Command[struct{}] { return erase(id.Show, nil, []booking.ID{id}) })
	if err != nil {
		return err
	}
	return eraseEach(ctx, s.Engine, bookings, func(id booking.ID) engine.Command[struct{}] { return erase(id.Show, []booking.ID{id}, nil) })
}

// eraseEach goes through the engine, so that every server's memory follows. It passes over what has gone since the search.
func eraseEach[T any](ctx context.Context, e *engine.Engine, ids []booking.ID, erase func(booking.ID) engine.Command[T]) error {
	for some := range slices.Chunk(ids, recordsPerCommit) {
		for _, task := range engine.SubmitAll(ctx, e, some, erase) {
			if _, err := task.Wait(ctx); err != nil && !errors.Is(err, fault.NotFound) {
				return err
			}
		}
	}
	return nil
}

// eraseRelated removes the person from sign-ins, sale alerts, job errors, allowances and waiting rooms.
func (s *Service) eraseRelated(ctx context.Context, f *personRecords) error {
	subjects := map[string]bool{}
	for _, b := range f.Bookings {
		subjects[b.Booking.ID.String()] = true
		for _, p := range b.Booking.Payments {
			subjects[p.ID.String()] = true
		}
	}
	for _, o := range f.Orders {
		subjects[o.Order.ID.String()] = true
		for _, p := range o.Order.Payments {
			subjects[p.ID.String()] = true
		}
	}
	for _, challenge := range f.signIns {
		subjects[challenge] = true
		if _, err := s.CustomerStore.ConsumeSignIn(ctx, challenge); err != nil {
			return err
		}
	}
	// A sign-in's job outlives the row that ties it to an address.
	words := []string{f.Person.Email}
	for _, p := range f.who {
		words = append(words, p.Email, p.Phone)
	}
	for _, address := range f.signInAddresses() {
		words = append(words, address)
		if err := s.Buyers.SignOutEverywhere(ctx, address); err != nil {
			return err
		}
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	concerns := func(subject, lastError string) bool {
		lastError = strings.ToLower(lastError)
		return subjects[subject] || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lastError, word) })
	}
	return cmp.Or(
		s.JobStore.EraseErrors(ctx, concerns),
		s.AlertStore.Erase(ctx, f.signInAddresses()),
		s.AllowanceStore.DeleteEmpty(ctx, f.allowances),
		s.WaitingRoom.EraseBuyers(ctx, slices.Collect(maps.Keys(f.references))),
	)
}
