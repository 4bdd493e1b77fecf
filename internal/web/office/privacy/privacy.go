// Package privacy is the office's page for exporting and erasing one buyer's data.
package privacy

import (
	"bytes"
	"embed"
	"encoding/json"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web/office"
)

const (
	path = "/office/privacy"
	// maxListed is how many bookings the page shows. The export has them all.
	maxListed = 50
)

//go:embed pages
var templates embed.FS

var page = office.NewPage(templates, "pages/privacy.html")

type pages struct{ *app.App }

// Routes lists the pages. The search is a POST, so that the buyer is named in no address and no browser's history.
func Routes(a *app.App) []office.Route {
	p := pages{a}
	return []office.Route{
		{Pattern: "GET " + path, Role: staff.Owner, Menu: "Privacy", Handle: func(c *office.Call) error { return c.Page(page, view{}) }},
		{Pattern: "POST " + path, Role: staff.Owner, Action: "Look up a buyer's data", Handle: p.find},
		{Pattern: "POST " + path + "/export", Role: staff.Owner, Action: "Export a buyer's data", Handle: p.export},
		{Pattern: "POST " + path + "/erase", Role: staff.Owner, Action: "Erase a buyer's data", Handle: p.erase},
	}
}

type view struct {
	booking.Person
	// Found is nil until there has been a search.
	Found *booking.PersonalData
}

// InUse lists the bookings that stand in the way of an erasure.
func (v view) InUse() []booking.PersonalBooking {
	return slices.DeleteFunc(slices.Clone(v.Found.Bookings), func(b booking.PersonalBooking) bool { return b.InUse == "" })
}

// OrdersInUse is InUse for the orders.
func (v view) OrdersInUse() []booking.PersonalOrder {
	return slices.DeleteFunc(slices.Clone(v.Found.Orders), func(o booking.PersonalOrder) bool { return o.InUse == "" })
}

func (v view) ListedOrders() []booking.PersonalOrder {
	return v.Found.Orders[:min(len(v.Found.Orders), maxListed)]
}

func (v view) Listed() []booking.PersonalBooking {
	return v.Found.Bookings[:min(len(v.Found.Bookings), maxListed)]
}

func (v view) Nothing() bool {
	f := v.Found
	return len(f.Bookings)+len(f.Orders)+len(f.GiftCards)+len(f.Waitlist)+len(f.Accounts)+len(f.SignIns)+
		len(f.Customers)+len(f.Credits)+len(f.Newsletter)+len(f.Memberships)+len(f.SaleAlerts) == 0
}

// Others lists the addresses and numbers that were found without being asked for.
func (v view) Others() (others []string) {
	add := func(c booking.Contact) {
		others = append(others, strings.ToLower(names.UnicodeEmail(c.Email)), c.Phone)
	}
	for _, b := range v.Found.Bookings {
		add(b.Booking.Contact)
	}
	for _, o := range v.Found.Orders {
		add(o.Order.Contact)
	}
	for _, p := range v.Found.Waitlist {
		add(p.Party.Contact)
	}
	for _, c := range v.Found.Customers {
		others = slices.DeleteFunc(others, func(other string) bool { return slices.Contains(c.Emails, other) || slices.Contains(c.Phones, other) })
	}
	slices.Sort(others)
	return slices.DeleteFunc(slices.Compact(others), func(other string) bool {
		return other == "" || other == v.Found.Person.Email || other == v.Found.Person.Phone
	})
}

func asked(c *office.Call) view {
	return view{Person: booking.Person{Email: c.PostFormValue("email"), Phone: c.PostFormValue("phone"), Buyer: c.PostFormValue("buyer")}}
}

func (p pages) find(c *office.Call) error {
	v := asked(c)
	data, err := p.Privacy.Export(c.Context(), v.Person)
	if err != nil {
		return c.Refuse(err, page, v)
	}
	v.Found = &data
	c.SetOutcome("%s", i18n.Plural(len(data.Bookings), "Found %d booking", "Found %d bookings", len(data.Bookings)))
	return c.Page(page, v)
}

func (p pages) export(c *office.Call) error {
	v := asked(c)
	data, err := p.Privacy.Export(c.Context(), v.Person)
	if err != nil {
		return c.Refuse(err, page, v)
	}
	compact, err := json.Marshal(data)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	_ = json.Indent(&text, display.WithoutSeats(compact), "", "  ") // it is valid
	c.SetOutcome("%s", i18n.Plural(len(data.Bookings), "Exported %d booking", "Exported %d bookings", len(data.Bookings)))
	return c.SendFile("personal-data.json", "application/json", text.Bytes())
}

func (p pages) erase(c *office.Call) error {
	v := asked(c)
	if c.PostFormValue("sure") == "" {
		return c.Refuse(fault.New(fault.Invalid, "nothing was erased: search again, and tick the box to confirm"), page, v)
	}
	erased, err := p.Privacy.Erase(c.Context(), v.Person)
	if err != nil {
		return c.Refuse(err, page, v)
	}
	from := []i18n.Text{i18n.Plural(erased.Bookings, "%d booking", "%d bookings", erased.Bookings)}
	if erased.Orders+erased.GiftCards > 0 {
		from = append(from, i18n.Plural(erased.Orders, "%d order", "%d orders", erased.Orders),
			i18n.Plural(erased.GiftCards, "%d gift card", "%d gift cards", erased.GiftCards))
	}
	from = append(from, i18n.Plural(erased.Waitlist, "%d waitlist place", "%d waitlist places", erased.Waitlist))
	return c.Done(path, "Erased the buyer from %s|a list, such as 2 bookings and 1 order", i18n.And(from))
}

// Why words the reason for which a booking or an order is still in use.
func (view) Why(reason string) i18n.Text { return rules.WordInUse(reason) }
