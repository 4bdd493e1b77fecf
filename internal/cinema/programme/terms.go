package programme

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

// termsChange is a movie whose terms have yet to be checked against the rest of the catalog.
type termsChange struct {
	source string
	movie  *MovieRecord
}

// tidyTerms returns a copy in which an empty list is nil. The terms may be nil.
func tidyTerms(given *catalog.Terms) (t catalog.Terms) {
	if given == nil {
		return t
	}
	for _, r := range given.Rental {
		r.Cinema = names.Tidy(r.Cinema)
		t.Rental = append(t.Rental, r)
	}
	for _, film := range given.Films {
		t.Films = append(t.Films, catalog.BillFilm{Title: names.Tidy(film.Title), Share: film.Share})
	}
	return t
}

func (d *draft) setTerms(source string, movie *MovieRecord, was, is catalog.Terms) {
	movie.Terms = is
	if encode(was) != encode(is) {
		d.newTerms = append(d.newTerms, termsChange{source, movie})
	}
}

func billIndex(t catalog.Terms, title string) int {
	return slices.IndexFunc(t.Films, func(f catalog.BillFilm) bool { return names.Key(f.Title) == names.Key(title) })
}

// inBill reports whether the input makes a title part of a bill.
func (in *input) inBill(title string) bool {
	return slices.ContainsFunc(in.releases, func(r catalog.Release) bool { return r.Terms != nil && billIndex(*r.Terms, title) >= 0 })
}

// asWritten returns the movies that are being written, and those of the stored ones that are not.
func (d *draft) asWritten(stored []MovieRecord) []*MovieRecord {
	movies := slices.Clone(d.writes.Movies)
	for i := range stored {
		if !slices.ContainsFunc(d.writes.Movies, func(m *MovieRecord) bool { return m.ID == stored[i].ID }) {
			movies = append(movies, &stored[i])
		}
	}
	return movies
}

func (d *draft) writeMovie(movie *MovieRecord) {
	if !slices.Contains(d.writes.Movies, movie) {
		d.writes.Movies = append(d.writes.Movies, movie)
	}
}

// checkTerms sees that the cinemas and films exist which new terms name, since a misspelt one would silently be owed nothing.
func (d *draft) checkTerms(ctx context.Context) error {
	if d.newTerms == nil {
		return nil
	}
	stored, err := d.tx.Movies.Bills(ctx)
	if err != nil {
		return err
	}
	movies := d.asWritten(stored)
	for _, change := range d.newTerms {
		// Each by itself may be sound, where an import has merged them with an edit.
		d.problems = append(d.problems, change.release().Check()...)
		if err := cmp.Or(d.checkRentalCinemas(ctx, change), d.checkBill(ctx, change, movies)); err != nil {
			return err
		}
	}
	return nil
}

func (c termsChange) release() catalog.Release {
	return catalog.Release{Title: c.movie.Title, Terms: &c.movie.Terms, Source: c.source}
}

func (d *draft) refuseTerms(c termsChange, field, message string, args ...any) {
	d.problems = append(d.problems, catalog.FieldProblem(c.source, field, message, args...))
}

func (d *draft) checkRentalCinemas(ctx context.Context, c termsChange) error {
	for i, r := range c.movie.Terms.Rental {
		written := func(cinema *catalogstore.CinemaRecord) bool { return sameNameAs(r.Cinema)(cinema.Name) }
		if r.Cinema == "" || slices.ContainsFunc(d.writes.Cinemas, written) {
			continue
		}
		known, err := d.stored.cinemaNamed.get(ctx, r.Cinema)
		if err != nil {
			return err
		}
		if !known {
			d.refuseTerms(c, fmt.Sprintf("rental.%d.cinema", i+1), "%q is no cinema's name", r.Cinema)
		}
	}
	return nil
}

// checkBill also gives each film its present title. Movies has every bill, and all that are being written.
func (d *draft) checkBill(ctx context.Context, c termsChange, movies []*MovieRecord) error {
	films := c.movie.Terms.Films
	for i, film := range films {
		titles, err := d.presentTitles(ctx, []string{film.Title})
		if err != nil {
			return err
		}
		key, field := names.Key(titles[0]), fmt.Sprintf("films.%d.title", i+1)
		stored, err := d.stored.movie.get(ctx, key)
		if err != nil {
			return err
		}
		found := cmp.Or(d.movies[key], stored)
		if n := slices.IndexFunc(movies, func(m *MovieRecord) bool { return names.Key(m.Title) == key }); n >= 0 {
			found = movies[n]
		}
		switch {
		case found == nil:
			d.refuseTerms(c, field, "%q is no film's title: add that film first", film.Title)
		case found.Terms.Films != nil:
			d.refuseTerms(c, field, "%q is a bill itself: name its films", film.Title)
		case billIndex(catalog.Terms{Films: films[:i]}, found.Title) >= 0:
			d.refuseTerms(c, field, "%q is there twice", found.Title)
		default:
			films[i].Title = found.Title
		}
	}
	for _, other := range movies {
		if films != nil && other != c.movie && billIndex(other.Terms, c.movie.Title) >= 0 {
			d.refuseTerms(c, "films", "must stay empty, since %q is itself part of %q", c.movie.Title, other.Title)
		}
	}
	return nil
}

// renameMovieInBills keeps a film's share, since bills go by its title. After a merge, one film has the shares of both.
func (d *draft) renameMovieInBills(ctx context.Context, was, is string) error {
	stored, err := d.tx.Movies.Bills(ctx)
	for _, bill := range d.asWritten(stored) {
		films, old, other := bill.Terms.Films, billIndex(bill.Terms, was), billIndex(bill.Terms, is)
		if old < 0 {
			continue
		}
		films[old].Title = is
		if other >= 0 {
			for i := range films {
				films[i].Share = films[i].Weight()
			}
			films[other].Share += films[old].Share
			bill.Terms.Films = slices.Delete(films, old, old+1)
		}
		d.writeMovie(bill)
	}
	return err
}

// renameCinemaInTerms does the same for a cinema. Another of the old name keeps its terms too.
func (d *draft) renameCinemaInTerms(ctx context.Context, cinema *catalogstore.CinemaRecord, name string) error {
	if sameNameAs(cinema.Name)(name) {
		return nil
	}
	shared, err := d.tx.Cinemas.NameInUse(ctx, cinema.ID, cinema.Name)
	if err != nil {
		return err
	}
	stored, err := d.tx.Movies.WithRental(ctx)
	for _, movie := range d.asWritten(stored) {
		for i, r := range movie.Terms.Rental {
			if !sameNameAs(cinema.Name)(r.Cinema) {
				continue
			}
			if shared {
				movie.Terms.Rental = append(movie.Terms.Rental, r)
			}
			movie.Terms.Rental[i].Cinema = name
			d.writeMovie(movie)
		}
	}
	return err
}

// refuseIfInBill keeps a film that has a share of a bill from being deleted.
func (d *draft) refuseIfInBill(ctx context.Context, title string) error {
	bills, err := d.tx.Movies.Bills(ctx)
	for _, bill := range bills {
		if billIndex(bill.Terms, title) >= 0 {
			return fault.New(fault.Invalid, "%q is part of %q; take it out of that first", title, bill.Title)
		}
	}
	return err
}
