package programme

import (
	"cmp"
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Release returns a movie's title, details and opening.
func (s *Service) Release(ctx context.Context, id catalog.ID) (catalog.Release, error) {
	movie, err := s.catalogStore.MovieRecord(ctx, id)
	return movie.Release(), err
}

// AddMovie adds a movie. As with [Service.AddCinema], it never changes one of the same title.
func (s *Service) AddMovie(ctx context.Context, release catalog.Release) (id catalog.ID, report catalog.Report, err error) {
	report, err = s.amend(ctx, func(d *draft) error {
		movie, namesake, err := d.readRelease(ctx, release)
		switch {
		case err != nil:
			return err
		case namesake == nil:
			if err := d.refuseLookalike(ctx, release, 0); err != nil {
				return err
			}
			id = d.newID()
			d.setTerms("", movie, catalog.Terms{}, movie.Terms)
			movie.ID, d.writes.Movies, d.report.Movies.Added = id, []*MovieRecord{movie}, 1
			return d.write(ctx)
		case release.Terms == nil:
			movie.Terms = namesake.Terms
		}
		if len(movieChanges(namesake, movie)) > 0 {
			return titleTaken(namesake)
		}
		id, d.report.Movies.Unchanged = namesake.ID, 1
		return nil
	})
	return id, report, err
}

// EditMovie changes a movie's title, details and opening. Edit is given them as they are stored, perhaps more than once.
func (s *Service) EditMovie(ctx context.Context, id catalog.ID, edit func(*catalog.Release) error) (catalog.Report, error) {
	return s.amend(ctx, func(d *draft) error {
		was, err := d.tx.MovieRecord(ctx, id)
		if err != nil {
			return err
		}
		release := was.Release()
		if err := edit(&release); err != nil {
			return err
		}
		release.Terms = cmp.Or(release.Terms, &was.Terms)
		movie, namesake, err := d.readRelease(ctx, release)
		if err != nil {
			return err
		}
		if namesake != nil && namesake.ID != id {
			return titleTaken(namesake)
		}
		diff := movieChanges(&was, movie)
		if len(diff) == 0 {
			d.report.Movies.Unchanged = 1
			return nil
		}
		if namesake == nil {
			if err := d.refuseLookalike(ctx, release, id); err != nil {
				return err
			}
		}
		movie.ID, d.writes.Movies, d.report.Movies.Updated = id, []*MovieRecord{movie}, 1
		d.changed("%q: %s", was.Title, diff)
		d.setTerms("", movie, was.Terms, movie.Terms)
		if err := d.retitle(ctx, was.Title, movie.Movie); err != nil {
			return err
		}
		if err := d.setOpening(ctx, "", &was, movie.Opening); err != nil {
			return err
		}
		return d.write(ctx)
	})
}

// retitle makes imports, bills, channels and coupons that use a movie's old title find the movie.
func (d *draft) retitle(ctx context.Context, was string, is catalog.Movie) error {
	if names.Key(was) == names.Key(is.Title) {
		return nil
	}
	if err := d.tx.Movies.AddFormerTitle(ctx, was, is.ID); err != nil {
		return err
	}
	if err := d.renameMovieInBills(ctx, was, is.Title); err != nil {
		return err
	}
	if err := d.renameMovieInChannels(ctx, was, is.Title); err != nil {
		return err
	}
	return d.renameMovieInCoupons(ctx, was, is.Title)
}

// LookalikeField is the Field of a [catalog.Problem] that [catalog.Release.Distinct] resolves.
const LookalikeField = "distinct"

// refuseLookalike refuses a title that an import would take for that of any movie but one.
func (d *draft) refuseLookalike(ctx context.Context, release catalog.Release, own catalog.ID) error {
	if release.Distinct {
		return nil
	}
	x, err := d.indexTitles(ctx, []string{names.Key(release.Title)})
	if err != nil {
		return err
	}
	for _, movie := range x.candidates(release.Title) {
		if movie.ID != own {
			return fieldProblem(LookalikeField,
				"that title is much like %q, or was that film's; use that film, or mark this as a different one (distinct)", movie.Title)
		}
	}
	return nil
}

// readRelease returns the movie that a release describes, without an id, and any that is stored under its title.
func (d *draft) readRelease(ctx context.Context, release catalog.Release) (movie, namesake *MovieRecord, err error) {
	if err := release.Check().Err(); err != nil {
		return nil, nil, err
	}
	if err := d.noteUnusedTaxClasses(ctx, release); err != nil {
		return nil, nil, err
	}
	key := names.Key(release.Title)
	stored, err := d.tx.Movies.ByKey(ctx, []string{key})
	movie = &MovieRecord{Opening: release.Opening, Terms: tidyTerms(release.Terms)}
	movie.Title, movie.MovieDetails = names.Tidy(release.Title), tidyMovie(release.MovieDetails)
	return movie, stored[key], err
}

func movieChanges(was, is *MovieRecord) (d differences) {
	d.compare("title", was.Title, is.Title)
	return append(d, fieldsOf(was).changes(fieldsOf(is))...)
}

func titleTaken(movie *MovieRecord) error {
	return fieldProblem("title", "there is already a film called %q", movie.Title)
}

// MergeMovie makes two movies one. The one that stays gets the other's shows, with their tickets, and its coupons.
// It takes the other's pictures, details, terms and opening where it has none, and the higher minimum age.
// Imports take the other's title for its own.
func (s *Service) MergeMovie(ctx context.Context, id, into catalog.ID) (catalog.Report, error) {
	if id == into {
		return catalog.Report{}, fault.New(fault.Invalid, "a film cannot be merged into itself")
	}
	return s.amend(ctx, func(d *draft) error {
		gone, err := d.tx.MovieRecord(ctx, id)
		if err != nil {
			return err
		}
		kept, err := d.tx.MovieRecord(ctx, into)
		if err != nil {
			return err
		}
		kept.MovieDetails = kept.Over(gone.MovieDetails)
		kept.MinimumAge = max(kept.MinimumAge, gone.MinimumAge)
		if kept.Terms.IsZero() {
			kept.Terms = gone.Terms
		}
		d.newTerms = []termsChange{{movie: &kept}} // which may now be part of a bill
		opening := kept.Opening.Or(gone.Opening)
		for _, movie := range []*MovieRecord{&gone, &kept} {
			if err := d.setOpening(ctx, "", movie, opening); err != nil {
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

// DeleteMovie removes a movie that has no shows, with its pictures.
func (s *Service) DeleteMovie(ctx context.Context, id catalog.ID) error {
	_, err := s.amend(ctx, func(d *draft) error {
		movie, err := d.tx.MovieRecord(ctx, id)
		if err != nil {
			return err
		}
		stored, err := d.tx.Movies.ShowIDs(ctx, id)
		if err != nil {
			return err
		}
		if len(stored) > 0 {
			return fault.New(fault.Invalid, "%q has %s, past or coming; delete those first, or merge it into another film",
				movie.Title, countShows(len(stored)))
		}
		if err := d.refuseIfInBill(ctx, movie.Title); err != nil {
			return err
		}
		return d.tx.Movies.Delete(ctx, id)
	})
	return err
}
