package shows

import (
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/moves"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/seatmap"
)

var showPage = newPage("show")

const (
	bookingsPerPage = 100
	partiesPerPage  = 100
)

var errNonePicked = fault.New(fault.Invalid, "pick some seats on the map first")

type showView struct {
	showHeader
	// Link is for the buyers of a show that is reached by link.
	Link        string
	House       sales.House
	Occupancy   occupancy
	Map         *seatmap.Map
	WaitingRoom booking.WaitingRoom
	// Allocations are those of the channels, at a cinema that has terms for any.
	Allocations []booking.Allocation
	// Use is how the show's screen stands.
	Use                      moves.ScreenUse
	Cancelled, Running, Over bool
	// BeforeSale is set until the on-sale time, and WaitlistOpen while offers can be made.
	BeforeSale, WaitlistOpen bool
	Bookings                 listPage[*booking.Booking]
	Parties                  listPage[*booking.Party]
}

// listPage is one page of a list. Before and After are the numbers of its neighbours, or 0.
type listPage[T any] struct {
	Items         []T
	Before, After int
	skipped       int
}

func pageOf[T any](all []T, asked string, size int) listPage[T] {
	number, _ := strconv.Atoi(asked) // anything else is the first
	last := max(1, (len(all)+size-1)/size)
	number = min(max(number, 1), last)
	page := listPage[T]{Before: number - 1, skipped: (number - 1) * size}
	page.Items = all[page.skipped:min(number*size, len(all))]
	if number < last {
		page.After = number + 1
	}
	return page
}

// Rank is the place in the whole list of the item at an index.
func (p listPage[T]) Rank(index int) int { return p.skipped + index + 1 }

// Count is how many seats have a status.
func (v showView) Count(status booking.SeatStatus) (count int) {
	for _, s := range v.House.Seats.Status {
		if s == status {
			count++
		}
	}
	return count
}

// Partner is the channel of a booking that a partner has made, and otherwise empty.
func (showView) Partner(b *booking.Booking) string {
	if !catalog.IsPartner(b.Channel) {
		return ""
	}
	return b.Channel
}

// Admitted is how many of a booking's tickets have been let in.
func (showView) Admitted(b *booking.Booking) int { return sales.TurnoutOf(b).Admitted }

func (p pages) showView(c *office.Call) (v showView, err error) {
	v.House, err = p.Sales.House(c.Context(), c.Show.ID)
	if err != nil {
		return v, err
	}
	v.WaitingRoom, err = p.WaitingRoom.Status(c.Context(), c.Caller(), c.Show.ID)
	if err != nil {
		return v, err
	}
	if len(c.Cinema.Channels) > 0 {
		v.Allocations, err = p.Sales.Allocations(c.Context(), c.Caller(), c.Show.ID)
		if err != nil {
			return v, err
		}
	}
	screens, err := p.Moves.Screens(c.Context(), c.Caller(), c.Cinema.ID, c.Show.ID)
	if i := slices.IndexFunc(screens, func(s moves.ScreenUse) bool { return s.Name == c.Show.Screen }); i >= 0 {
		v.Use = screens[i]
	}
	v.showHeader, v.Map, v.Cancelled = headerOf(c), seatmap.New(v.House.Seats), !v.House.Seats.CancelledAt.IsZero()
	v.Occupancy = occupancy{v.House.Turnout, len(v.House.Seats.Status)}
	v.Running, v.Over = progress(c.Cinema, c.Show.Start, c.Show.Minutes, p.Now())
	v.Map.OpenAll()
	v.Map.Pick(c.Form["seat"])
	v.Map.ReadOnly = v.Cancelled
	v.Link = p.Tickets.ShowLink(c.Show.ID, c.Show.Visibility, c.Show.LinkNumber)
	v.BeforeSale = p.Now().Before(c.Show.SalesStart)
	v.WaitlistOpen = !v.Cancelled && p.Now().Before(rules.OffersEnd(c.Show))
	v.Bookings = pageOf(v.House.Bookings, c.FormValue("page"), bookingsPerPage)
	v.Parties = pageOf(v.House.Parties, c.FormValue("parties"), partiesPerPage)
	if err != nil {
		return v, err
	}
	return v, p.addPayments(c, v.Bookings.Items)
}

// addPayments gives some of a house's bookings their payments and refunds, which say whether they are paid for.
func (p pages) addPayments(c *office.Call, bookings []*booking.Booking) error {
	paid, err := p.Sales.WithMoney(c.Context(), c.Show, bookings)
	for _, full := range paid {
		if i := slices.IndexFunc(bookings, func(b *booking.Booking) bool { return b.ID == full.ID }); i >= 0 {
			bookings[i] = full
		}
	}
	return err
}

// refuse shows the show's page again, with the same seats picked.
func (p pages) refuse(c *office.Call, refusal error) error {
	view, err := p.showView(c)
	if err != nil {
		return err
	}
	return c.Refuse(refusal, showPage, view)
}

func (p pages) block(c *office.Call) error {
	seats, blocked := c.PostForm["seat"], !c.PostForm.Has("unblock")
	if len(seats) == 0 {
		return p.refuse(c, errNonePicked)
	}
	if err := p.Sales.Block(c.Context(), c.Caller(), c.Show.ID, seats, blocked); err != nil {
		return p.refuse(c, err)
	}
	if !blocked {
		return c.Done(office.ShowPath(c.Show.ID), "Unblocked %s at %s.", someSeats(seats), showName(c.Show))
	}
	return c.Done(office.ShowPath(c.Show.ID), "Blocked %s at %s.", someSeats(seats), showName(c.Show))
}

func someSeats(seats []string) i18n.Text {
	const mostNamed = 12
	if len(seats) > mostNamed {
		return i18n.Plural(len(seats), "%d seat", "%d seats", len(seats))
	}
	return web.List(seats)
}

func (p pages) replaceLink(c *office.Call) error {
	if err := p.Programme.ReplaceLink(c.Context(), c.Show.ID); err != nil {
		return p.refuse(c, err)
	}
	return c.Done(office.ShowPath(c.Show.ID), "%s has a new link, and the old one no longer works.", showName(c.Show))
}

func (p pages) switchWaitingRoom(c *office.Call) error {
	room, err := p.WaitingRoom.Switch(c.Context(), c.Caller(), c.Show.ID, catalog.RoomSwitch(c.PostFormValue("switch")))
	if err != nil {
		return p.refuse(c, err)
	}
	return c.Done(office.ShowPath(c.Show.ID), "The waiting room of %s is set to %s.", showName(c.Show), switchNames[room.Switch])
}

var switchNames = map[catalog.RoomSwitch]i18n.Text{
	catalog.RoomOn: i18n.Message("on|a waiting room"), catalog.RoomOff: i18n.Message("off|a waiting room"),
	catalog.RoomAuto: i18n.Message("auto|a waiting room"), catalog.RoomRush: i18n.Message("rush|a waiting room"),
}
