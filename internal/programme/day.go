package programme

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
)

// Day lists a cinema's shows on a business day by their start, with those that are over or cancelled.
func (s *Service) Day(ctx context.Context, cinema *catalog.Cinema, day catalog.Day) ([]catalog.Listing, error) {
	return s.store.ListingsBetween(ctx, cinema.ID, cinema.DayBegins(day), cinema.DayBegins(day.AddDate(0, 0, 1)))
}
