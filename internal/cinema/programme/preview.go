package programme

import (
	"crypto/sha256"
	"fmt"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// errStale refuses changes that would no longer do what their preview said.
var errStale = fault.New(fault.Invalid, "the programme has changed since the preview, so nothing was stored; look at the new one")

// AsPreviewed returns a service that refuses changes unless they do what the dry run with this [Digest] said.
func (s *Service) AsPreviewed(digest string) *Service {
	bound := *s
	bound.previewed = digest
	return &bound
}

// Digest stands for what a report says is added and changed.
func Digest(r catalog.Report) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%v %q", []catalog.Tally{r.Cinemas, r.Screens, r.Movies, r.Shows, r.Coupons}, r.Changes)))
}

// preview makes the report that of a dry run, which has no ids to give, and names what is new instead.
func (d *draft) preview() {
	const mostListed = 500
	d.report.DryRun, d.report.ShowIDs = true, nil
	for _, movie := range d.writes.Movies[:d.report.Movies.Added] { // the new ones come first
		d.report.NewMovies = append(d.report.NewMovies, movie.Title)
	}
	for _, s := range d.writes.NewShows[:min(len(d.writes.NewShows), mostListed)] {
		d.report.NewShows = append(d.report.NewShows,
			catalog.NewShow{Cinema: s.Screen.Cinema.Name, Screen: s.Screen.Name, Movie: s.Movie.Title, StartsAt: s.Start, Minutes: s.Minutes})
	}
}
