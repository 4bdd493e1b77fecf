package programme

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// MergeMovie makes two movies one. The one that stays gets the other's shows, with their tickets, and its coupons.
// It takes the other's poster and opening where it has none, and imports take the other's title for its own.
func (s *Service) MergeMovie(ctx context.Context, id, into catalog.ID) (catalog.Report, error) {
	if id == into {
		return catalog.Report{}, fault.New(fault.Invalid, "a film cannot be merged into itself")
	}
	return s.amend(ctx, func(d *draft) error {
		gone, err := d.tx.Movies.Get(ctx, id)
		if err != nil {
			return err
		}
		kept, err := d.tx.Movies.Get(ctx, into)
		if err != nil {
			return err
		}
		opening := kept.Opening.Or(gone.Opening)
		for _, movie := range []*MovieRecord{&gone, &kept} {
			if err := d.reopen(ctx, "", movie, opening); err != nil {
				return err
			}
		}
		d.writes.Movies, d.report.Movies.Updated = []*MovieRecord{&kept}, 1
		d.changed("%q is merged into %q", gone.Title, kept.Title)
		if err := d.retitle(ctx, gone.Title, kept.Movie); err != nil {
			return err
		}
		if err := d.write(ctx); err != nil {
			return err
		}
		if err := d.tx.Movies.Merge(ctx, id, into); err != nil {
			return err
		}
		return d.tx.Movies.Delete(ctx, id)
	})
}

// DeleteMovie removes a movie that has no shows, with its poster.
func (s *Service) DeleteMovie(ctx context.Context, id catalog.ID) error {
	_, err := s.amend(ctx, func(d *draft) error {
		movie, err := d.tx.Movies.Get(ctx, id)
		if err != nil {
			return err
		}
		stored, err := d.tx.Movies.ShowIDs(ctx, id)
		if err != nil {
			return err
		}
		if len(stored) > 0 {
			return fault.New(fault.Invalid, "%q has %s, past or coming; delete those first, or merge it into another film", movie.Title, shows(len(stored)))
		}
		return d.tx.Movies.Delete(ctx, id)
	})
	return err
}
