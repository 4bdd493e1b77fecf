package setup

import (
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/web/office"
)

var mergeFilmPage = newPage("mergefilm")

// askToMergeFilm lists the other films, and asks once one is chosen.
func (p pages) askToMergeFilm(c *office.Call) error {
	v, err := p.filmView(c)
	if err != nil {
		return err
	}
	if c.FormValue("into") != "" {
		return p.confirmMerge(c, v)
	}
	found, err := p.Programme.FindMovies(c.Context(), c.FormValue("q"), c.FormValue("cursor"))
	if err != nil {
		return err
	}
	found.Items = slices.DeleteFunc(found.Items, func(m programme.MovieRecord) bool { return m.ID == v.ID })
	return c.Page(mergeFilmPage, struct {
		catalog.Page[programme.MovieRecord]
		Film   filmView
		Search string
	}{found, v, c.FormValue("q")})
}

func (p pages) confirmMerge(c *office.Call, v filmView) error {
	into, err := catalog.ParseID(c.FormValue("into"))
	if err != nil {
		return err
	}
	kept, err := p.Programme.Release(c.Context(), into)
	if err != nil {
		return err
	}
	effect := fmt.Sprintf("Its shows, tickets, takings and coupons become those of %s, at every cinema, and this cannot be undone.", kept.Title)
	kept.Opening = kept.Or(v.Opening)
	if opens := (filmView{Release: kept}).Opens(); opens != "" {
		effect += " Sales for both begin on " + opens + "."
	}
	return c.Page(confirmPage, confirmation{
		Question: "Merge " + v.Title + " into " + kept.Title + "?", Effect: effect, Button: "Merge the films", Back: filmPath(v.ID),
	})
}

func (p pages) mergeFilm(c *office.Call) error {
	v, err := p.filmView(c)
	if err != nil {
		return err
	}
	into, err := catalog.ParseID(c.FormValue("into"))
	if err != nil {
		return err
	}
	report, err := p.Programme.MergeMovie(c.Context(), v.ID, into)
	if err != nil {
		return err
	}
	return done(c, filmPath(into), report.Changes[0], report)
}

func (p pages) askToDeleteFilm(c *office.Call) error {
	v, err := p.filmView(c)
	if err != nil {
		return err
	}
	return c.Page(confirmPage, confirmation{
		Question: "Delete " + v.Title + "?", Button: "Delete the film", Back: filmPath(v.ID),
		Effect: "Its poster and its opening go with it. A film that has shows, past or coming, can only be merged into another.",
	})
}

func (p pages) deleteFilm(c *office.Call) error {
	v, err := p.filmView(c)
	if err != nil {
		return err
	}
	if err := p.Programme.DeleteMovie(c.Context(), v.ID); err != nil {
		return c.Refuse(err, filmPage, v)
	}
	return c.Done(filmsPath, "%s is deleted.", v.Title)
}
