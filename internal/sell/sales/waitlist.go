package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Join puts a party on a show's waitlist.
func (s *Service) Join(ctx context.Context, c access.Caller, show catalog.ID, wish booking.Wish) (booking.Party, error) {
	message := s.Limits.Messages.Acquire(ctx, c.Client, 1)
	p, err := s.party(ctx, c, show, func(show *rules.Show) (booking.ID, error) {
		if err := c.Cinemas.Check(show.Cinema.ID); err != nil {
			return booking.ID{}, err
		}
		if err := s.gate(&c, show); err != nil {
			return booking.ID{}, err
		}
		if err := message.Use(1); err != nil {
			return booking.ID{}, err
		}
		return show.Join(c.Holder(), wish)
	}, "join", wish)
	message.ReleaseUnused(ctx, err)
	return p, err
}

// Party returns a waitlist entry as it stands.
func (s *Service) Party(ctx context.Context, c access.Caller, id booking.ID) (booking.Party, error) {
	c.Key = ""
	return s.party(ctx, c, id.Show, func(show *rules.Show) (booking.ID, error) {
		_, err := c.Party(show, id)
		return id, err
	})
}

// Waiting returns the party that one of these buyers has on a show's list, and is zero if none has.
func (s *Service) Waiting(ctx context.Context, id catalog.ID, buyers ...string) (booking.Party, error) {
	return engine.Read(ctx, s.engine, engine.Command[booking.Party]{Show: id, Decide: func(show *rules.Show) (booking.Party, error) {
		for _, buyer := range buyers {
			if p := show.PartyOf(buyer); p != nil {
				return show.Standing(p.ID)
			}
		}
		return booking.Party{}, nil
	}})
}

// Leave takes a party off the waitlist, and releases its offer if it has one.
func (s *Service) Leave(ctx context.Context, c access.Caller, id booking.ID) (booking.Party, error) {
	c.Key = "" // leaving twice is leaving once
	return s.party(ctx, c, id.Show, func(show *rules.Show) (booking.ID, error) {
		p, err := c.Party(show, id)
		if err != nil {
			return id, err
		}
		return id, show.Leave(p)
	})
}

// party runs a decision that names a party, and answers with how that party then stands.
func (s *Service) party(
	ctx context.Context, c access.Caller, id catalog.ID, decide func(*rules.Show) (booking.ID, error), asked ...any,
) (booking.Party, error) {
	command := engine.Command[booking.Party]{Show: id}
	command.Replay = func(s *rules.Stream, id booking.ID) (booking.Party, error) { return s.AsShow().Standing(id) }
	command.Decide = func(show *rules.Show) (booking.Party, error) {
		id, err := decide(show)
		if err != nil {
			return booking.Party{}, err
		}
		return show.Standing(id)
	}
	p, err := Do(ctx, s, c, command, asked...)
	p.Buyer = names.RefKnownTo(c.Channel(), p.Buyer)
	return p, err
}
