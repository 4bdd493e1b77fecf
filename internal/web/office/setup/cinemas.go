package setup

import (
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/web/office"
)

var (
	cinemasPage   = newPage("cinemas")
	addCinemaPage = newPage("addcinema")
)

type cinemasView struct {
	catalog.Page[*catalog.Cinema]
	Search string
	// Door is the page that the member's work at a cinema begins with.
	Door            string
	Manages, CanAdd bool
}

func (p pages) cinemas(c *office.Call) (err error) {
	v := cinemasView{Search: c.FormValue("q"), Door: "door", Manages: c.Member.Is(staff.Manager)}
	if v.CanAdd = v.Manages && c.Member.Everywhere(); c.Member.Is(staff.Cashier) {
		v.Door = "today"
	}
	if v.Page, err = p.Programme.Within(c.Member.Access()).FindCinemas(c.Context(), v.Search, c.FormValue("cursor")); err != nil {
		return err
	}
	if len(v.Items) == 0 && v.CanAdd && c.URL.RawQuery == "" {
		return p.newCinema(c)
	}
	return c.Page(cinemasPage, v)
}

type addCinemaView struct {
	Form  form
	First bool
}

func (p pages) addCinemaView(c *office.Call, v *catalog.Venue) (addCinemaView, error) {
	var base int64
	basePrice := money("prices."+catalog.Regular, "Price of a seat", &base, &v.Currency, v.Locale).required().then(func(string) error {
		v.Prices = map[string]int64{catalog.Regular: base}
		return nil
	}).hint("With tax. You can add classes, ticket types and surcharges later.")
	others, err := p.Programme.Cinemas(c.Context(), "", "")
	return addCinemaView{form{{Fields: slices.Concat(nameFields(v), placeFields(v), []*field{basePrice})}}, len(others.Items) == 0}, err
}

func (p pages) newCinema(c *office.Call) error {
	view, err := p.addCinemaView(c, &catalog.Venue{})
	if err != nil {
		return err
	}
	return c.Page(addCinemaPage, view)
}

func (p pages) addCinema(c *office.Call) error {
	var venue catalog.Venue
	var id catalog.ID
	var report catalog.Report
	view, err := p.addCinemaView(c, &venue)
	if err == nil {
		err = view.Form.read(c.PostForm)
	}
	if err == nil {
		id, report, err = p.Programme.AddCinema(c.Context(), venue)
	}
	switch {
	case err != nil:
		return view.Form.refuse(c, err, addCinemaPage, view)
	case report.Cinemas.Added == 0:
		return c.Done(setupPath(id)+"/screens", "%s is there already.", venue.Name)
	}
	return c.Done(setupPath(id)+"/screens/"+newScreen, "%s is added.", venue.Name)
}
