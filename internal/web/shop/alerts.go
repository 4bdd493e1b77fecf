package shop

import (
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/alerts"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
)

var askPage, alertPage = newPage("alert-ask"), newPage("alert")

// alertForm asks to be told when a film goes on sale.
type alertForm struct {
	Film           string
	CanMail        bool
	Email, Problem string
}

func (s shop) alertForm(in city, movie catalog.Movie) alertForm {
	return alertForm{Film: in.FilmPath(movie), CanMail: s.Customers.CanMail()}
}

func (s shop) askForAlert(c *web.Call) error {
	in, movie, err := s.loadFilm(c)
	if err != nil {
		return err
	}
	cinemas, err := s.Search.RecentCinemas(c.Context(), in.ID.String())
	if err != nil {
		return err
	}
	coming, err := s.findComing(c.Context(), in, cinemas, movie.ID)
	if err != nil {
		return err
	}
	form := s.alertForm(in, movie)
	if coming == nil { // the page was open while it went on sale, or was called off
		return c.Redirect(form.Film)
	}
	form.Email = strings.TrimSpace(c.PostForm.Get("email"))
	own, err := s.ownEmail(c)
	if err != nil {
		return err
	}
	path := ""
	if own != "" && names.EmailKey(own) == names.EmailKey(form.Email) {
		path, err = s.Alerts.Add(c.Context(), in.ID, movie.ID, own, c.Language.Tag)
	} else {
		err = s.AskForAlert(c.Context(), c.Client(), in.ID, movie.ID, form.Email, c.Language.Tag)
	}
	switch {
	case err == nil && path != "":
		return c.Redirect(path)
	case err != nil && !web.Refused(err):
		return err
	}
	status, problem := c.Explain(err)
	form.Problem = problem
	return c.Render(status, askPage, struct {
		Title string
		Form  alertForm
	}{movie.Title, form})
}

// ownEmail is the address that a visitor has proved by signing in, if any.
func (s shop) ownEmail(c *web.Call) (string, error) {
	v, err := s.visitor(c)
	if err != nil {
		return "", err
	}
	own, err := s.withOwnContact(c.Context(), v, booking.Contact{})
	return own.Email, err
}

// alertLine is an alert with its links.
type alertLine struct {
	alerts.Alert
	Path, Film string
}

func (s shop) alertLine(a alerts.Alert) alertLine {
	return alertLine{a, s.Alerts.Path(a), alerts.FilmPath(a)}
}

func (s shop) ownAlerts(c *web.Call, email string) (lines []alertLine, err error) {
	own, err := s.Alerts.Of(c.Context(), email)
	for _, a := range own {
		if a.Confirmed { // anybody may have asked for the others
			lines = append(lines, s.alertLine(a))
		}
	}
	return lines, err
}

func (s shop) loadAlert(c *web.Call) (alerts.Alert, error) {
	return s.Alerts.ByLink(c.Context(), c.PathValue("token"))
}

// alert changes nothing, since mail scanners open links.
func (s shop) alert(c *web.Call, a alerts.Alert) error {
	return c.Render(http.StatusOK, alertPage, struct {
		alertLine
		CanMail bool
	}{s.alertLine(a), s.Customers.CanMail()})
}

func (s shop) answerAlert(c *web.Call, a alerts.Alert) error {
	answer := s.Alerts.Confirm
	if c.PostForm.Has("withdraw") {
		answer = s.Alerts.Withdraw
	}
	if err := answer(c.Context(), a); err != nil {
		return err
	}
	return c.Redirect(c.URL.Path)
}
