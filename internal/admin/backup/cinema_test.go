package backup_test

import (
	"bytes"
	"image"
	"image/png"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/payment/razorpay"
	"github.com/usher-cinema/usher/payment/stripe"
)

var trusted = access.Program()

// cinema is the Regal, whose buyers pay at a fake provider.
type cinema struct {
	*testapp.App
	t                *testing.T
	location         string
	clock            *testapp.Clock
	config           app.Config
	provider         *fakepay.Fake
	evening, matinee catalog.ID
}

// get unwraps a result whose error would be the test's own fault.
func get[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openCinema(t *testing.T, location, account string) *cinema {
	c := &cinema{t: t, location: location, clock: new(testapp.Clock)}
	c.provider = map[string]func(fakepay.Config) *fakepay.Fake{"stripe": fakepay.NewStripe, "razorpay": fakepay.NewRazorpay}[account](fakepay.Config{Now: c.clock.Now})
	server := httptest.NewServer(c.provider)
	t.Cleanup(server.Close)
	const unpaced = 100_000
	c.config.Providers = map[string]payment.Provider{account: get(stripe.New(stripe.Config{Key: fakepay.StripeKey, BaseURL: server.URL, RequestsPerSecond: unpaced}))}
	if account == "razorpay" {
		c.config.Providers[account] = get(razorpay.New(razorpay.Config{
			KeyID: fakepay.RazorpayKeyID, KeySecret: fakepay.RazorpayKeySecret, BaseURL: server.URL, RequestsPerSecond: unpaced,
		}))
	}
	c.App = testapp.Open(t, location, c.clock, c.config)
	c.evening, c.matinee = c.Regal(`loyalty = 5
add_ons = [{ name = "Popcorn", price = "120" }]
refunds = [{ before = "2h", percent = 100 }]`)
	return c
}

func (c *cinema) hold(show catalog.ID, seats ...string) *booking.Booking {
	return get(c.Sales.Hold(c.t.Context(), trusted, show, &booking.Request{Seats: seats, Email: new("buyer@example.com")}))
}

func (c *cinema) pay(b *booking.Booking) *booking.Booking {
	must(c.t, c.provider.Pay(get(c.Payments.Start(c.t.Context(), trusted, b.ID, booking.Checkout{})).URL))
	c.Work()
	return b
}

func (c *cinema) payCash(b *booking.Booking) *booking.Booking {
	return get(c.Sales.Confirm(c.t.Context(), trusted, b.ID, booking.Report{ID: "cash-" + b.ID.String(), Status: booking.PaymentSuccess, Amount: b.Total}))
}

func (c *cinema) cancel(b *booking.Booking, seats ...string) {
	get(c.Sales.Cancel(c.t.Context(), trusted, b.ID, booking.Cancellation{Seats: seats}))
}

func (c *cinema) backUp() *bytes.Reader {
	var file bytes.Buffer
	must(c.t, c.Backups.Write(c.t.Context(), &file))
	return bytes.NewReader(file.Bytes())
}

// restored is the cinema on another database, as a backup has it.
func (c *cinema) restored(file *bytes.Reader, location string) *cinema {
	get(backup.Restore(c.t.Context(), location, file, c.clock.Now(), nil))
	other := *c
	other.location, other.App = location, testapp.Open(c.t, location, c.clock, c.config)
	return &other
}

// issued is what a cinema has handed out, and must go on accepting.
type issued struct {
	APIKey  string
	Parties []booking.ID
}

// trade does some of everything that leaves data behind.
func (c *cinema) trade() issued {
	ctx := c.t.Context()
	c.Import("[[coupon]]\ncode = \"QUARTER\"\npercent = 25\n", "")
	var picture bytes.Buffer
	must(c.t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	must(c.t, c.Brand.Set(ctx, brand.Settings{Name: "Regal 'Talkies' रीगल", Colour: "#b3261e"}))
	must(c.t, c.Brand.SetLogo(ctx, picture.Bytes()))
	must(c.t, c.Brand.SetPoster(ctx, get(showstore.New(c.Store).Show(ctx, c.evening)).Movie.ID, picture.Bytes()))
	get(c.Staff.Add(ctx, staff.Member{Name: "The owner", Email: "owner@example.com", Role: staff.Owner}))

	c.hold(c.evening, "A8")
	c.clock.Advance(time.Hour)
	c.cancel(c.hold(c.evening, "A7"))
	c.pay(get(c.Sales.Hold(ctx, access.Program().For("member").WithKey("first"), c.evening, &booking.Request{
		Seats: []string{"A1", "A2"}, Coupon: new("QUARTER"), AddOns: map[string]int64{"Popcorn": 2}, Name: new("A member"), Email: new("member@example.com"),
	})))
	c.cancel(c.pay(c.hold(c.evening, "B1", "B2")), "B2")
	c.cancel(c.payCash(c.hold(c.evening, "B3")))
	c.payCash(c.hold(c.matinee, "B3", "B4", "B5"))
	must(c.t, c.Sales.Block(ctx, trusted, c.matinee, []string{"C8"}, true))
	c.Work()

	// These are under way: a party that waits, one with an offer, and a payment.
	waits := get(c.Sales.Join(ctx, trusted, c.matinee, booking.Wish{Count: 4, Class: "premium"}))
	offered := get(c.Sales.Join(ctx, trusted, c.matinee, booking.Wish{Count: 2}))
	get(c.Payments.Start(ctx, trusted, c.hold(c.evening, "A3").ID, booking.Checkout{}))
	return issued{get(c.Keys.Create(ctx, "kiosk", keys.Scope{})), []booking.ID{waits.ID, offered.ID}}
}

// readAll is all that the operations tell of a cinema that has traded, the signed codes and links included.
func readAll(t *testing.T, a *testapp.App, out issued) map[string]any {
	ctx := t.Context()
	shows := get(a.Search(ctx, catalog.Query{})).Items
	all := map[string]any{
		"cities": get(a.Programme.Cities(ctx, "")), "cinemas": get(a.Programme.Cinemas(ctx, "", "")), "shows": shows,
		"movies": get(a.Programme.Movies(ctx, catalog.Query{})), "coupons": get(a.Programme.Coupons(ctx, "")),
		"brand": get(a.Brand.Get(ctx)), "logo": get(a.Brand.Logo(ctx)), "staff": get(a.Staff.Names(ctx)),
		"key": get(a.Keys.Authenticate(ctx, out.APIKey)).Name, "points": get(a.Payments.Points(ctx, "member", "INR")),
		"refunds to pay": get(a.Payments.Refunds(ctx, trusted, "due", "")),
	}
	for _, show := range shows {
		seats := get(a.Sales.Seats(ctx, show.ID))
		all["seats of "+show.ID.String()], all["poster"] = seats.Status, get(a.Brand.Poster(ctx, seats.Show.Movie.ID))
		all["plan"] = seats.Show.Plan.Seats()
	}
	for _, b := range get(a.Sales.Bookings(ctx, trusted, 0, "")).Items {
		all["booking "+b.ID.String()] = map[string]any{"booking": b, "tickets": a.Tickets.Tickets(b), "link": a.Tickets.Link(b.ID)}
	}
	for _, id := range out.Parties {
		all["party "+id.String()] = get(a.Sales.Party(ctx, trusted, id))
	}
	a.Audit()
	return all
}
