package counter

import (
	"cmp"
	"net/url"
	"strconv"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/places"
	"github.com/usher-cinema/usher/internal/web/seatmap"
)

var seatsPage, placesPage = newPage("seats"), newPage("places")

// day is a business day's shows, to pick one from.
type day struct {
	office.Days
	Cinema *catalog.Cinema
	Shows  []tile
}

type tile struct {
	catalog.Listing
	Time  i18n.Text
	Begun bool
}

func (s counter) day(c *office.Call, date catalog.Day) (day, error) {
	listings, err := s.Search.Day(c.Context(), c.Cinema, date)
	d := day{Days: c.Days(date), Cinema: c.Cinema}
	for _, l := range listings {
		if !l.Cancelled {
			// Latecomers are still sold to for a while, so a show does not fade at once.
			d.Shows = append(d.Shows, tile{l, display.Clock(c.Cinema, l.StartsAt), s.Now().Sub(l.StartsAt) > 30*time.Minute})
		}
	}
	return d, err
}

type seatsView struct {
	Show       *catalog.Show
	Map        *seatmap.Map
	Unfinished *sale
	// From is the hold whose seats are being changed, and Order the sale that they are for, if any. Ended warns of a show that is over.
	From, Order string
	Ended       i18n.Text
	// Picker stands in for the Map of an unreserved show.
	Picker *places.Picker
	// Member is the id of a membership, if the seats are for its holder.
	Member string
}

// Parties are the sizes for which the best seats are offered.
func (seatsView) Parties() []int { return []int{1, 2, 3, 4, 5, 6} }

func (s counter) staffMap(c *office.Call, show catalog.ID) (*seatmap.Map, error) {
	snapshot, err := s.Sales.Seats(c.Context(), show)
	if err != nil {
		return nil, err
	}
	outOfUse, err := s.Till.OutOfUseAt(c.Context(), show)
	m := seatmap.AtCounter(snapshot.For(catalog.CounterChannel))
	m.ReadOnly = !snapshot.CancelledAt.IsZero()
	if !m.ReadOnly {
		m.OpenBlocked(outOfUse)
	}
	return m, err
}

func (s counter) renderSeats(c *office.Call, refusal error) error {
	m, err := s.staffMap(c, c.Show.ID)
	if err != nil {
		return err
	}
	m.Pick(c.Form["seat"])
	order, _ := booking.ParseID(c.FormValue("order")) // most sales are for one show
	view := seatsView{c.Show, m, s.unfinished(c, order), c.FormValue("from"), c.FormValue("order"), s.endedWarning(c.Show), nil, ""}
	view.Member = c.FormValue("member")
	if !m.Show.Unreserved() {
		return c.Answer(refusal, seatsPage, view)
	}
	seller, err := s.seller(c)
	if err != nil {
		return err
	}
	sheet, err := s.Sales.Prices(c.Context(), seller, c.Show.ID, "")
	if err != nil {
		return err
	}
	view.Picker = places.New(m.Snapshot, sheet, catalog.MaxBookingSeats, nil, c.Form)
	view.Picker.ForStaff = true
	return c.Answer(refusal, placesPage, view)
}

// seatsAskedFor reads the size of a party, quantities by ticket type, or picked seats.
func seatsAskedFor(form url.Values) (*booking.Request, error) {
	switch count, err := strconv.Atoi(form.Get("party")); {
	case err == nil:
		return &booking.Request{Count: count}, nil
	case places.Sent(form):
		return places.Read(form)
	case !form.Has("seat"):
		return nil, errNonePicked
	}
	return &booking.Request{Seats: form["seat"]}, nil
}

func (s counter) hold(c *office.Call) error {
	request, err := seatsAskedFor(c.PostForm)
	if err != nil {
		return s.renderSeats(c, err)
	}
	seller, err := s.seller(c)
	if err != nil {
		return err
	}
	b, err := s.Sales.Hold(c.Context(), s.sellTo(c, seller, &request.Name, &request.Email, &request.Phone), c.Show.ID, request)
	if err != nil {
		return s.renderSeats(c, err)
	}
	served(c)
	rememberSale(c, b.ID, b.ExpiresAt)
	c.SetOutcome("Held %s as booking %s", web.List(b.Seats), b.ID)
	c.Booking = b.ID
	if err := cmp.Or(s.carryOver(c, b), s.join(c, b)); err != nil {
		return s.renderBooking(c, err)
	}
	return c.Redirect(office.BookingPath(b.ID))
}
