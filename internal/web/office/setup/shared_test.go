package setup_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestFilmsAreAddedFoundRenamedAndOpened(t *testing.T) {
	onBoth(t, func(t *testing.T, r *regal) {
		films := r.manager.Get(r.URL + "/office/films")
		films.Follow("Add a film").Press("Add the film", "title", "monsoon café", "waiting_room", "yes").Says(`There is already a film called "Monsoon Café"`)
		films.Follow("Add a film").Press("Add the film", "title", "100% Night").Says("100% Night is added")
		films.Press("Find", "q", "%").Says("100% Night", "!Monsoon")
		film := films.Press("Find", "q", "CAFE").Says("!Night").Follow("Monsoon Café")
		film.Press("Save", "title", "100% night").Says("There is already a film")

		sell(t, r.Site, r.Evening, "", "A1")
		film.Press("Save", "on_sale", "2031-01-21T18:00", "waiting_room", "yes")
		film.Press("Save", "title", "Monsoon")
		show := testkit.Get(r.Sales.Seats(t.Context(), r.Evening)).Show
		testkit.Equal(t, "the show on sale", fmt.Sprintln(show.Movie.Title, show.SalesStart.Format("2 15:04 -07:00"), show.WaitingRoom), "Monsoon 21 18:00 +05:30 true\n")
		r.manager.Get(films.URL.String()).Says("On sale from Tue 21 Jan 2031, 18:00", "Waiting room").
			Follow("Monsoon").Press("Save", "on_sale", "", "waiting_room", "")
		show = r.Show(r.Evening)
		testkit.Equal(t, "the opening gone", show.SalesStart.IsZero() && !show.WaitingRoom, true)
	})
}

func TestAPosterIsUploadedAndRemoved(t *testing.T) {
	t.Parallel()
	r := openRegal(t, testdb.SQLite(t), "", app.Config{})
	movie := r.Show(r.Evening).Movie.ID.String()
	served := func() string { return r.manager.Get(r.URL + "/posters/" + movie).Header.Get("Content-Type") }
	var poster bytes.Buffer
	if err := png.Encode(&poster, image.NewGray(image.Rect(0, 0, 2, 3))); err != nil {
		t.Fatal(err)
	}
	film := r.manager.Get(r.URL + "/office/films/" + movie).Says("!Remove the poster")
	film.Upload("Upload", "poster", "a.png", []byte("<svg/>")).Says("must be a PNG, JPEG, WebP or GIF")
	film = film.Upload("Upload", "poster", "a.png", poster.Bytes())
	testkit.Equal(t, "the poster", served(), "image/png")
	film.Follow("Remove the poster").Press("Remove the poster").Says("is removed")
	testkit.Equal(t, "the poster", served(), "image/svg+xml")
}

func TestCouponsAreAddedCountedChangedAndWithdrawn(t *testing.T) {
	onBoth(t, func(t *testing.T, r *regal) {
		add := r.manager.Get(r.URL + "/office/coupons").Says("There is no coupon yet").Follow("Add a coupon")
		add.Press("Add the coupon", "code", "add").Says("“Share off” or an amount must be given").
			Press("Add the coupon", "amount", "50", "days", "4", "movies", "monsoon cafe\r\nMonsun").
			Says("The coupon ADD is added", `Nothing is called "Monsun"`, "₹50.00 0 On Thursdays")
		add.Press("Add the coupon", "code", "Add", "percent", "99").Says("There is already a coupon ADD")

		testkit.Equal(t, "the total", sell(t, r.Site, r.Evening, "add", "A1").Total, 15000)
		testkit.Get(r.Sales.Hold(t.Context(), access.Program(), r.Evening, &booking.Request{Seats: []string{"A2"}, Coupon: new("add")}))
		coupon := r.manager.Get(r.URL + "/office/coupons").Says("₹50.00 1 On").Follow("ADD")
		coupon.Press("Save", "amount", "", "percent", "10").Says("10% 1 On")
		coupon.Press("Save", "until", "2031-02-01").Says("10% 1 Until 1 Feb 2031")
		coupon.Follow("Withdraw").Says("used for 1 booking").Press("Withdraw the coupon").Says("There is no coupon yet")
		coupon.Press("Save", "uses", "5").Says("There is no coupon")
	})
}

func TestACouponFollowsANewNameAndNeverPassesToANamesake(t *testing.T) {
	onBoth(t, func(t *testing.T, r *regal) {
		r.another("Roxy", "Nashik")
		r.Import(`coupon = [{ code = "HERE", percent = 50, movies = ["Monsoon Cafe"], cinemas = ["regal"] }]`, "")
		r.tab("").Press("Save", "name", "Roxy").Says("a coupon for one of the two would become good at both")
		r.tab("").Press("Save", "name", "Rex")
		r.manager.Get(r.URL+"/office/films").Follow("Monsoon").Press("Save", "title", "Rain")
		r.manager.Get(r.URL + "/office/coupons").Says("For Rain · at Rex")
		testkit.Equal(t, "the total", sell(t, r.Site, r.Evening, "here", "A1").Total, 10000)
	})
}
