// Package customers is the office's pages for finding a customer, and for what staff do for one.
//
// A search is a POST and a page goes by an id, so that nobody is named in an address or in the log.
package customers

import (
	"bytes"
	"embed"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/directory"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

const path = "/office/cinemas/{cinema}/customers"

//go:embed pages
var templates embed.FS

var (
	newPage   = office.Pages(templates)
	indexPage = newPage("index")
)

type pages struct{ *app.App }

// Routes lists the pages.
func Routes(a *app.App) []office.Route {
	p := pages{a}
	return slices.Concat(office.ForRole(staff.Cashier, []office.Route{
		{Pattern: "GET " + path, Menu: "Customers", Handle: func(c *office.Call) error { return c.Page(indexPage, search{frame: newFrame(c)}) }},
		{Pattern: "POST " + path, Unlogged: true, Handle: p.find},
		{Pattern: "POST " + path + "/open", Action: "Add a customer", Handle: p.open},
		{Pattern: "GET " + path + "/{customer}", Handle: web.Load(p.customerOf, p.show)},
		{Pattern: "POST " + path + "/{customer}/name", Action: "Rename a customer", Handle: web.Load(p.customerOf, p.rename)},
		{Pattern: "POST " + path + "/{customer}/newsletter", Action: "Record a consent", Handle: web.Load(p.customerOf, p.setNewsletter)},
	}), office.ForRole(staff.Manager, []office.Route{
		{Pattern: "POST " + path + "/{customer}/points", Action: "Credit points", Handle: web.Load(p.customerOf, p.credit)},
		{Pattern: "GET " + path + "/import", Handle: func(c *office.Call) error { return c.Page(importPage, importView{frame: newFrame(c)}) }},
		{Pattern: "POST " + path + "/import/preview", Unlogged: true, Handle: p.previewImport},
		{Pattern: "POST " + path + "/import", Action: "Import customers and tickets", Handle: p.runImport},
		{Pattern: "POST /office/customers/{customer}/merge/find", Shared: true, Unlogged: true, Handle: web.Load(p.customerOf, p.findOther)},
		{Pattern: "POST /office/customers/{customer}/merge", Shared: true, Action: "Merge two customers", Handle: web.Load(p.customerOf, p.merge)},
		{Pattern: "GET /office/customers/newsletter.csv", Shared: true, Action: "Export the newsletter's subscribers", Handle: p.exportNewsletter},
	}))
}

// frame is what every page has.
type frame struct {
	Cinema *catalog.Cinema
	Path   string
	// Manager may give points. OfAll is one who works at every cinema, and so may change what they share.
	Manager, OfAll bool
}

func newFrame(c *office.Call) frame {
	f := frame{Cinema: c.MenuCinema(), Path: office.CinemasPath, Manager: c.Member.Is(staff.Manager)}
	if f.Cinema != nil {
		f.Path = office.CinemaPath(f.Cinema.ID) + "/customers"
	}
	f.OfAll = f.Manager && c.WorksAtAll()
	return f
}

// PathOf is the address of a customer's page.
func (f frame) PathOf(customer *booking.Customer) string { return f.Path + "/" + customer.ID.String() }

// reach is the member as a caller. In a business of one cinema, whoever works there reaches everybody.
func reach(c *office.Call) access.Caller {
	caller := c.Caller()
	if c.WorksAtAll() {
		caller.Cinemas = access.AllCinemas()
	}
	return caller
}

type search struct {
	frame
	directory.Found
	Text string
}

// More reports whether the list may have been cut short.
func (s search) More() bool { return len(s.Customers) == directory.MaxResults }

// search reads a phone number as it is dialled at this cinema, whatever countries the others are in.
func (p pages) search(c *office.Call) (v search, err error) {
	v = search{frame: newFrame(c), Text: c.PostFormValue("q")}
	v.Found, err = p.Directory.Find(c.Context(), reach(c), v.Text, v.Cinema)
	return v, err
}

func (p pages) find(c *office.Call) error {
	v, err := p.search(c)
	if err == nil && len(v.Customers) == 1 && v.Unknown == (booking.Person{}) {
		return c.Redirect(v.PathOf(v.Customers[0]))
	}
	return c.Answer(err, indexPage, v)
}

func (p pages) open(c *office.Call) error {
	who := booking.Person{Email: c.PostFormValue("email"), Phone: c.PostFormValue("phone")}
	customer, err := p.Directory.Open(c.Context(), c.Caller(), who, c.PostFormValue("name"))
	if err != nil {
		return c.Refuse(err, indexPage, search{frame: newFrame(c), Text: who.Email + who.Phone, Found: directory.Found{Unknown: who}})
	}
	c.SetOutcome("Opened customer %s", customer.ID)
	return c.Redirect(newFrame(c).PathOf(customer))
}

func (p pages) customerOf(c *office.Call) (*booking.Customer, error) {
	id, err := catalog.ParseID(c.PathValue("customer"))
	if err != nil {
		return nil, fault.New(fault.NotFound, "there is no such customer")
	}
	return p.Directory.Get(c.Context(), id)
}

// exportNewsletter answers only once all is read, so that a failure never passes for a shorter list.
func (p pages) exportNewsletter(c *office.Call) error {
	var file bytes.Buffer
	count, err := p.Directory.WriteSubscribers(c.Context(), &file)
	if err != nil {
		return err
	}
	c.SetOutcome("%s", i18n.Plural(count, "Exported %d subscriber", "Exported %d subscribers", count))
	return c.SendFile("newsletter.csv", "text/csv; charset=utf-8", file.Bytes())
}
