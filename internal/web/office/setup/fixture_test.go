package setup_test

import (
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

// regal is an office with that cinema, and a manager of every cinema who is signed in.
type regal struct {
	*testsite.Site
	manager testbrowser.Plain
	// setup is the address of its first tab.
	setup string
}

func openRegal(t *testing.T, db, keys string, c app.Config) *regal {
	t.Helper()
	r := &regal{Site: testsite.Setup{Settings: keys, Config: c}.Open(t, db)}
	r.manager, r.setup = r.Browser(r.Hire(staff.Manager)), r.URL+"/office/cinemas/"+r.Cinema.String()+"/setup"
	return r
}

func onBoth(t *testing.T, test func(*testing.T, *regal)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, db string) { test(t, openRegal(t, db, "", app.Config{})) })
}

func (r *regal) cinema() *catalog.Cinema {
	return testkit.Get(showstore.New(r.Store).Cinema(r.Context(), r.Cinema))
}

func (r *regal) tab(name string) *testbrowser.Page { return r.manager.Get(r.setup + name) }

// another adds a cinema with a screen, and returns its id.
func (r *regal) another(name, city string) catalog.ID {
	show := r.Import(`[[cinema]]
name = "`+name+`"
city = "`+city+`"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "90" }
screen = [{ name = "1", plan = "A rr" }]`, "city,cinema,screen,movie,start,minutes\n"+city+","+name+",1,Elsewhere,2031-01-23 19:00,90")
	return r.Show(show[0]).Cinema.ID
}

// sell sells seats of a show at the counter, with a coupon unless that is empty.
func sell(t *testing.T, o *testsite.Site, show catalog.ID, coupon string, seats ...string) *booking.Booking {
	t.Helper()
	b := testkit.Get(o.Sales.Hold(t.Context(), access.Program(), show, &booking.Request{Seats: seats, Coupon: &coupon}))
	return testkit.Get(o.Sales.Collect(t.Context(), o.Hire(staff.Cashier).Caller(), b.ID, booking.Cash, b.Total))
}
