package setup

import (
	"cmp"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/internal/web/office"
)

var (
	filmsPage = newPage("films")
	filmPage  = newPage("film")
)

// filmView is a film. It has no ID while it is being added.
type filmView struct {
	catalog.Release
	ID catalog.ID
	// PosterTag is empty unless a poster was uploaded.
	PosterTag string
	Form      form
}

// Opens says when sales begin, if that is set.
func (v filmView) Opens() string {
	if start, err := time.Parse(walltime.Layout, v.OnSale); err == nil {
		return start.Format("Mon 2 Jan 2006, 15:04")
	}
	return v.OnSale
}

// Queues reports whether the film asks for a waiting room.
func (v filmView) Queues() bool { return catalog.RoomAuto.Queues(v.Opening) }

func filmForm(r *catalog.Release) form {
	onSale := text("on_sale", "Sales begin", &r.OnSale).hint("On each cinema’s own clock. Empty means at once.").then(func(typed string) error {
		r.OnSale = strings.Replace(typed, "T", " ", 1)
		return nil
	})
	// An instant with its offset, as a file can give, does not fit a browser's own input.
	if _, err := time.Parse(walltime.Layout, r.OnSale); err == nil || r.OnSale == "" {
		onSale.Kind, onSale.Value = "datetime-local", strings.Replace(r.OnSale, " ", "T", 1)
	}
	queues := catalog.RoomAuto.Queues(r.Opening)
	room := check("waiting_room", "Buyers queue in a waiting room", &queues).hint("Without this, one opens by itself in a rush.").then(func(string) error {
		if r.WaitingRoom = nil; queues {
			r.WaitingRoom = &queues
		}
		return nil
	})
	distinct := check(programme.LookalikeField, "It is a different film", &r.Distinct)
	distinct.Asked = true
	return form{
		{Fields: []*field{text("title", "Title", &r.Title).required().hint("Running time, rating and language are set for each show."), distinct}},
		{Title: "Opening", Hint: "For all shows of this film, unless a show has its own.", Fields: []*field{onSale, room}},
	}
}

func (p pages) films(c *office.Call) error {
	found, err := p.Programme.FindMovies(c.Context(), c.FormValue("q"), c.FormValue("cursor"))
	if err != nil {
		return err
	}
	view := struct {
		catalog.Page[filmView]
		Search string
	}{catalog.Page[filmView]{Next: found.Next}, c.FormValue("q")}
	for _, movie := range found.Items {
		tag, err := p.Brand.PosterTag(c.Context(), movie.ID)
		if err != nil {
			return err
		}
		view.Items = append(view.Items, filmView{Release: catalog.Release{Title: movie.Title, Opening: movie.Opening}, ID: movie.ID, PosterTag: tag})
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
	if v.ID, err = catalog.ParseID(c.PathValue("film")); err != nil {
		return v, err
	}
	if v.Release, err = p.Programme.Release(c.Context(), v.ID); err != nil {
		return v, err
	}
	v.Form = filmForm(new(v.Release))
	v.PosterTag, err = p.Brand.PosterTag(c.Context(), v.ID)
	return v, err
}

func (p pages) film(c *office.Call) error {
	v, err := p.filmView(c)
	if err != nil {
		return err
	}
	return c.Page(filmPage, v)
}

func (p pages) saveFilm(c *office.Call) error {
	v, err := p.filmView(c)
	if err != nil {
		return err
	}
	report, err := p.Programme.EditMovie(c.Context(), v.ID, editing(c, &v.Form, filmForm))
	if err != nil {
		return v.Form.refuse(c, err, filmPage, v)
	}
	return done(c, filmPath(v.ID), v.Title+": "+strings.ToLower(v.Form.saved()), report)
}

func (p pages) uploadPoster(c *office.Call) error {
	v, err := p.filmView(c)
	if err != nil {
		return err
	}
	if err := p.takePoster(c, v.ID); err != nil {
		return c.Refuse(err, filmPage, v)
	}
	return c.Done(filmPath(v.ID), "%s has its new poster.", v.Title)
}

func (p pages) takePoster(c *office.Call, film catalog.ID) error {
	// The form takes more than an image may have, so that the refusal of a phone's photograph names the real limit.
	if err := c.ParseUpload(8 * brand.MaxImageBytes >> 20); err != nil {
		return err
	}
	files, err := c.Files("poster")
	if len(files) == 0 {
		return cmp.Or(err, error(fault.New(fault.Invalid, "choose an image first")))
	}
	return p.Brand.SetPoster(c.Context(), film, files[0].Data)
}

func (p pages) askToRemovePoster(c *office.Call) error {
	v, err := p.filmView(c)
	if err != nil {
		return err
	}
	return c.Page(confirmPage, confirmation{
		Question: "Remove the poster of " + v.Title + "?", Button: "Remove the poster", Back: filmPath(v.ID),
		Effect: "Buyers at every cinema will see one that is drawn from the title. The image is not kept.",
	})
}

func (p pages) removePoster(c *office.Call) error {
	v, err := p.filmView(c)
	if err == nil {
		err = p.Brand.RemovePoster(c.Context(), v.ID)
	}
	if err != nil {
		return err
	}
	return c.Done(filmPath(v.ID), "The poster of %s is removed.", v.Title)
}
