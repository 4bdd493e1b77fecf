package setup

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/internal/web/office"
)

var filmsPage, filmPage = newPage("films"), newPage("film")

// filmView is a film. It has no ID while it is being added.
type filmView struct {
	catalog.Release
	ID catalog.ID
	// PosterTag and StillTag are empty unless that picture was uploaded.
	PosterTag, StillTag string
	// Waiting is how many have asked to be told when it goes on sale.
	Waiting int
	Form    form
}

// Opens says when sales begin, if that is set.
func (v filmView) Opens() i18n.Text {
	if start, err := time.Parse(walltime.Layout, v.OnSale); err == nil {
		return i18n.Time(start, "Mon 2 Jan 2006, 15:04")
	}
	return i18n.Raw(v.OnSale)
}

// Queues reports whether the film asks for a waiting room.
func (v filmView) Queues() bool { return catalog.RoomAuto.Queues(v.Opening) }

func filmForm(r *catalog.Release) form {
	onSale := text("on_sale", i18n.Message("Sales begin"), &r.OnSale).hint("On each cinema’s own clock. Empty means at once.").
		then(func(typed string) error {
			r.OnSale = strings.Replace(typed, "T", " ", 1)
			return nil
		})
	// An instant with its offset, as a file can give, does not fit a browser's own input.
	if _, err := time.Parse(walltime.Layout, r.OnSale); err == nil || r.OnSale == "" {
		onSale.Kind, onSale.Value = "datetime-local", strings.Replace(r.OnSale, " ", "T", 1)
	}
	queues := catalog.RoomAuto.Queues(r.Opening)
	room := check("waiting_room", i18n.Message("Buyers queue in a waiting room"), &queues).hint("Without this, one opens by itself in a rush.")
	room.then(func(string) error {
		r.WaitingRoom = nil
		if queues {
			r.WaitingRoom = &queues
		}
		return nil
	})
	distinct := check(programme.LookalikeField, i18n.Message("It is a different film"), &r.Distinct)
	distinct.HiddenUntilRefused = true
	title := text("title", i18n.Message("Title"), &r.Title).required().hint("Running time, rating and language are set for each show.")
	age := count("minimum_age", i18n.Message("Minimum age"), &r.MinimumAge).unit("years").
		hint("Shown to buyers and at the door. Ticket types for anyone younger are not sold.")
	r.Terms = cmp.Or(r.Terms, &catalog.Terms{})
	return append(form{
		{Fields: []*field{title, distinct, age, text("distributor", i18n.Message("Distributor"), &r.Distributor)}},
		{Title: i18n.Message("For its page"), Fields: []*field{
			paragraph("synopsis", i18n.Message("Synopsis"), &r.Synopsis), nameList("cast", i18n.Message("Cast"), &r.Cast).hint("One name to a line."),
			nameList("genres", i18n.Message("Genres"), &r.Genres).hint("One to a line."), text("director", i18n.Message("Director"), &r.Director),
			count("year", i18n.Message("Year"), &r.Year), text("country", i18n.Message("Country"), &r.Country),
			text("trailer", i18n.Message("Trailer"), &r.Trailer).example("https://").hint("A link to it on any site."),
			date("coming_soon", i18n.Message("Coming soon, from"), &r.ComingSoon).hint("Announces it to everybody, until it is on sale or this day is over."),
		}},
		{Title: i18n.Message("Opening"), Hint: i18n.Message("For all shows of this film, unless a show has its own."), Fields: []*field{onSale, room}},
		{Title: i18n.Message("Tax"), Fields: []*field{text("tax_class", i18n.Message("Tax class"), &r.TaxClass).
			hint("For a film that is exempt or taxed otherwise. It applies at each cinema that has a tax class of this name, under Prices.")}},
	}, termsSections(r.Terms)...)
}

func (p pages) films(c *office.Call) error {
	found, err := p.Search.FindMovies(c.Context(), c.FormValue("q"), c.FormValue("cursor"))
	if err != nil {
		return err
	}
	view := struct {
		catalog.Page[filmView]
		Search string
	}{catalog.Page[filmView]{Next: found.Next}, c.FormValue("q")}
	ids := make([]catalog.ID, len(found.Items))
	for i, movie := range found.Items {
		ids[i] = movie.ID
	}
	tags, err := p.Brand.PictureTags(c.Context(), brand.Poster, ids)
	if err != nil {
		return err
	}
	for i, movie := range found.Items {
		view.Items = append(view.Items, filmView{Release: movie.Release(), ID: movie.ID, PosterTag: tags[i]})
	}
	return c.Page(filmsPage, view)
}

func (pages) newFilm(c *office.Call) error {
	return c.Page(filmPage, filmView{Form: filmForm(&catalog.Release{})})
}

func (p pages) addFilm(c *office.Call) error {
	var release catalog.Release
	f := filmForm(&release)
	if err := f.read(c.PostForm); err != nil {
		return f.refuse(c, err, filmPage, filmView{Form: f})
	}
	id, report, err := p.Programme.AddMovie(c.Context(), release)
	switch {
	case err != nil:
		return f.refuse(c, err, filmPage, filmView{Form: f})
	case report.Movies.Added == 0:
		return c.Done(filmPath(id), "%s is there already.", release.Title)
	}
	return c.Done(filmPath(id), "%s is added. Give it shows in a cinema’s programme.", release.Title)
}

func filmPath(id catalog.ID) string { return filmsPath + "/" + id.String() }

func (p pages) filmView(c *office.Call) (v filmView, err error) {
	v.ID, err = catalog.ParseID(c.PathValue("film"))
	if err != nil {
		return v, err
	}
	v.Release, err = p.Programme.Release(c.Context(), v.ID)
	if err != nil {
		return v, err
	}
	v.Form = filmForm(new(v.Release))
	v.PosterTag, err = p.Brand.PictureTag(c.Context(), brand.Poster, v.ID)
	if err != nil {
		return v, err
	}
	v.StillTag, err = p.Brand.PictureTag(c.Context(), brand.Still, v.ID)
	if err != nil {
		return v, err
	}
	v.Waiting, err = p.Alerts.Waiting(c.Context(), v.ID)
	return v, err
}

func (p pages) saveFilm(c *office.Call, v filmView) error {
	report, err := p.Programme.EditMovie(c.Context(), v.ID, editing(c, &v.Form, filmForm))
	if err != nil {
		return v.Form.refuse(c, err, filmPage, v)
	}
	return done(c, filmPath(v.ID), v.Form.savedFor(v.Title), report)
}

var mergeFilmPage = newPage("mergefilm")

// askToMergeFilm lists the other films, and asks once one is chosen.
func (p pages) askToMergeFilm(c *office.Call, v filmView) error {
	if c.FormValue("into") != "" {
		return p.confirmMerge(c, v)
	}
	found, err := p.Search.FindMovies(c.Context(), c.FormValue("q"), c.FormValue("cursor"))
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
	effect := i18n.Message("Its shows, tickets, takings and coupons become those of %s, at every cinema, and this cannot be undone.", kept.Title)
	kept.Opening = kept.Or(v.Opening)
	if opens := (filmView{Release: kept}).Opens(); opens != nil {
		effect = sentences(effect, i18n.Message("Sales for both begin on %s.", opens))
	}
	return c.Page(confirmPage, confirmation{
		Question: i18n.Message("Merge %s into %s?", v.Title, kept.Title), Effect: effect,
		Button: i18n.Message("Merge the films"), Back: filmPath(v.ID),
	})
}

func (p pages) mergeFilm(c *office.Call, v filmView) error {
	into, err := catalog.ParseID(c.FormValue("into"))
	if err != nil {
		return err
	}
	report, err := p.Programme.MergeMovie(c.Context(), v.ID, into)
	if err != nil {
		return err
	}
	return done(c, filmPath(into), report.Wordings.Of(report.Changes)[0], report)
}

func (p pages) askToDeleteFilm(c *office.Call, v filmView) error {
	return c.Page(confirmPage, confirmation{
		Question: i18n.Message("Delete %s?", v.Title), Button: i18n.Message("Delete the film"), Back: filmPath(v.ID),
		Effect: i18n.Message("Its pictures and its opening go with it. A film that has shows, past or coming, can only be merged into another."),
	})
}

func (p pages) deleteFilm(c *office.Call, v filmView) error {
	if err := p.Programme.DeleteMovie(c.Context(), v.ID); err != nil {
		return c.Refuse(err, filmPage, v)
	}
	return c.Done(filmsPath, "%s is deleted.", v.Title)
}
