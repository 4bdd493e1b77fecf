package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// Allocations says how each of a cinema's channels stands at a show. A caller that reaches only its own sales is told of its own.
func (s *Service) Allocations(ctx context.Context, c access.Caller, show catalog.ID) ([]booking.Allocation, error) {
	return engine.Read(ctx, s.engine, access.OnShow(c, show, func(show *rules.Show) (all []booking.Allocation, err error) {
		if err := s.CheckVisible(&c, show.Show); err != nil {
			return nil, err
		}
		if reach := c.Reach(); reach != "" {
			own := show.Allocation(c.Channel())
			if string(reach) != own.Channel { // it would count other keys' sales
				own.Taken = 0
			}
			return []booking.Allocation{own}, nil
		}
		for _, channel := range show.Cinema.ChannelNames() {
			all = append(all, show.Allocation(channel))
		}
		return all, nil
	}))
}
