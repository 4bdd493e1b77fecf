package shop

import (
	"context"
	"errors"
	"slices"
	"weak"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// screening heads each page about one show.
type screening struct {
	Show  *catalog.Show
	Facts facts
	// Path leads to the show's seats, and FilmPath to the film's other times.
	Path, FilmPath string
	// Waitlist leads to the show's waitlist, while that is open.
	Waitlist string
	// Closed says why no seats can be held, if none can.
	Closed i18n.Text
	// CounterOnly is set if the show is Closed only because it cannot be paid for online.
	ShowCancelled, CounterOnly bool
	// PartOrder is set if some of an earlier order has just had to be left out of the visitor's hold.
	PartOrder bool
	snapshot  *rules.Snapshot
}

func (s shop) screening(ctx context.Context, id catalog.ID) (screening, error) {
	view, err := s.bareScreening(ctx, id)
	if err != nil {
		return view, err
	}
	show := view.Show
	in, err := s.cityOf(ctx, show.Cinema)
	view.Facts = factsOf(show.Details, show.Movie.MinimumAge, kindNames(show.Details)...)
	view.FilmPath = in.FilmPath(show.Movie) + "?date=" + show.Start.Format("2006-01-02")
	if show.Visibility.Hidden() { // the film may have no page
		view.FilmPath = in.Path
	}
	return view, err
}

// bareScreening is a screening without its Facts and FilmPath, which spares a hold the reading of the cities.
func (s shop) bareScreening(ctx context.Context, id catalog.ID) (screening, error) {
	snapshot, err := s.Sales.Seats(ctx, id)
	if err != nil {
		return screening{}, err
	}
	return s.screeningOf(snapshot), nil
}

func (s shop) screeningOf(snapshot *rules.Snapshot) screening {
	show := snapshot.Show
	view := screening{Show: show, snapshot: snapshot, Path: showPath(show.ID), ShowCancelled: !snapshot.CancelledAt.IsZero()}
	switch {
	case view.ShowCancelled:
		view.Closed = i18n.Message("The cinema has cancelled this show.")
	case !s.Now().Before(show.SalesEnd()):
		view.Closed = i18n.Message("Sales for this show have ended.")
	case len(s.Payments.Methods(show.Cinema)) == 0 && !isFree(snapshot):
		view.closeOnline()
	}
	if view.Closed == nil && s.Now().Before(rules.OffersEnd(show)) {
		view.Waitlist = waitlistPath(show.ID)
	}
	return view
}

// version is the same for two screenings that any page shows alike.
func (v screening) version() any {
	return struct {
		snapshot                       weak.Pointer[rules.Snapshot]
		filmPath, waitlist             string
		closed, counterOnly, partOrder bool
	}{weak.Make(v.snapshot), v.FilmPath, v.Waitlist, v.Closed != nil, v.CounterOnly, v.PartOrder}
}

func (v *screening) closeOnline() {
	v.Closed = i18n.Message("%s does not take bookings online yet. Please buy your tickets at the cinema.", v.Show.Cinema.Name)
	v.CounterOnly, v.Waitlist = true, ""
}

func isFree(show *rules.Snapshot) bool {
	if addOn := show.Show.CompulsoryAddOn(); addOn != nil && addOn.Price > 0 {
		return false
	}
	if show.Show.Cinema.Fee.Amount != 0 {
		return false
	}
	m := show.Map()
	return (m.Places == nil || m.Places.Price == 0) && !slices.ContainsFunc(m.Seats, func(s booking.Seat) bool { return s.Price > 0 })
}

// loadSeats returns the seats of the show in the address.
func (s shop) loadSeats(c *web.Call) (*rules.Snapshot, error) {
	seats, err := s.loadAnySeats(c)
	if err != nil {
		return nil, err
	}
	return seats, s.admit(c, seats.Show)
}

func (s shop) loadAnySeats(c *web.Call) (*rules.Snapshot, error) {
	id, err := catalog.ParseID(c.PathValue("show"))
	if err != nil {
		return nil, err
	}
	return s.Sales.Seats(c.Context(), id)
}

func (s shop) loadScreening(c *web.Call) (screening, error) {
	id, err := catalog.ParseID(c.PathValue("show"))
	if err != nil {
		return screening{}, err
	}
	show, err := s.screening(c.Context(), id)
	if err == nil {
		err = s.closeToPublic(c, &show)
	}
	if err == nil {
		previewShow(c, show.Show)
	}
	show.PartOrder = c.URL.Query().Has(partOrderParameter)
	return show, err
}

// Crowded reports whether some party could be booked into the empty room, cannot now, and may still wait.
func (v screening) Crowded() bool {
	taken := make([]bool, len(v.snapshot.Status))
	for i, status := range v.snapshot.Status {
		taken[i] = status != booking.Available
	}
	return v.Waitlist != "" && v.Show.Plan.Together(taken) < min(v.Show.Cinema.MaxSeats, v.Show.Plan.Together(nil))
}

// tester is the member of the cinema's staff who is signed in to the office, or 0. It looks only if the cinema has a test account.
func (s shop) tester(c *web.Call, cinema *catalog.Cinema) (catalog.ID, error) {
	if !slices.ContainsFunc(s.Payments.Methods(cinema), s.Payments.InTestMode) {
		return 0, nil
	}
	member, err := s.Staff.Authenticate(c.Context(), c.Cookie(office.SessionCookie))
	if errors.Is(err, fault.Unauthorized) || err == nil && !member.WorksAt(cinema.ID) {
		return 0, nil
	}
	return member.ID, err
}

// payer is the caller who starts the checkout's payment.
func (k *checkout) payer() access.Caller {
	c := k.visitor.caller(k.Booking.Buyer)
	c.Staff = k.tester
	return c
}

// closeToPublic closes a show that can only be paid for through test accounts, unless the visitor may use those.
// It fails for a show that is hidden from them.
func (s shop) closeToPublic(c *web.Call, show *screening) error {
	if err := s.admit(c, show.Show); err != nil {
		return err
	}
	cinema := show.Show.Cinema
	tester, err := s.tester(c, cinema)
	payer := access.Public(c.Client())
	payer.Staff = tester
	if show.Closed == nil && len(s.Payments.MethodsFor(payer, cinema)) == 0 && !isFree(show.snapshot) {
		show.closeOnline()
	}
	return err
}
