package shop

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/bojanz/currency"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/seatmap"
)

var seatsPage = newShowPage("seats")

type seatsView struct {
	screening
	Map       *seatmap.Map
	Event     *event
	Canonical string
	// Bought are the buyer's tickets for this show, and Hold their seats that are not paid for yet.
	Bought []link
	Hold   *held
	// Reserved are the seats of a Hold that is to be paid at the counter.
	Reserved []string
	// Action is where the page's forms go, and Checkout where the Hold is paid for.
	Action, Checkout string
	// Lost are the seats that were wanted and are taken. InsteadURL picks the alternative to them.
	Lost       []string
	Instead    seatmap.Alternative
	InsteadURL string
	Problem    string
	// Wheelchair is set if the party needs a wheelchair space.
	Wheelchair bool
	// Unseated is the size of a party that has just found no seats together.
	Unseated string
	// TurnEnds is set for a buyer who has come through the queue.
	TurnEnds time.Time
}

// SoldOut is false for a buyer who has some of the last seats.
func (v seatsView) SoldOut() bool { return v.Hold == nil && v.snapshot.Taken == len(v.Map.Seats) }

// Parties are the sizes for which the best seats are offered.
func (v seatsView) Parties() (sizes []int) {
	for size := range min(v.Show.Cinema.MaxSeats, largestParty) {
		sizes = append(sizes, size+1)
	}
	return sizes
}

// Digits is how many decimals the currency has, on which browsers do not all agree.
func (v seatsView) Digits() uint8 {
	digits, _ := currency.GetDigits(v.Show.Cinema.Currency)
	return digits
}

// pathWithSeats is the address of a show's map with some seats picked.
func pathWithSeats(path string, seats []string) string {
	return path + "?" + url.Values{"seat": seats}.Encode()
}

func (s shop) seats(c *web.Call, linked *booking.Booking) error {
	return s.renderSeats(c, linked, c.Form["seat"], nil)
}

// renderSeats picks the wanted seats that are free, or else those of the buyer's hold.
func (s shop) renderSeats(c *web.Call, linked *booking.Booking, wanted []string, problem error) error {
	c.AcquireSlot()
	show, err := s.loadScreening(c)
	if err != nil {
		return err
	}
	c.W.Header().Set("Cache-Control", "no-store")
	v, err := s.visitorOrNewGuest(c)
	if err == nil {
		v, err = s.withPlace(c, v, show.Show)
	}
	if err != nil {
		return err
	}
	bookings, err := s.bookings(c.Context(), v, show.Show.ID)
	if err != nil {
		return err
	}
	hold := v.holdOrOffer(bookings, linked)
	switch out, err := s.mustQueue(c, v, show); {
	case err != nil:
		return err
	case !out || hold != nil:
	case errors.Is(problem, fault.QueueRequired): // the room opened while they were choosing
		return s.joinQueue(c, show.snapshot)
	default:
		return s.renderQueue(c, v, show.Show, bookings)
	}
	hasNothing := len(bookings) == 0 && linked == nil && v.place.PassExpiresAt.IsZero()
	if hasNothing && problem == nil && len(wanted) == 0 && len(c.Form) == 0 && c.Method != http.MethodPost && !show.Show.Unreserved() {
		return c.RenderKept(seatsPage, show.version(), func() any { return s.everybodysSeats(c.Language, show) })
	}
	view := s.everybodysSeats(c.Language, show)
	view.Bought, view.TurnEnds = s.bought(bookings), v.place.PassExpiresAt
	for _, b := range bookings {
		if b.Status == booking.Confirmed {
			wanted = slices.DeleteFunc(wanted, func(seat string) bool { return slices.Contains(b.Seats, seat) })
		}
	}
	// The forms go by way of the hold, so that its order survives even if it lapses meanwhile.
	view.Action = s.seatsPath(show.Show.ID, cmp.Or(hold, linked, v.unfinished(bookings, s.Now())))
	if hold != nil {
		view.Hold, view.Checkout = s.held(hold, show), s.checkoutOf(hold)
		if stageOf(hold, show) == reserved {
			view.Reserved = hold.Seats
		}
		view.Map.Own(hold.Seats)
		if len(wanted) == 0 {
			wanted = hold.Seats
		}
	}
	if show.Show.Unreserved() {
		return s.renderPlaces(c, *view, v, hold, problem)
	}
	if !view.Map.ReadOnly {
		view.pick(wanted[:min(len(wanted), 2*show.Show.Cinema.MaxSeats)], s.Now())
	}

	// A tap on Best seats says what is wished. Otherwise the seats do.
	view.Wheelchair = c.Form.Has("wheelchair") || !c.Form.Has("party") && slices.ContainsFunc(wanted, show.Show.IsWheelchairSpace)

	status, message := c.Explain(problem)
	view.Problem = message
	if errors.Is(problem, fault.NoSeatsTogether) {
		view.Unseated = c.Form.Get("party")
	}
	return c.Render(status, seatsPage, view)
}

// everybodysSeats is the page of a visitor who has nothing at the show, and has asked for nothing.
func (s shop) everybodysSeats(l *i18n.Language, show screening) *seatsView {
	view := &seatsView{screening: show, Map: seatmap.New(show.snapshot), Action: show.Path}
	view.Map.ReadOnly = show.CounterOnly
	if !show.Show.Visibility.Hidden() { // both are for search engines
		view.Canonical, view.Event = s.absolute(show.Path), s.screeningEvent(l, view.Map)
	}
	return view
}

func (v *seatsView) pick(wanted []string, now time.Time) {
	lost := v.Map.Pick(wanted)
	for _, seat := range lost {
		v.Lost = append(v.Lost, seat.ID)
	}
	v.Instead = v.Map.Alternative(lost, now)
	v.InsteadURL = pathWithSeats(v.Action, v.Instead.Party)
}

// bought leads to the tickets among some bookings.
func (s shop) bought(bookings []*booking.Booking) (links []link) {
	for _, b := range bookings {
		if b.Status == booking.Confirmed {
			links = append(links, link{Text: web.List(b.Seats), URL: s.Tickets.Path(b.ID)})
		}
	}
	return links
}

func (s shop) planStyle(c *web.Call, snapshot *rules.Snapshot) error {
	css, tag := seatmap.Stylesheet(snapshot.Show.Plan)
	if c.Form.Get("v") == tag && !snapshot.Show.Visibility.Hidden() {
		c.CacheForever()
	}
	return c.Send("text/css; charset=utf-8", css)
}
