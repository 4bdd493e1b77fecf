package schedule

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/web/office"
)

var copyPage = newPage("copy")

type copyView struct {
	proposal
	Back, Week, From, To string
	Films                []copiedFilm
}

type copiedFilm struct {
	catalog.Movie
	Shows  int
	Chosen bool
}

// copyWeek previews the copy of every film on a GET, and previews or makes that of the chosen ones on a POST.
func (p pages) copyWeek(c *office.Call) error {
	first, err := weekOf(c)
	if err != nil {
		return err
	}
	before := first.AddDate(0, 0, -7)
	last, err := p.Programme.Week(c.Context(), c.Cinema.ID, before)
	if err != nil {
		return err
	}
	v := copyView{Back: weekPath(c.Cinema, first), Week: first.Format(time.DateOnly), From: weekDates(before), To: weekDates(first)}
	counts := map[catalog.Movie]int{}
	for _, e := range last.InWeek(before) {
		counts[e.Movie]++
	}
	var without []catalog.ID
	for movie, shows := range counts {
		chosen := c.Method != http.MethodPost || slices.Contains(c.PostForm["film"], movie.ID.String())
		if v.Films = append(v.Films, copiedFilm{movie, shows, chosen}); !chosen {
			without = append(without, movie.ID)
		}
	}
	slices.SortFunc(v.Films, func(a, b copiedFilm) int { return cmp.Or(cmp.Compare(b.Shows, a.Shows), cmp.Compare(a.Title, b.Title)) })
	v.proposal, err = propose(c, func(dryRun bool) (programme.Proposal, error) {
		return p.Programme.CopyLastWeek(c.Context(), c.Cinema.ID, first, programme.Adding{SkipClashes: true, DryRun: dryRun}, without...)
	})
	if !v.Done {
		return c.Answer(err, copyPage, v)
	}
	return c.Done(v.Back, "%s: copied %s.", v.To, v.Outcome())
}
