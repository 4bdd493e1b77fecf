package setup_test

import (
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testoffice"
)

// regal is an office with that cinema, and a manager of every cinema who is signed in.
type regal struct {
	*testoffice.Office
	t                *testing.T
	id               catalog.ID
	evening, matinee catalog.ID
	manager          testbrowser.Plain
	// setup is the address of its first tab.
	setup string
}

func openRegal(t *testing.T, db, keys string, c app.Config) *regal {
	t.Helper()
	r := &regal{Office: testoffice.Open(t, db, c), t: t}
	r.evening, r.matinee = r.Regal(keys)
	r.id = r.show(r.evening).Cinema.ID
	r.manager, r.setup = r.Browser(r.Hire(staff.Manager)), r.URL+"/office/cinemas/"+r.id.String()+"/setup"
	return r
}

func onBoth(t *testing.T, test func(*testing.T, *regal)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, db string) { test(t, openRegal(t, db, "", app.Config{})) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *regal) show(id catalog.ID) *catalog.Show {
	return must(showstore.New(r.Store).Show(r.t.Context(), id))
}

func (r *regal) cinema() *catalog.Cinema {
	return must(showstore.New(r.Store).Cinema(r.t.Context(), r.id))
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
	return r.show(show[0]).Cinema.ID
}

// sell sells seats of a show at the counter, with a coupon unless that is empty.
func sell(t *testing.T, o *testoffice.Office, show catalog.ID, coupon string, seats ...string) *booking.Booking {
	t.Helper()
	b := must(o.Sales.Hold(t.Context(), access.Program(), show, &booking.Request{Seats: seats, Coupon: &coupon}))
	return must(o.Sales.Collect(t.Context(), o.Hire(staff.Cashier).Caller(), b.ID, booking.Cash, b.Total))
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
