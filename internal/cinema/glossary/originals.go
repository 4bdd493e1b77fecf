package glossary

import (
	"context"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
)

// OfMovie lists the words about a movie that can be translated, the title first. Some may be empty.
func OfMovie(m catalog.Movie) []string {
	return append([]string{m.Title, m.Synopsis, m.Country}, m.Genres.All()...)
}

// OfCinema lists the names of what a cinema sells, and the texts of its page.
func OfCinema(c *catalog.Cinema) (originals []string) {
	for _, t := range c.TicketTypes {
		originals = append(originals, t.Name)
	}
	for _, t := range c.FamilyTickets {
		originals = append(originals, t.Name)
	}
	originals = append(originals, slices.Sorted(maps.Keys(c.Prices))...)
	for _, a := range c.AddOns {
		originals = append(originals, a.Name, a.Group)
	}
	for _, m := range c.Memberships {
		originals = append(originals, m.Name)
	}
	return append(originals, c.Directions, c.Access)
}

// OfShows lists the words of the seasons, and of the shows that are still to start.
func (s *Service) OfShows(ctx context.Context) (originals []string, err error) {
	details, err := s.catalogStore.ComingDetails(ctx, s.now())
	if err != nil {
		return nil, err
	}
	for _, d := range details {
		originals = append(append(originals, d.Language, d.Format, d.Note), d.Tags...)
	}
	slices.Sort(originals)
	seasons, err := s.catalogStore.Seasons(ctx)
	for _, season := range seasons {
		originals = append(originals, season.Name, season.Description)
	}
	return originals, err
}
