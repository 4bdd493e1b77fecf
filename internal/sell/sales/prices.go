package sales

import (
	"context"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/pricing"
)

// TicketTypes lists the types that the caller can buy at a show, with their default first.
func (s *Service) TicketTypes(ctx context.Context, c access.Caller, show catalog.ID) ([]catalog.TicketType, error) {
	return engine.Read(ctx, s.engine, access.OnShow(c, show, func(show *rules.Show) ([]catalog.TicketType, error) {
		return show.TicketTypesFor(c.Holder())
	}))
}

// Prices says what tickets cost the caller at a show, and why. A trusted caller can ask for another channel than their own, which is "".
func (s *Service) Prices(ctx context.Context, c access.Caller, show catalog.ID, channel string) (*pricing.Sheet, error) {
	who := c.Holder()
	switch {
	case channel == "", channel == who.Channel():
	case c.Client != "" && slices.Contains(catalog.Channels(), channel):
		return nil, fault.New(fault.Forbidden, "a buyer can see only the prices online")
	case c.Client != "":
		return nil, noChannel(channel, catalog.Channels())
	case c.Reach() != "":
		return nil, access.ErrConfined
	default:
		who.Staff, who.Source = channel == catalog.CounterChannel, rules.Source(channel)
	}
	return engine.Read(ctx, s.engine, access.OnShow(c, show, func(show *rules.Show) (*pricing.Sheet, error) {
		if err := s.CheckVisible(&c, show.Show); err != nil {
			return nil, err
		}
		if known := show.Cinema.ChannelNames(); channel != "" && channel != c.Channel() && !slices.Contains(known, channel) {
			return nil, noChannel(channel, known)
		}
		return show.PriceSheet(who)
	}))
}

// TypeChoices says which types the caller can give the tickets of a hold, and what each would cost.
func (s *Service) TypeChoices(ctx context.Context, c access.Caller, hold *booking.Booking) (rules.TypeChoices, error) {
	return engine.Read(ctx, s.engine, access.OnShow(c, hold.Show, func(show *rules.Show) (rules.TypeChoices, error) {
		return show.TypeChoices(c.Holder(), hold)
	}))
}

func noChannel(channel string, known []string) error {
	return fault.New(fault.Invalid, "the channel must be one of %s, not %.40q", strings.Join(known, ", "), channel)
}
