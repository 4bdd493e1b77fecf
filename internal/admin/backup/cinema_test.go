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
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit"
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
	provider *fakepay.Fake
}

func openCinema(t *testing.T, location, account string) *cinema {
	c, clock := &cinema{}, new(testapp.Clock)
	var config app.Config
	c.provider = map[string]func(fakepay.Config) *fakepay.Fake{"stripe": fakepay.NewStripe, "razorpay": fakepay.NewRazorpay}[account](fakepay.Config{Now: clock.Now})
	server := httptest.NewServer(c.provider)
	t.Cleanup(server.Close)
	const unpaced = 100_000
	config.Providers = map[string]payment.Provider{account: testkit.Get(stripe.New(stripe.Config{Key: fakepay.StripeKey, BaseURL: server.URL, RequestsPerSecond: unpaced}))}
	if account == "razorpay" {
		config.Providers[account] = testkit.Get(razorpay.New(razorpay.Config{
			KeyID: fakepay.RazorpayKeyID, KeySecret: fakepay.RazorpayKeySecret, BaseURL: server.URL, RequestsPerSecond: unpaced,
		}))
	}
	c.App = testapp.Open(t, location, clock, config)
	c.Regal(`loyalty = 5
add_ons = [{ name = "Popcorn", price = "120" }]
refunds = [{ before = "2h", percent = 100 }]
channels = [{ name = "hub", quota = 4, fee = "10" }]`)
	return c
}

func (c *cinema) hold(show catalog.ID, seats ...string) *booking.Booking {
	return testkit.Get(c.Sales.Hold(c.Context(), trusted, show, &booking.Request{Seats: seats, Email: new("buyer@example.com")}))
}

func (c *cinema) pay(b *booking.Booking) *booking.Booking {
	c.Must(c.provider.Pay(testkit.Get(c.Payments.Start(c.Context(), trusted, access.OrderOf(b.ID), booking.Checkout{})).URL))
	c.Work()
	return b
}

func (c *cinema) backUp() *bytes.Reader {
	var file bytes.Buffer
	c.Must(c.Backups.Write(c.Context(), &file))
	return bytes.NewReader(file.Bytes())
}

// restored is the cinema on another database, as a backup has it.
func (c *cinema) restored(file *bytes.Reader, location string) *cinema {
	testkit.Get(backup.Restore(c.Context(), location, file, c.Clock.Now(), nil))
	other := testapp.Open(c.TB, location, c.Clock, c.Config)
	other.Cinema, other.Evening, other.Matinee = c.Cinema, c.Evening, c.Matinee
	return &cinema{other, c.provider}
}

// issued is what a cinema has handed out, and must go on accepting.
type issued struct {
	APIKey  string
	Parties []booking.ID
	// Orders are absent from schema 1.
	Orders []booking.ID `json:",omitempty"`
}

// trade does some of everything that leaves data behind.
func (c *cinema) trade() issued {
	ctx := c.Context()
	c.Import("[[coupon]]\ncode = \"QUARTER\"\npercent = 25\n", "")
	c.Import(`distributor = [{ name = "Lantern", emails = ["returns@lantern.example"] }]
movie = [{ title = "Monsoon Café", distributor = "Lantern", rental = { percent = [50, 40] } }]`, "")
	c.Import(`season = [{ name = "Rain", description = "Wet films." }]`, "")
	c.Exec("INSERT INTO sale_alerts SELECT 'A', 'member@example.com', movie_id, city_id, 'waiting', 'A', 0, 'de' FROM shows WHERE id = $1", int64(c.Evening))
	var picture bytes.Buffer
	c.Must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	c.Must(c.Brand.Set(ctx, brand.Settings{Name: "Regal 'Talkies' रीगल", Colour: "#b3261e"}))
	c.Must(c.Brand.SetLogo(ctx, picture.Bytes()))
	c.Must(c.Brand.SetPicture(ctx, brand.Poster, testkit.Get(showstore.New(c.Store).Show(ctx, c.Evening)).Movie.ID, picture.Bytes()))
	testkit.Get(c.Staff.Add(ctx, staff.Member{Name: "The owner", Email: "owner@example.com", Role: staff.Owner}))

	c.hold(c.Evening, "A8")
	c.Clock.Advance(time.Hour)
	c.Cancel(c.hold(c.Evening, "A7"))
	c.pay(testkit.Get(c.Sales.Hold(ctx, access.Program().For("member").WithKey("first"), c.Evening, &booking.Request{
		Seats: []string{"A1", "A2"}, Coupon: new("QUARTER"), AddOns: map[string]int64{"Popcorn": 2}, Name: new("A member"), Email: new("member@example.com"),
	})))
	c.Cancel(c.pay(c.hold(c.Evening, "B1", "B2")), "B2")
	c.Cancel(c.Confirm(c.hold(c.Evening, "B3")))
	c.Confirm(c.hold(c.Matinee, "B3", "B4", "B5"))
	orders := c.tradeOrders()
	c.Must(c.Sales.Block(ctx, trusted, c.Matinee, []string{"C8"}, true))
	c.Must(c.Documents.Number(ctx))
	c.Work()

	// These are under way: a party that waits, one with an offer, and a payment.
	waits := testkit.Get(c.Sales.Join(ctx, trusted, c.Matinee, booking.Wish{Count: 4, Class: "premium"}))
	offered := testkit.Get(c.Sales.Join(ctx, trusted, c.Matinee, booking.Wish{Count: 2}))
	testkit.Get(c.Payments.Start(ctx, trusted, access.OrderOf(c.hold(c.Evening, "A3").ID), booking.Checkout{}))
	return issued{testkit.Get(c.Keys.Create(ctx, "kiosk", keys.Scope{})), []booking.ID{waits.ID, offered.ID}, orders}
}

// tradeOrders sells a gift card, popcorn at the bar, seats on invoice, and a basket that is then exchanged in part.
func (c *cinema) tradeOrders() []booking.ID {
	ctx := c.Context()
	sell := func(r *booking.OrderRequest, method string, total int64) *sales.Order {
		return testkit.Get(c.Sales.Sell(ctx, trusted, c.Cinema, r, sales.Tendered{Method: method, Amount: total, Balance: total}))
	}
	card := sell(&booking.OrderRequest{GiftCards: []int64{300_00}}, booking.Card, 300_00)
	bar := sell(&booking.OrderRequest{AddOns: map[string]int64{"Popcorn": 2}}, booking.Cash, 240_00)
	school := c.HoldAt(c.Evening, booking.Request{Seats: []string{"C3", "C4"}, Name: new("A school"), Email: new("school@example.com")})
	invoiced := testkit.Get(c.Sales.Collect(ctx, trusted, school.ID, booking.Invoice, 400_00))

	first := c.hold(c.Evening, "C5")
	basket := testkit.Get(c.Sales.Place(ctx, trusted, c.Cinema, &booking.OrderRequest{Bookings: []booking.ID{first.ID, c.hold(c.Matinee, "C5").ID}}))
	testkit.Get(c.Payments.Start(ctx, trusted, access.Order(basket.ID), booking.Checkout{GiftCard: card.GiftCards[0].Code}))
	c.pay(first)
	testkit.Get(c.Sales.Exchange(ctx, trusted, first.ID, booking.Swap{Show: c.Evening, To: []string{"B8"}, Method: booking.Cash}))
	return []booking.ID{card.ID, bar.ID, invoiced.ID, basket.ID}
}

// readAll is all that the operations tell of a cinema that has traded, the signed codes and links included.
func readAll(t *testing.T, a *testapp.App, out issued) map[string]any {
	ctx := t.Context()
	shows := testkit.Get(a.SearchShows(ctx, catalog.Query{})).Items
	all := map[string]any{
		"cities": testkit.Get(a.Search.Cities(ctx, "")), "cinemas": testkit.Get(a.Search.Cinemas(ctx, "", "")), "shows": shows,
		"movies": testkit.Get(a.Search.Movies(ctx, catalog.Query{})), "coupons": testkit.Get(a.Programme.Coupons(ctx, "")),
		"brand": testkit.Get(a.Brand.Get(ctx)), "logo": testkit.Get(a.Brand.Logo(ctx)), "staff": testkit.Get(a.Staff.Names(ctx)),
		"key": testkit.Get(a.Keys.Authenticate(ctx, out.APIKey)).Name, "points": testkit.Get(a.Payments.Points(ctx, "member", "INR")),
		"refunds to pay": testkit.Get(a.Payments.Refunds(ctx, trusted, "due", "")),
	}
	for _, show := range shows {
		seats := testkit.Get(a.Sales.Seats(ctx, show.ID))
		all["seats of "+show.ID.String()], all["poster"] = seats.Status, testkit.Get(a.Brand.Picture(ctx, brand.Poster, seats.Show.Movie.ID))
		all["plan"] = seats.Show.Plan.Seats()
	}
	for _, b := range testkit.Get(a.Sales.Bookings(ctx, trusted, 0, "")).Items {
		all["booking "+b.ID.String()] = map[string]any{"booking": b, "tickets": a.Tickets.Tickets(b), "link": a.Tickets.Link(b.ID)}
	}
	for _, id := range out.Parties {
		all["party "+id.String()] = testkit.Get(a.Sales.Party(ctx, trusted, id))
	}
	for _, id := range out.Orders {
		all["order "+id.String()] = testkit.Get(a.Sales.Order(ctx, trusted, access.Order(id))).Order
		all["documents of "+id.String()] = testkit.Get(a.OrderDocuments(ctx, trusted, id))
	}
	a.Audit()
	return all
}
