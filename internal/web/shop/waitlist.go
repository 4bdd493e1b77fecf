package shop

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/sms"
)

var waitlistPage = newShowPage("waitlist")

// waitlistPath leads to the form that joins a show's waitlist, or to the visitor's place or offer if they have one.
func waitlistPath(show catalog.ID) string { return showPath(show) + "/waitlist" }

// waitlistView has a Party while the visitor waits, and a Hold while they have an offer.
type waitlistView struct {
	screening
	Party     booking.Party
	PartyPath string
	Hold      *held
	Seats     []string
	// Missed is set if the visitor's last offer ran out, and Over once there will be no more.
	Missed, Over bool
	// Left is set just after leaving the list, and Ended for one who comes by the link of an offer that is over.
	Left, Ended bool
	Channels    app.Channels
	Notes       contactNotes
	// Reached is where the party will hear of an offer.
	Reached   booking.Contact
	OffersEnd time.Time
	// Wish is the form, with what was typed. SeatsFree is set if it was refused because there is room, and Queued if for want of a turn.
	Wish              booking.Wish
	Problem           string
	SeatsFree, Queued bool
}

// Typed is the contact in the form.
func (v waitlistView) Typed() booking.Contact { return v.Wish.Contact }

// waitlistView takes the visitor's latest offer, or nil.
func (s shop) waitlistView(show screening, offer *booking.Booking) waitlistView {
	view := waitlistView{screening: show, Over: show.Waitlist == "", OffersEnd: rules.OffersEnd(show.Show), Channels: s.Channels()}
	view.Notes = s.contactNotes(sms.KindOffer)
	if offer != nil {
		view.Missed = offer.Status == booking.Expired
		if offer.Status == booking.Pending {
			view.Hold, view.Seats = s.held(offer, show), offer.Seats
		}
	}
	return view
}

// Wanted is what the Party waits for.
func (v waitlistView) Wanted() i18n.Text {
	if v.Party.Class == "" {
		return countSeats(v.Show, v.Party.Count)
	}
	return i18n.Message("%s (%s)", countSeats(v.Show, v.Party.Count), i18n.Own(v.Party.Class))
}

// Classes are those that the room has, if there is a choice.
func (v waitlistView) Classes() []string {
	if classes := v.Show.Plan.Classes(); len(classes) > 1 {
		return classes
	}
	return nil
}

func (v waitlistView) HasWheelchairSpace() bool {
	return slices.ContainsFunc(v.Show.Plan.Seats(), func(seat catalog.Seat) bool { return seat.Kind == catalog.Wheelchair })
}

func (s shop) waitlist(c *web.Call) error {
	wish := readWish(c.Form)
	wish.Count = cmp.Or(wish.Count, 2)
	return s.renderWaitlist(c, wish, nil)
}

func readWish(form url.Values) booking.Wish {
	contact := booking.Contact{Name: form.Get("name"), Email: form.Get("email"), Phone: form.Get("phone")}
	wish := booking.Wish{Class: form.Get("class"), Contact: contact}
	wish.Count, _ = strconv.Atoi(form.Get("party")) // zero, which is refused, unless it is a number
	if form.Has("wheelchair") {
		wish.Wheelchairs = 1
	}
	return wish
}

// wishFor is what a party that had these seats would wait for.
func wishFor(show *catalog.Show, b *booking.Booking) booking.Wish {
	wish := booking.Wish{Count: len(b.Seats), Contact: b.Contact}
	if slices.ContainsFunc(b.Seats, show.IsWheelchairSpace) {
		wish.Wheelchairs = 1
	}
	return wish
}

func (s shop) renderWaitlist(c *web.Call, wish booking.Wish, problem error) error {
	show, err := s.loadScreening(c)
	if err != nil {
		return err
	}
	v, err := s.visitorOrNewGuest(c)
	if err != nil {
		return err
	}
	// In this order, an offer that is made between the two is not missed.
	party, err := s.Sales.Waiting(c.Context(), show.Show.ID, v.guest.Buyer, v.customer.Buyer)
	if err != nil {
		return err
	}
	if party.Place > 0 {
		return c.Redirect(s.Tickets.PartyPath(party.ID))
	}
	bookings, err := s.bookings(c.Context(), v, show.Show.ID)
	if err != nil {
		return err
	}
	offer := first(bookings, func(b *booking.Booking) bool { return v.made(b) && b.Offered })
	view := s.waitlistView(show, offer)
	view.Wish, view.Left, view.Ended = wish, c.Form.Has("left"), c.Form.Has("ended")
	if problem == nil {
		view.Wish.Contact, err = s.withOwnContact(c.Context(), v, booking.Contact{Name: wish.Name})
		if err != nil {
			return err
		}
	}
	if problem == nil && view.Missed && !c.Form.Has("party") {
		view.Wish = wishFor(show.Show, offer)
	}
	status, message := c.Explain(problem)
	view.Problem, view.SeatsFree = message, errors.Is(problem, fault.SeatsFree)
	view.Queued = errors.Is(problem, fault.QueueRequired)
	return c.Render(status, waitlistPage, view)
}

func (s shop) joinWaitlist(c *web.Call, show screening) error {
	wish := readWish(c.PostForm)
	wish.Language = c.Language.Tag
	v, err := s.visitor(c)
	if err == nil {
		v, err = s.withPlace(c, v, show.Show)
	}
	if err != nil {
		return err
	}
	if v.buyer() == "" {
		err = errNoCookie
	} else if show.Waitlist != "" {
		err = s.addToWaitlist(c, v, show.Show, wish)
	}
	switch {
	case err == nil:
		return c.Redirect(waitlistPath(show.Show.ID))
	case web.Refused(err): // a visitor who waits already, as after a double click, goes on to their place
		return s.renderWaitlist(c, wish, err)
	}
	return err
}

// addToWaitlist puts a visitor on the waitlist. Where that needs a turn, they join the queue first, which may give one at once.
func (s shop) addToWaitlist(c *web.Call, v visitor, show *catalog.Show, wish booking.Wish) error {
	_, err := s.Sales.Join(c.Context(), v.caller(v.buyer()), show.ID, wish)
	if !errors.Is(err, fault.QueueRequired) {
		return err
	}
	v, err = s.takePlace(c, v, show)
	if err != nil {
		return err
	}
	if v.place.Status == booking.PlaceWaiting {
		return fault.New(fault.QueueRequired, "there is a queue for this show's last tickets, and you are now number %d in it. "+
			"You are not on the waitlist yet: send this form again once your turn has come, or the show has sold out", v.place.Position)
	}
	_, err = s.Sales.Join(c.Context(), v.caller(v.buyer()), show.ID, wish)
	return err
}

// loadParty returns the waitlist entry whose token is in the address. As with tickets, the link is all the proof needed.
func (s shop) loadParty(c *web.Call) (booking.Party, error) {
	id, ok := s.Tickets.OpenParty(c.PathValue("token"))
	if !ok {
		return booking.Party{}, web.ErrNoPage
	}
	return s.Sales.Party(c.Context(), linkHolder, id)
}

// party shows a party's place or its offer. One that is off the list goes on to its tickets, or back to the form.
func (s shop) party(c *web.Call, p booking.Party) (err error) {
	var offer *booking.Booking
	switch p.Status {
	case booking.PartyWaiting:
	case booking.PartyOffered:
		offer, _, err = s.Sales.Booking(c.Context(), linkHolder, p.Booking)
		if err != nil {
			return err
		}
	case booking.PartyUsed:
		return c.Redirect(s.Tickets.Path(p.Booking))
	case booking.PartyLapsed:
		return c.Redirect(waitlistPath(p.Show) + "?ended")
	default:
		return c.Redirect(waitlistPath(p.Show))
	}
	show, err := s.screening(c.Context(), p.Show)
	if err != nil {
		return err
	}
	c.AtCinema(show.Show.Cinema)
	c.KeepLink(show.Show) // leaving leads on to the show's own pages
	view := s.waitlistView(show, offer)
	view.Party, view.PartyPath = p, s.Tickets.PartyPath(p.ID)
	view.Reached = s.Reached(c.Context(), notify.Notice{Party: &p, Show: show.Show}, private.Of(&p).Client)
	return c.Render(http.StatusOK, waitlistPage, view)
}

func (s shop) partyState(c *web.Call, p booking.Party) error {
	return c.SendJSON(map[string]string{"mark": strconv.Itoa(p.Place)})
}

// leaveWaitlist also declines an offer that the page did not show yet.
func (s shop) leaveWaitlist(c *web.Call, p booking.Party) error {
	if _, err := s.Sales.Leave(c.Context(), linkHolder, p.ID); err != nil {
		return err
	}
	return c.Redirect(waitlistPath(p.Show) + "?left")
}
