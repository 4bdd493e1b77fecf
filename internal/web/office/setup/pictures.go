package setup

import (
	"cmp"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// picture is one of a film's pictures, with the words for it. Each %s is the title.
type picture struct {
	kind                       brand.Picture
	uploadAction, removeAction i18n.Text
	// These are given the film's title.
	uploaded, removed, question func(title string) i18n.Text
	removal                     confirmation
}

var pictures = []picture{
	{
		brand.Poster, i18n.Message("Upload a poster"), i18n.Message("Remove a poster"),
		func(title string) i18n.Text { return i18n.Message("%s has its new poster.", title) },
		func(title string) i18n.Text { return i18n.Message("The poster of %s is removed.", title) },
		func(title string) i18n.Text { return i18n.Message("Remove the poster of %s?", title) },
		confirmation{
			Button: i18n.Message("Remove the poster"),
			Effect: i18n.Message("Buyers at every cinema will see one that is drawn from the title. The image is not kept."),
		},
	},
	{
		brand.Still, i18n.Message("Upload a still"), i18n.Message("Remove a still"),
		func(title string) i18n.Text { return i18n.Message("%s has its new still.", title) },
		func(title string) i18n.Text { return i18n.Message("The still of %s is removed.", title) },
		func(title string) i18n.Text { return i18n.Message("Remove the still of %s?", title) },
		confirmation{Button: i18n.Message("Remove the still"), Effect: i18n.Message("The image is not kept.")},
	},
}

func (p pages) pictureRoutes() (routes []office.Route) {
	for _, pic := range pictures {
		path, slot := filmsPath+"/{film}/"+string(pic.kind), pictureSlot{p, pic}
		routes = append(routes,
			office.Route{Pattern: "POST " + path, Action: pic.uploadAction.String(), Handle: web.Load(p.filmView, slot.upload)},
			office.Route{Pattern: "GET " + path + "/remove", Handle: web.Load(p.filmView, slot.askToRemove)},
			office.Route{Pattern: "POST " + path + "/remove", Action: pic.removeAction.String(), Handle: web.Load(p.filmView, slot.remove)},
		)
	}
	return routes
}

type pictureSlot struct {
	pages
	picture
}

func (s pictureSlot) upload(c *office.Call, v filmView) error {
	if err := s.take(c, v.ID); err != nil {
		return c.Refuse(err, filmPage, v)
	}
	return c.Done(filmPath(v.ID), "%s", s.uploaded(v.Title))
}

func (s pictureSlot) take(c *office.Call, film catalog.ID) error {
	// The form takes more than an image may have, so that the refusal of a phone's photograph names the real limit.
	if err := c.ParseUpload(8 * brand.MaxImageBytes >> 20); err != nil {
		return err
	}
	files, err := c.Files(string(s.kind))
	if len(files) == 0 {
		return cmp.Or(err, error(fault.New(fault.Invalid, "choose an image first")))
	}
	return s.Brand.SetPicture(c.Context(), s.kind, film, files[0].Data)
}

func (s pictureSlot) askToRemove(c *office.Call, v filmView) error {
	ask := s.removal
	ask.Question, ask.Back = s.question(v.Title), filmPath(v.ID)
	return c.Page(confirmPage, ask)
}

func (s pictureSlot) remove(c *office.Call, v filmView) error {
	if err := s.Brand.RemovePicture(c.Context(), s.kind, v.ID); err != nil {
		return err
	}
	return c.Done(filmPath(v.ID), "%s", s.removed(v.Title))
}
