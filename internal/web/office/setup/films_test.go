package setup_test

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestTheManagerOfTheOnlyCinemaLooksAfterFilmsAndCoupons(t *testing.T) {
	t.Parallel()
	r := openRegal(t, testdb.SQLite(t), "", app.Config{})
	var poster bytes.Buffer
	if err := png.Encode(&poster, image.NewGray(image.Rect(0, 0, 2, 3))); err != nil {
		t.Fatal(err)
	}
	home := r.Browser(r.Hire(staff.Manager, r.Cinema)).Get(r.URL + "/office")
	film := home.Follow("Films").Follow("Monsoon Café")
	film.Upload("Upload", "poster", "a.png", poster.Bytes()).Says("has its new poster")
	home.Follow("Coupons").Says("There is no coupon yet")
	home.Get(r.URL + "/office/cinemas/add").Says("you work at only some")

	r.another("Roxy", "Nashik")
	film.Upload("Upload", "poster", "a.png", poster.Bytes()).Says("you work at only some")
	home.Get(r.URL+"/office").Says("!Films", "!Coupons")
}

func TestFilmsAreToldApartMergedAndDeleted(t *testing.T) {
	t.Parallel()
	r := openRegal(t, testdb.SQLite(t), "", app.Config{})
	sell(t, r.Site, r.Evening, "", "A1")
	twin := r.manager.Get(r.URL+"/office/films/add").Says("!It is a different film").
		Press("Add the film", "title", "Monsoon Cafe").Says(`much like "Monsoon Café"`).
		Press("Add the film", "distinct", "yes").Says("Monsoon Cafe is added")
	twin.Press("Save", "on_sale", "2031-01-21T10:00")

	film := r.manager.Get(r.URL + "/office/films").Follow("Monsoon Café")
	film.Press("Save", "on_sale", "2031-02-01T10:00").Says("and 1 show after it would never be on sale")
	film.Follow("Delete").Press("Delete the film").Says("has 2 shows")
	film.Follow("Merge").Follow("Monsoon Cafe").Says("Sales for both begin on Tue 21 Jan 2031, 10:00").Press("Merge the films").Says("is merged into")
	testkit.Equal(t, "the title on sale", testkit.Get(r.Sales.Seats(t.Context(), r.Evening)).Show.Movie.Title, "Monsoon Cafe")
	r.Audit()

	r.manager.Get(r.URL+"/office/films/add").Press("Add the film", "title", "Mistake").
		Follow("Delete").Press("Delete the film").Says("Mistake is deleted", "!Monsoon Café")
}
