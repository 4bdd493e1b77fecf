package shop

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

// widgetParameters are the widget's looks, and what its visitor has chosen: "in" is a city among several.
var widgetParameters = []string{"posters", "in", "date", "from"}

var (
	widgetPage   = newPage("widget")
	widgetStyles = string(web.AssetContent("embed.css"))
)

// widgetView is what assets/embed.js puts on another site.
type widgetView struct {
	Styles  string
	Posters bool
	// OneFilm is set if the site asks for one film's times.
	OneFilm bool
	// Cities is empty unless there is a choice.
	Cities []city
	City   city
	Days   []widgetDay
	Films  []widgetFilm
	// Problem says what is wrong with the snippet.
	Problem string
	// Shop is the page with the same shows.
	Shop string
}

// widgetDay has the parameters that choose a day.
type widgetDay struct {
	day
	Value, From string
}

type widgetFilm struct {
	// First stands for the film.
	First showtime
	URL   string
	Facts facts
	Rows  []widgetRow
}

// widgetRow is a film's times at one cinema, or on one day.
type widgetRow struct {
	Label i18n.Text
	Shows []showtime
}

func (s shop) widget(c *web.Call) error {
	view := &widgetView{Styles: widgetStyles, Posters: c.Form.Get("posters") != "no", OneFilm: c.Form.Get("film") != "", Shop: "/"}
	status, err := http.StatusOK, s.fillWidget(c, view)
	if namesNothing(err) {
		status, view.Problem = web.Status(err), c.Message(err)
	} else if err != nil {
		return err
	}
	c.W.Header().Set("X-Robots-Tag", "noindex")
	return c.Render(status, widgetPage, view)
}

func (s shop) fillWidget(c *web.Call, view *widgetView) error {
	sel, err := s.loadSelection(c)
	if err != nil {
		return err
	}
	cities, err := s.citiesShowing(c.Context(), sel)
	if err != nil || len(cities) == 0 {
		return err
	}
	view.City = cities[max(0, slices.IndexFunc(cities, func(in city) bool { return in.ID.String() == c.Form.Get("in") }))]
	view.Shop = sel.shopPath(view.City, readFilters(&url.URL{}))
	if sel.missing {
		return nil
	}
	if len(cities) > 1 {
		view.Cities = cities
	}
	p, err := s.programme(c, view.City, sel.movie.ID)
	if err != nil {
		return err
	}
	view.Shop = sel.shopPath(view.City, p.filters)

	cinema := sel.cinema
	if len(p.Cinemas) == 1 {
		cinema = p.Cinemas[0]
	}
	if cinema != nil && (view.OneFilm || c.Form.Has("kind")) {
		return s.listDaysAtOnce(c, view, sel, p.filters)
	}
	for _, d := range p.Days {
		address, _ := url.Parse(d.URL) // it was made from a request's
		view.Days = append(view.Days, widgetDay{d, address.Query().Get("date"), address.Query().Get("from")})
	}
	view.addFilms(sel, p.shows, p.filters, func(shows []showtime) (rows []widgetRow) {
		if cinema != nil {
			return []widgetRow{{Shows: shows}}
		}
		for _, there := range byCinema(shows) {
			rows = append(rows, widgetRow{i18n.Raw(there[0].Cinema), there})
		}
		return rows
	})
	return nil
}

// listDaysAtOnce is for a few shows at one cinema, which would leave most tabs of days nearly empty.
func (s shop) listDaysAtOnce(c *web.Call, view *widgetView, sel selection, f filters) error {
	shows, err := s.upcoming(c.Context(), sel.query(), f, catalog.MaxPageSize)
	view.addFilms(sel, shows, f, func(shows []showtime) (rows []widgetRow) {
		days := groupBy(shows, showtime.date)
		for _, day := range days[:min(len(days), daysListed)] {
			rows = append(rows, widgetRow{longDate(day[0].day()), day})
		}
		return rows
	})
	return err
}

func (v *widgetView) addFilms(sel selection, shows []showtime, f filters, rows func([]showtime) []widgetRow) {
	for _, shows := range groupBy(shows, func(s showtime) catalog.ID { return s.MovieID }) {
		first := shows[0]
		sel.movie = catalog.Movie{ID: first.MovieID, Title: first.Movie}
		v.Films = append(v.Films, widgetFilm{first, sel.shopPath(v.City, f), factsOf(first.Details, first.MinimumAge), rows(shows)})
	}
}

// Scarce reports whether a buyer should hear of the show's Fullness before choosing it.
func (s showtime) Scarce() bool { return s.early || s.SeatsAvailable <= fewSeats }
