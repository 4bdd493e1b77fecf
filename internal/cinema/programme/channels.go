package programme

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Channels' terms go by names. Without these, a rename would lift a quota, or open a film that is closed to a partner.

func renameScreenInChannels(venue *catalog.Venue, was, is string) {
	venue.Channels = slices.Clone(venue.Channels)
	for i := range venue.Channels {
		venue.Channels[i].Screens = withName(venue.Channels[i].Screens, was, is)
	}
}

// renameMovieInChannels writes each cinema whose terms have the title, in a draft of its own.
func (d *draft) renameMovieInChannels(ctx context.Context, was, is string) error {
	cinemas, err := d.tx.Cinemas.WithChannels(ctx)
	if err != nil {
		return err
	}
	for _, cinema := range cinemas {
		terms, named := slices.Clone(cinema.Channels), false
		for i := range terms {
			terms[i].Movies = withName(terms[i].Movies, was, is)
			named = named || !slices.Equal(terms[i].Movies, cinema.Channels[i].Movies)
		}
		if !named {
			continue
		}
		own := newDraft(d.tx, d.now, d.allowed)
		own.movies = map[string]*MovieRecord{names.Key(is): {Movie: catalog.Movie{Title: is}}} // which is not stored yet
		err := own.editCinema(ctx, cinema.ID, func(venue *catalog.Venue) error {
			venue.Channels = terms
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func withName(list []string, was, is string) []string {
	list = slices.Clone(list)
	for i, name := range list {
		if names.Key(name) == names.Key(was) {
			list[i] = is
		}
	}
	return list
}
