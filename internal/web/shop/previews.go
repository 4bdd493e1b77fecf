package shop

import (
	"cmp"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

// maxPreviewLetters is more than any messenger shows of a description.
const maxPreviewLetters = 200

// previewCity shows the poster of the film that has the most shows.
func previewCity(c *web.Call, in city, films []filmCard) {
	preview := web.Preview{
		Title: c.Language.T("What’s on in %s", in.Name), Description: c.Language.T("Films, showtimes and tickets."), Path: c.URL.Path,
	}
	if len(films) > 0 {
		preview.Movie = films[0].ID
	}
	c.SetPreview(preview)
}

func previewFilm(c *web.Call, in city, movie catalog.Movie) {
	c.SetPreview(web.Preview{
		Title: c.Language.Own(movie.Title), Description: describe(c.Language, movie.Synopsis, in), Path: in.FilmPath(movie), Movie: movie.ID,
	})
}

// previewSeason shows the poster of its next show.
func previewSeason(c *web.Call, in city, season catalog.Season, next showtime) {
	c.SetPreview(web.Preview{
		Title: c.Language.Own(season.Name), Description: describe(c.Language, season.Description, in),
		Path: in.SeasonPath(season), Movie: next.MovieID,
	})
}

func previewCinema(c *web.Call, in city, cinema *catalog.Cinema) {
	c.SetPreview(web.Preview{Title: cinema.Name, Description: describe(c.Language, cinema.Address, in), Path: cinemaPath(cinema)})
}

// describe shortens the cinema's own words, or stands in for them.
func describe(l *i18n.Language, text string, in city) string {
	text = l.Own(text)
	if letters := []rune(text); len(letters) > maxPreviewLetters {
		text = string(letters[:maxPreviewLetters]) + "…"
	}
	return cmp.Or(display.Line(text), l.T("Showtimes and tickets in %s.", in.Name))
}

// previewShow gives a hidden show none, since messengers keep what they fetch.
func previewShow(c *web.Call, show *catalog.Show) {
	if show.Visibility.Hidden() {
		return
	}
	c.SetPreviewFunc(func() web.Preview {
		description := display.When(show.Cinema, show.Start).In(c.Language) + " · " + display.Where(show).In(c.Language)
		return web.Preview{Title: c.Language.Own(show.Movie.Title), Description: description, Path: showPath(show.ID), Movie: show.Movie.ID}
	})
}
