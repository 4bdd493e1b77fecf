// Package members shows, grants and ends memberships, and sends their cards and reminders.
// Selling and using them is for the rules, through package sales.
package members

import (
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/memberstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Service is the operations on memberships.
type Service struct {
	Store     memberstore.Queries
	ShowStore showstore.Queries
	Now       func() time.Time
	Languages i18n.Chooser
}

// Of lists the memberships that a customer has or had at the caller's cinemas, the earliest first.
func (s *Service) Of(ctx context.Context, c access.Caller, buyer string) ([]booking.Membership, error) {
	return s.of(ctx, buyer, func(m *rules.Membership) bool { return c.Cinemas.Has(m.Cinema) || m.Shared })
}

// At is Of for those that hold at one cinema, now or later.
func (s *Service) At(ctx context.Context, cinema *catalog.Cinema, buyer string) ([]booking.Membership, error) {
	if len(cinema.Memberships) == 0 {
		return nil, nil
	}
	all, err := s.of(ctx, buyer, func(m *rules.Membership) bool { return m.HoldsAt(cinema, m.Name) })
	return slices.DeleteFunc(all, func(m booking.Membership) bool { return !m.Current() }), err
}

func (s *Service) of(ctx context.Context, buyer string, keep func(*rules.Membership) bool) ([]booking.Membership, error) {
	if buyer == "" || names.IsGuestRef(buyer) || !names.IsText(buyer) {
		return []booking.Membership{}, nil
	}
	holdings, err := s.Store.Of(ctx, s.Now(), buyer)
	if err != nil {
		return nil, err
	}
	list, cinemas := []booking.Membership{}, map[catalog.ID]*catalog.Cinema{}
	for _, m := range holdings.Terms[buyer] {
		if !keep(m) {
			continue
		}
		if cinemas[m.Cinema] == nil {
			cinemas[m.Cinema], err = s.ShowStore.Cinema(ctx, m.Cinema)
			if err != nil {
				return nil, err
			}
		}
		list = append(list, s.describe(m, cinemas[m.Cinema], holdings, buyer))
	}
	return list, nil
}

func (s *Service) describe(m *rules.Membership, cinema *catalog.Cinema, h memberstore.Holdings, buyer string) booking.Membership {
	public := booking.Membership{
		ID: m.ID, Name: m.Name, Status: booking.MembershipActive, Buyer: m.Buyer, Card: cardOf(h.Terms[buyer]),
		Cinema: m.Cinema, Shared: m.Shared, From: m.From.Format(time.DateOnly), Until: m.Until.Format(time.DateOnly),
		Tickets: m.Tickets, Order: m.Order, Test: m.Test, Language: m.Language,
	}
	if scheme := cinema.Membership(m.Name); m.Tickets > 0 || scheme != nil && scheme.Tickets > 0 {
		public.TicketsLeft = new(max(0, h.Left[m.ID]))
	}
	switch today := cinema.BusinessDay(s.Now()); {
	case m.Ended():
		public.Status = booking.MembershipEnded
	case today.Before(m.From):
		public.Status = booking.MembershipUpcoming
	case today.After(m.Until):
		public.Status = booking.MembershipExpired
	}
	return public
}

// Get returns a membership by its id.
func (s *Service) Get(ctx context.Context, c access.Caller, id string) (m booking.Membership, err error) {
	buyer := c.Buyer
	if buyer == "" && names.IsText(id) {
		buyer, err = s.Store.HolderOf(ctx, id)
		if err != nil {
			return m, err
		}
	}
	list, err := s.of(ctx, buyer, func(m *rules.Membership) bool { return m.ID == id && (c.Cinemas.Has(m.Cinema) || m.Shared) })
	switch {
	case err != nil:
		return m, err
	case len(list) == 0:
		return m, fault.New(fault.NotFound, "there is no membership %.60q", id)
	}
	return list[0], nil
}

// getOwn is Get for a change, which is for the cinema that the membership is from.
func (s *Service) getOwn(ctx context.Context, c access.Caller, id string) (booking.Membership, error) {
	m, err := s.Get(ctx, c, id)
	if err != nil {
		return m, err
	}
	return m, c.Cinemas.Check(m.Cinema)
}

// SetEnded ends a membership without a refund, or undoes that. Tickets that it has bought stay valid.
func (s *Service) SetEnded(ctx context.Context, c access.Caller, id string, ended bool) (booking.Membership, error) {
	m, err := s.getOwn(ctx, c, id)
	if err == nil {
		err = s.Store.SetStopped(ctx, id, ended)
	}
	if err == nil {
		m, err = s.Get(ctx, c, id)
	}
	if err == nil && !ended && m.Status == booking.MembershipEnded {
		err = fault.New(fault.Invalid, "this membership stays ended, as its money has gone back: sell or grant a new one")
	}
	return m, err
}
