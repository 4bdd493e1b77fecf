package setup

import (
	"net/url"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

const seasonsPath = filmsPath + "/seasons"

var seasonsPage = newPage("seasons")

func (p pages) seasonRoutes() []office.Route {
	return []office.Route{
		{Pattern: "GET " + seasonsPath, Handle: office.View(seasonsPage, p.seasonsView)},
		{Pattern: "POST " + seasonsPath, Action: "Save a season", Handle: web.Load(p.seasonsView, p.saveSeason)},
		{Pattern: "POST " + seasonsPath + "/remove", Action: "Delete a season", Handle: p.deleteSeason},
	}
}

// seasonsView is the form of the season that the address names, or else the list with a form for a new one.
type seasonsView struct {
	All  []catalog.Season
	Name string
	Form form
}

// PathOf is the address of a season's form.
func (seasonsView) PathOf(name string) string {
	return seasonsPath + "?season=" + url.QueryEscape(name)
}

func seasonForm(s *catalog.Season) form {
	return form{{Fields: []*field{
		text("name", i18n.Message("Name"), &s.Name).required(),
		text("tag", i18n.Message("Tag"), &s.Tag).placeholder("The name").hint("Give this tag to its shows, in a cinema’s programme."),
		paragraph("description", i18n.Message("Description"), &s.Description),
	}}}
}

func (p pages) seasonsView(c *office.Call) (v seasonsView, err error) {
	var season catalog.Season
	if name := c.FormValue("season"); name == "" {
		v.All, err = p.Programme.Seasons(c.Context())
	} else {
		season, err = p.Programme.Season(c.Context(), name)
	}
	v.Name, v.Form = season.Name, seasonForm(&season)
	return v, err
}

func (p pages) saveSeason(c *office.Call, v seasonsView) error {
	if v.Name == "" {
		return p.addSeason(c, v)
	}
	report, err := p.Programme.EditSeason(c.Context(), v.Name, editing(c, &v.Form, seasonForm))
	if err != nil {
		return v.Form.refuse(c, err, seasonsPage, v)
	}
	return done(c, seasonsPath, v.Form.savedFor(v.Name), report)
}

func (p pages) addSeason(c *office.Call, v seasonsView) error {
	var season catalog.Season
	err := editing(c, &v.Form, seasonForm)(&season)
	if err == nil {
		_, err = p.Programme.AddSeason(c.Context(), season)
	}
	if err != nil {
		return v.Form.refuse(c, err, seasonsPage, v)
	}
	return c.Done(seasonsPath, "%s is added. Buyers see it once a public show has the tag “%s”.", season.Name, season.ShowTag())
}

func (p pages) deleteSeason(c *office.Call) error {
	season, err := p.Programme.Season(c.Context(), c.FormValue("season"))
	if err == nil {
		err = p.Programme.DeleteSeason(c.Context(), season.Name)
	}
	if err != nil {
		return err
	}
	return c.Done(seasonsPath, "%s is deleted. Its shows are still on sale.", season.Name)
}
