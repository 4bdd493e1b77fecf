package door

import (
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/tickets"
)

// Ticket is one that was issued, whether or not it still stands.
type Ticket struct {
	Booking booking.ID
	Line    int
}

// Identify returns the tickets that a code can stand for, whichever keyboard layout it came through.
// A short code is looked for at the cinema's shows from an instant on.
func (s *Service) Identify(ctx context.Context, cinema catalog.ID, code string, from time.Time) ([]Ticket, error) {
	if id, line, ok := s.Tickets.Parse(code); ok {
		return []Ticket{{id, line}}, nil
	}
	var shortCodes []string
	for _, reading := range layoutVariants(code) {
		if id, line, ok := s.Tickets.Parse(reading); ok {
			return []Ticket{{id, line}}, nil
		}
		if short, ok := tickets.ParseShortCode(reading); ok && !slices.Contains(shortCodes, short) {
			shortCodes = append(shortCodes, short)
		}
	}
	if shortCodes == nil {
		return nil, nil
	}
	shows, err := s.DoorStore.ShowsFrom(ctx, cinema, from)
	if err != nil {
		return nil, err
	}
	for _, short := range shortCodes {
		if found, err := s.withShortCode(ctx, shows, short); found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

func (s *Service) withShortCode(ctx context.Context, shows []catalog.ID, code string) (found []Ticket, err error) {
	for _, show := range shows {
		if !s.Tickets.MayBeFor(code, show) {
			continue
		}
		err := s.DoorStore.EachTicket(ctx, show, func(id booking.ID, line int) {
			if s.Tickets.ShortCode(id, line) == code {
				found = append(found, Ticket{id, line})
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}
