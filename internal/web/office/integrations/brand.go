package integrations

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

// maxFormMegabytes leaves it to the brand to refuse a logo that is a little too large.
const maxFormMegabytes = 4

var brandPage = newPage("brand")

type brandView struct {
	Form    office.Form
	HasLogo bool
}

func (brandView) Languages() []*i18n.Language { return i18n.All() }

// Ticked reports whether the form has a language's box ticked.
func (v brandView) Ticked(l *i18n.Language) bool {
	return slices.Contains(v.Form.Values["languages"], l.Tag)
}

func (p pages) brandView(c *office.Call) (brandView, error) {
	stored, err := p.Brand.Get(c.Context())
	languages := office.Field{Name: "languages", Label: i18n.Message("Languages"), Stored: stored.Languages.All()}
	form := office.NewForm(
		office.Input("name", i18n.Message("The shop’s name"), stored.Name),
		office.Input("colour", i18n.Message("Colour"), stored.Colour), languages)
	return brandView{form, stored.HasLogo}, err
}

func (p pages) setBrand(c *office.Call, v brandView) error {
	err := c.ParseUpload(maxFormMegabytes)
	if err == nil {
		// A form that is shown again has lost its file, so the logo is stored whatever else is wrong.
		err = cmp.Or(p.setLogo(c), v.Form.Merge(c.PostForm))
	}
	if err == nil {
		err = p.Brand.Change(c.Context(), brand.Change{
			Name: v.Form.Change("name"), Colour: v.Form.Change("colour"), Languages: (*catalog.Names)(v.Form.Change("languages")),
		})
	}
	if err != nil {
		return c.Refuse(err, brandPage, v)
	}
	return c.Done(brandPath, "The brand is saved")
}

func (p pages) setLogo(c *office.Call) error {
	if c.PostFormValue("no_logo") != "" {
		return p.Brand.RemoveLogo(c.Context())
	}
	files, err := c.Files("logo")
	if len(files) == 0 {
		return err
	}
	return p.Brand.SetLogo(c.Context(), files[0].Data)
}
