package shop_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestTheSeatPageThatVisitorsShareIsNeverStale(t *testing.T) {
	testdb.Each(t, func(t *testing.T, database string) {
		f := regal(t, database)
		other := f.Another()
		marked := func(page *testbrowser.Page, attribute string) (seats []string) {
			for _, input := range page.Elements("input") {
				if _, has := testbrowser.Attribute(input, attribute); has {
					seat, _ := testbrowser.Attribute(input, "value")
					seats = append(seats, seat)
				}
			}
			return seats
		}
		first, second := f.seatPage(), f.seatPage()
		f.Equal("two strangers' pages", second.Source, first.Source)
		if cookie := first.Header.Get("Set-Cookie"); cookie == "" || cookie == second.Header.Get("Set-Cookie") {
			t.Errorf("both were given the cookie %q", cookie)
		}

		other.HoldAt(f.Evening, booking.Request{Seats: []string{"A1", "A2"}})
		f.Equal("the seats taken on another server", marked(f.seatPage(), "disabled"), []string{"A1", "A2"})

		own := second.Press("Continue", pick("A3")...).Get(f.seatsURL())
		f.Equal("the holder's picks", marked(own, "checked"), []string{"A3"})
		f.Equal("a stranger's picks", len(marked(f.seatPage().Says("!Seats held"), "checked")), 0)

		arabic := testbrowser.NewPlain(t)
		arabic.Get(f.seatsURL() + "?lang=ar")
		other.Import("[translations.ar]\nregular = \"عادي\"\n", "")
		f.Wait(3 * time.Second)
		arabic.Get(f.seatsURL()).Says("عادي", "Monsoon")
		other.Import(inArabic, "")
		f.Wait(3 * time.Second)
		arabic.Get(f.seatsURL()).Says("مقهى المطر")

		f.seatPage().Says("Monsoon")
		f.Must(other.Brand.Set(t.Context(), brand.Settings{Name: "Starlight"}))
		f.Wait(3 * time.Second)
		f.seatPage().Says("Starlight")

		f.Wait(time.Hour)
		f.Equal("the seats taken once the holds have lapsed", len(marked(f.seatPage(), "disabled")), 0)
		f.Wait(f.Show(f.Evening).SalesEnd().Sub(f.Now()))
		f.seatPage().Says("Sales for this show have ended")
	})
}
