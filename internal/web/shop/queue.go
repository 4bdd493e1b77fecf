package shop

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/rules"
	"github.com/usher-cinema/usher/internal/web"
)

var queuePage = page("queue")

func queuePath(show catalog.ID) string { return showPath(show) + "/queue" }

func placeCookie(show catalog.ID) string { return "place-" + show.String() }

// queued returns the visitor with their place in a show's queue, and that show. Without a place, the show is nil.
// A guest keeps the place after signing in.
func (s shop) queued(c *web.Call, v visitor, id catalog.ID) (visitor, *catalog.Show, error) {
	token := c.Recall(placeCookie(id))
	for _, buyer := range []string{v.member.Buyer, v.guest.Buyer} {
		switch place, show, err := s.Room.Poll(c.Context(), buyer, id, token); {
		case err == nil:
			v.place, v.queuer = place, buyer
			return v, show, nil
		case !errors.Is(err, fault.NotFound):
			return v, nil, err
		}
	}
	return v, nil, nil
}

// withPlace is queued for a page that has the show already.
func (s shop) withPlace(c *web.Call, v visitor, show *catalog.Show) (_ visitor, err error) {
	if show.WaitingRoom {
		v, _, err = s.queued(c, v, show.ID)
	}
	return v, err
}

// keptOut reports whether a visitor without a hold must wait before they may choose seats.
func (s shop) keptOut(c *web.Call, v visitor, show screening) (bool, error) {
	switch {
	case show.Closed != "":
		return false, nil
	case s.Now().Before(show.Show.SalesStart):
		return true, nil
	case !show.Show.WaitingRoom:
		return false, nil
	}
	err := s.Sales.Admits(c.Context(), v.caller(v.buyer()), show.Show.ID)
	if errors.Is(err, fault.QueueRequired) {
		return true, nil
	}
	return false, err
}

func (s shop) joinQueue(c *web.Call) error {
	id, err := catalog.ParseID(c.PathValue("show"))
	if err != nil {
		return err
	}
	v, _, err := s.queued(c, s.visitor(c), id)
	if err != nil {
		return err
	}
	if v.buyer() == "" {
		return fault.New(fault.Invalid, "we need a cookie to keep your place: allow cookies for this site, and try again")
	}
	place, err := s.Room.Join(c.Context(), v.caller(v.buyer()), id)
	if err != nil {
		return err
	}
	if place.Token == "" {
		return c.Redirect(showPath(id))
	}
	// A place can be taken months before the sale.
	now := s.Now()
	c.Remember(placeCookie(id), place.Token, now.Add(max(0, place.OpensAt.Sub(now))+48*time.Hour))
	return c.Redirect(queuePath(id))
}

// asking is queued for the show in the address. Like a poll, it reads no database.
func (s shop) asking(c *web.Call) (queueView, error) {
	c.W.Header().Set("Cache-Control", "no-store")
	id, err := catalog.ParseID(c.PathValue("show"))
	if err != nil {
		return queueView{}, err
	}
	v, show, err := s.queued(c, s.visitor(c), id)
	if show == nil {
		return queueView{Path: showPath(id)}, err
	}
	return s.queueView(show, v.place), nil
}

func (s shop) queue(c *web.Call) error {
	view, err := s.asking(c)
	if err != nil {
		return err
	}
	switch view.Status {
	case "", booking.PlaceAdmitted, booking.PlaceNoQueue, booking.PlaceClosed:
		return c.Redirect(view.Path)
	}
	return c.Render(http.StatusOK, queuePage, view)
}

func (s shop) queueState(c *web.Call) error {
	view, err := s.asking(c)
	if err != nil {
		return err
	}
	state := map[string]any{"status": view.Status, "after": view.PollAfter, "left": view.Left.Milliseconds()}
	if view.Status == booking.PlaceWaiting {
		state["texts"] = map[string]string{"position": view.Rank(), "wait": view.Estimate(), "seats": view.Chances()}
	}
	return c.SendJSON(state)
}

// queueView has an empty Status for a visitor who has not joined.
type queueView struct {
	booking.Place
	Show  *catalog.Show
	Facts facts
	// Path leads to the seats, and Waitlist is empty once that has closed.
	Path, Waitlist string
	// Left is the time until the sale, if it is yet to open.
	Left time.Duration
}

func (s shop) queueView(show *catalog.Show, place booking.Place) queueView {
	view := queueView{
		Place: place, Show: show, Facts: factsOf(show.Details, kinds(show.Details)...),
		Path: showPath(show.ID), Left: max(0, show.SalesStart.Sub(s.Now())),
	}
	if s.Now().Before(rules.OffersEnd(show)) {
		view.Waitlist = WaitlistPath(show.ID)
	}
	return view
}

// Refresh is the seconds after which a browser without scripts asks again, or zero for never.
func (v queueView) Refresh() int {
	const shortest = 3 // a page that is replaced sooner cannot be read
	switch {
	case v.PollAfter > 0:
		return max(v.PollAfter, shortest)
	case v.Left > 0:
		return int(min(v.Left, time.Hour).Seconds()) + 1
	}
	return 0
}

// Dials splits the time that is left into days, hours, minutes and seconds.
func (v queueView) Dials() []dial {
	seconds := int((v.Left + time.Second - 1) / time.Second)
	return []dial{{"days", seconds / 86400}, {"hours", seconds / 3600 % 24}, {"minutes", seconds / 60 % 60}, {"seconds", seconds % 60}}
}

type dial struct {
	Unit  string
	Value int
}

func (v queueView) Rank() string {
	return message.NewPrinter(language.Make(v.Show.Cinema.Locale)).Sprint(v.Position)
}

// Estimate is coarse, since it is read aloud whenever it changes.
func (v queueView) Estimate() string {
	switch minutes := (v.Wait + 30) / 60; {
	case v.Wait == 0:
		return "We cannot tell yet how long you will wait."
	case v.Wait < 60:
		return "Your turn should come within a minute."
	case minutes > 60:
		return "The wait is more than an hour."
	case minutes > 10:
		return fmt.Sprintf("The wait is about %d minutes.", (minutes+2)/5*5)
	default:
		return "The wait is about " + web.Count(minutes, "minute") + "."
	}
}

func (v queueView) Chances() string {
	switch left := v.SeatsFree + v.SeatsHeld; {
	case v.SeatsFree == 0:
		return "Other buyers are paying for the last " + web.Count(left, "seat") + ". What they do not buy goes to the next in the queue."
	case v.Position > left:
		return "There are more people ahead of you than seats, so the show may sell out before your turn."
	default:
		return web.Count(v.SeatsFree, "seat") + " still free."
	}
}
