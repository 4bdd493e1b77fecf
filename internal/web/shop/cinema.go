package shop

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
)

var cinemaPage = newPage("cinema")

func cinemaPath(cinema *catalog.Cinema) string { return "/cinemas/" + titled(cinema.Name, cinema.ID) }

type cinemaView struct {
	*catalog.Cinema
	// Times leads to its shows.
	Times, Canonical string
	Theatre          *theatre
}

// Map is a search for the address, which tells nobody anything until it is followed.
func (v cinemaView) Map() string {
	place := v.Address
	if !strings.Contains(names.SearchKey(place), names.SearchKey(v.City)) {
		place += ", " + v.City
	}
	return "https://www.openstreetmap.org/search?query=" + url.QueryEscape(place)
}

// Dial is the phone number without what is only there to be read.
func (v cinemaView) Dial() string {
	return strings.Map(func(r rune) rune {
		if r == '+' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, strings.Replace(v.Phone, "(0)", "", 1))
}

func (s shop) cinema(c *web.Call) error {
	id, err := trailingID(c.PathValue("cinema"))
	if err != nil {
		return err
	}
	cinema, err := s.Programme.Cinema(c.Context(), id)
	if err != nil {
		return err
	}
	c.AtCinema(cinema)
	in, err := s.cityOf(c.Context(), cinema)
	if err != nil {
		return err
	}
	view := cinemaView{cinema, in.Path + "?cinema=" + id.String(), s.absolute(cinemaPath(cinema)), s.theatre(cinema)}
	view.Theatre.Context = schemaOrg
	previewCinema(c, in, cinema)
	return c.Render(http.StatusOK, cinemaPage, view)
}
