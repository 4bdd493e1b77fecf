package programme

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

func (in *input) addReleases(releases []catalog.Release) {
	sources := map[string]string{}
	for i, release := range releases {
		release.Source = cmp.Or(release.Source, fmt.Sprintf("movie %d", i+1))
		key, problems := in.key(release.Title), release.Check()
		if earlier, twice := sources[key]; twice {
			problems.Add(release.Source, "%.80q is already described at %s", release.Title, earlier)
		}
		sources[key] = release.Source
		if in.accept(release.Source, problems) {
			release.MovieDetails = tidyMovie(release.MovieDetails)
			in.releases = append(in.releases, release)
		}
	}
}

// mentions lists every title once, in the order of the input.
func (in *input) mentions() []mention {
	var mentions []mention
	places := map[string]int{}
	for _, release := range in.releases {
		places[in.key(release.Title)] = len(mentions)
		mentions = append(mentions, mention{
			key: in.key(release.Title), title: names.Tidy(release.Title), source: release.Source, distinct: release.Distinct,
		})
	}
	rows := make([]*row, in.screenings)
	for _, cinema := range in.cinemas {
		for i := range cinema.rows {
			rows[cinema.rows[i].index] = &cinema.rows[i]
		}
	}
	for _, r := range slices.DeleteFunc(rows, func(r *row) bool { return r == nil }) {
		if place, seen := places[r.movieKey]; seen {
			mentions[place].minutes = cmp.Or(mentions[place].minutes, r.Minutes)
			continue
		}
		places[r.movieKey] = len(mentions)
		mentions = append(mentions, mention{key: r.movieKey, title: names.Tidy(r.Movie), source: r.source, minutes: r.Minutes})
	}
	return mentions
}

// compareMovies adds the titles that are new, and gives the released ones their details and openings.
func (d *draft) compareMovies(ctx context.Context, in *input) error {
	if err := d.findMovies(ctx, in.mentions()); err != nil {
		return err
	}
	if err := d.readAhead(ctx, in); err != nil {
		return err
	}
	added := len(d.writes.Movies)
	mentioned, scheduled := map[*MovieRecord]bool{}, map[*MovieRecord]bool{}
	for _, movie := range d.movies {
		mentioned[movie] = true
	}
	for _, cinema := range in.cinemas {
		for _, r := range cinema.rows {
			scheduled[d.movies[r.movieKey]] = true
		}
	}
	d.report.Movies = catalog.Tally{Added: added, Unchanged: len(mentioned) - added}
	described := map[*MovieRecord]string{}
	for _, release := range in.releases {
		movie := d.movies[in.key(release.Title)]
		if earlier, twice := described[movie]; twice {
			d.problems.Add(release.Source, "%q is already described at %s", movie.Title, earlier)
			continue
		}
		described[movie] = release.Source
		if err := d.compareRelease(ctx, movie, release, scheduled[movie] || in.inBill(release.Title)); err != nil {
			return err
		}
	}
	return nil
}

// compareRelease gives a movie its details, opening and terms. Scheduled is set if the input has shows of it, or a bill with it.
func (d *draft) compareRelease(ctx context.Context, movie *MovieRecord, release catalog.Release, scheduled bool) error {
	isNew := slices.Contains(d.writes.Movies, movie)
	was, is := fieldsOf(movie), fieldsIn(release)
	if !d.merging() && release.Terms == nil {
		is.Terms = was.Terms
	}
	if !d.merging() && !release.ClearDetails {
		is.MovieDetails = is.Over(was.MovieDetails)
	}
	if d.merging() {
		v, known, err := d.releaseVersions(ctx, movie, release)
		switch {
		case err != nil:
			return err
		case !isNew:
			merged, _ := d.merge(v, func(t values) differences { return was.changes(structOf[movieFields](t)) })
			is = structOf[movieFields](merged)
		case known && !scheduled && d.staysRemoved(v):
			d.writes.Movies = slices.DeleteFunc(d.writes.Movies, func(m *MovieRecord) bool { return m == movie })
			d.report.Movies.Added--
			delete(d.writes.Imported, recordKey("movie", movie.ID))
			return nil
		}
	}
	stored, err := d.stored.showsOf.get(ctx, movie.ID)
	if err != nil {
		return err
	}
	// A misspelt title would otherwise leave the real movie's shows on sale without a word.
	if len(stored) == 0 && !scheduled {
		d.note("%s: %q has no shows yet; see that the programme will spell it the same way", release.Source, movie.Title)
	}
	diff := was.changes(is)
	if len(diff) == 0 {
		return nil
	}
	if !isNew {
		d.writes.Movies = append(d.writes.Movies, movie)
		d.report.Movies.Updated++
		d.report.Movies.Unchanged--
		d.changed("%s: %q: %s", release.Source, movie.Title, diff)
	}
	movie.MovieDetails = is.MovieDetails
	d.setTerms(release.Source, movie, was.Terms, is.Terms)
	return d.setOpening(ctx, release.Source, movie, is.Opening)
}

// releaseVersions records a release for the next import, and reports whether an earlier one gave it.
func (d *draft) releaseVersions(ctx context.Context, movie *MovieRecord, release catalog.Release) (v versions, known bool, err error) {
	keys := releaseRecords(movie, release)
	if err := d.loadRecords(ctx, keys...); err != nil {
		return v, false, err
	}
	var last movieFields
	stored, given := fieldsOf(movie), fieldsIn(release)
	unsure, known := d.lastImport(&last, keys...)
	d.record(given, keys...)
	v = versions{release.Source, i18n.Raw(strconv.Quote(movie.Title)), valuesOf(stored), valuesOf(last), valuesOf(given), unsure}
	return v, known, nil
}

func releaseRecords(movie *MovieRecord, release catalog.Release) []string {
	return []string{recordKey("movie called", names.Key(release.Title)), recordKey("movie", movie.ID)}
}

// setOpening gives a movie an opening, of which its shows must take notice.
func (d *draft) setOpening(ctx context.Context, source string, movie *MovieRecord, opening catalog.Opening) error {
	stored, err := d.stored.showsOf.get(ctx, movie.ID)
	d.reopened[movie.ID] = openingChange{source, movie.Opening, opening}
	movie.Opening, d.writes.Revised = opening, append(d.writes.Revised, stored...)
	return err
}

// movieFields is all that a release says about a movie, besides its title.
type movieFields struct {
	catalog.Opening
	catalog.MovieDetails
	catalog.Terms
}

func fieldsOf(m *MovieRecord) movieFields { return movieFields{m.Opening, m.MovieDetails, m.Terms} }

func fieldsIn(r catalog.Release) movieFields {
	return movieFields{r.Opening, r.MovieDetails, tidyTerms(r.Terms)}
}

func (f movieFields) changes(is movieFields) (d differences) {
	d.compareOpenings(f.Opening, is.Opening)
	if f.Synopsis != is.Synopsis {
		d = append(d, i18n.Raw("synopsis"))
	}
	f.Synopsis = is.Synopsis // it is too long to quote
	d.compareFields(f.MovieDetails, is.MovieDetails)
	d.compareFields(f.Terms, is.Terms)
	return d
}

func tidyMovie(details catalog.MovieDetails) catalog.MovieDetails {
	details.TaxClass = names.Tidy(details.TaxClass)
	details.Synopsis, details.Distributor = names.Tidy(details.Synopsis), names.Tidy(details.Distributor)
	details.Director, details.Country = names.Tidy(details.Director), names.Tidy(details.Country)
	details.Cast, details.Genres = catalog.NamesOf(details.Cast.All()...), catalog.NamesOf(details.Genres.All()...)
	return details
}
