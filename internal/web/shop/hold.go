package shop

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/places"
)

var (
	errNonePicked = fault.New(fault.Invalid, "pick at least one seat, or let us choose the best ones")
	errNoCookie   = fault.New(fault.Invalid, "we need a cookie to know that the seats are yours: allow cookies for this site, and try again")
)

// seatChoice is a visitor's request for seats at a show.
type seatChoice struct {
	*booking.Request
	visitor visitor
	show    screening
	// linked is the booking whose link the form was sent to, if any.
	linked *booking.Booking
	// replaces lists the seats that the visitor has agreed to give up for these.
	replaces string
}

// hold takes the picked seats and goes on to the checkout, or takes the best ones for a party and shows them.
func (s shop) hold(c *web.Call, linked *booking.Booking) error {
	if places.Sent(c.Form) {
		return s.holdPlaces(c, linked)
	}
	if party, err := strconv.Atoi(c.Form.Get("party")); err == nil {
		r := &booking.Request{Count: party}
		if c.Form.Has("wheelchair") {
			r.Wheelchairs = 1
		}
		return s.holdSeats(c, linked, r)
	}
	if !c.Form.Has("seat") {
		return s.renderSeats(c, linked, nil, errNonePicked)
	}
	return s.holdSeats(c, linked, &booking.Request{Seats: c.Form["seat"]})
}

func (s shop) holdAgain(c *web.Call, b *booking.Booking) error {
	if b.Unreserved() {
		return s.holdSeats(c, b, places.RequestOf(b))
	}
	return s.holdSeats(c, b, &booking.Request{Seats: slices.Clone(b.Seats)})
}

// tryFastHold serves the commonest buyer in one step: a guest with no hold or basket, at a show that has no queue and can be paid for.
func (s shop) tryFastHold(ctx context.Context, v visitor, id catalog.ID, r *booking.Request) error {
	if v.buyer() == "" || v.customer.Buyer != "" {
		return sales.ErrNotTried
	}
	_, err := s.Sales.HoldIf(ctx, v.caller(v.buyer()), id, r, func(show *rules.Show) bool {
		return !show.WaitingRoom && len(s.Payments.MethodsFor(v.caller(v.buyer()), show.Cinema)) > 0 && !show.HasHold(v.buyer())
	})
	return err
}

func (s shop) holdSeats(c *web.Call, linked *booking.Booking, r *booking.Request) error {
	id, err := catalog.ParseID(c.PathValue("show"))
	if err != nil {
		return err
	}
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	refusal := error(sales.ErrNotTried)
	if linked == nil && c.Cookie(web.BasketCookie) == "" {
		refusal = s.tryFastHold(c.Context(), v, id, r)
	}
	if refusal == nil {
		return c.Redirect(nextStep(r, showPath(id), checkoutPath(id)))
	}
	show, err := s.bareScreening(c.Context(), id)
	if err == nil {
		err = s.closeToPublic(c, &show)
	}
	if err != nil {
		return err
	}
	v, err = s.withPlace(c, v, show.Show)
	if err != nil {
		return err
	}
	if show.Closed != nil {
		return c.Redirect(show.Path)
	}
	if v.buyer() == "" && !isOpenOffer(linked) {
		return s.renderSeats(c, linked, r.Seats, errNoCookie)
	}
	choice := seatChoice{Request: r, visitor: v, show: show, linked: linked, replaces: c.PostForm.Get("replaces")}
	b, err := s.holdOrChange(c.Context(), choice, refusal)
	switch {
	case errors.Is(err, errAskFirst):
		return s.askToReplace(c, choice, b)
	case errors.Is(err, fault.SeatsTaken):
		return c.Redirect(pathWithSeats(s.seatsPath(id, linked), r.Seats))
	case web.Refused(err):
		return s.renderSeats(c, linked, r.Seats, explainSeatRule(err, show.Show))
	case err != nil:
		return err
	}
	return s.redirectAfterHold(c, choice, b)
}

// redirectAfterHold leads a visitor to what follows their choice, now that they have the seats.
func (s shop) redirectAfterHold(c *web.Call, choice seatChoice, b *booking.Booking) error {
	if b.Status != booking.Pending || choice.replaces != "" && stageOf(b, choice.show) == reserved {
		return c.Redirect(s.Tickets.Path(b.ID))
	}
	if isOpenOffer(choice.linked) {
		return c.Redirect(nextStep(choice.Request, s.seatsPath(b.Show, b), s.checkoutOf(b)))
	}
	next := nextStep(choice.Request, showPath(b.Show), checkoutPath(b.Show))
	whole, err := s.carryOrder(c.Context(), choice, b)
	if err != nil {
		return err
	}
	// Seats that cannot join the basket are still held, and their checkout says that they are apart.
	if _, err := s.joinBasket(c, choice.visitor, b, choice.show); err != nil && !web.Refused(err) {
		return err
	}
	if !whole {
		next += "?" + partOrderParameter
	}
	return c.Redirect(next)
}

// nextStep shows the seats that were chosen for a party, and takes whoever picked their own to the checkout.
func nextStep(r *booking.Request, seats, checkout string) string {
	if r.Seats == nil && r.Quantities == nil {
		return seats
	}
	return checkout
}

// explainSeatRule explains the seat rules for a buyer, who has done nothing wrong and needs to know what would do.
func explainSeatRule(err error, show *catalog.Show) error {
	switch e, _ := errors.AsType[*fault.Error](err); fault.CodeOf(err) {
	case fault.LoneSeat:
		return fault.New(e.Code, "these seats would leave %s with no free seat beside, and few people come alone: "+
			"please move along, so that you leave no gap or one of at least two", web.List(e.Seats))
	case fault.QueueRequired:
		if show.Unreserved() {
			return fault.New(e.Code, "others are queuing for this show now, so you can buy as many places as you hold, but no more")
		}
		return fault.New(e.Code, "others are queuing for this show now, so you can buy as many seats as you hold, but no more")
	case fault.CompanionSeat:
		return fault.New(e.Code, "%s is kept for somebody who comes with a wheelchair user, until %s: "+
			"pick the wheelchair space too, or another seat",
			web.List(e.Seats), display.ShortWhen(show.Cinema, show.Start.Add(-show.Cinema.CompanionRelease)))
	}
	return err
}

// holdOrChange gives a visitor one hold at a show, however often and from however many tabs they ask.
// The refusal of an earlier attempt stands, unless the visitor already has a hold or these tickets.
func (s shop) holdOrChange(ctx context.Context, choice seatChoice, refusal error) (b *booking.Booking, err error) {
	overtaken := []error{sales.ErrNotTried, fault.HoldExpired, fault.BookingCancelled, fault.AlreadyPaid}
	for range 3 {
		b, err = s.tryHoldOrChange(ctx, choice, refusal)
		if !slices.ContainsFunc(overtaken, func(cause error) bool { return errors.Is(err, cause) }) {
			break
		}
		refusal = sales.ErrNotTried
	}
	return b, err
}

// tryHoldOrChange returns the visitor's hold with errAskFirst, if they must agree to its change.
func (s shop) tryHoldOrChange(ctx context.Context, choice seatChoice, refusal error) (*booking.Booking, error) {
	v, r, show := choice.visitor, choice.Request, choice.show.Show.ID
	bookings, err := s.bookings(ctx, v, show)
	if err != nil {
		return nil, err
	}
	if bought := first(bookings, choice.alreadyBought); bought != nil {
		return bought, nil
	}
	if hold := v.holdOrOffer(bookings, choice.linked); hold != nil {
		return s.changeSeats(ctx, choice, hold)
	}
	if !errors.Is(refusal, sales.ErrNotTried) {
		return nil, refusal
	}
	return s.Sales.HoldIf(ctx, v.caller(v.buyer()), show, r, func(show *rules.Show) bool { return !show.HasHold(v.buyer()) })
}

// alreadyBought reports whether the form is older than the purchase of the seats that it asks for, or gives up.
func (choice seatChoice) alreadyBought(b *booking.Booking) bool {
	return b.Status == booking.Confirmed && (slices.Equal(b.Seats, choice.Seats) || choice.replaces == seatsMark(b))
}

// changeSeats leaves alone a hold that has just been paid for, since the payment would not fit another order.
func (s shop) changeSeats(ctx context.Context, choice seatChoice, hold *booking.Booking) (*booking.Booking, error) {
	if hold.AwaitsProvider() {
		check := s.Payments.Recheck
		if choice.replaces == seatsMark(hold) && !hold.Closing {
			check = s.Payments.Stop // Recheck is rate-limited, and would leave the page open to a payment
		}
		var err error
		hold, err = sales.Via(check(ctx, linkHolder, access.OrderOf(hold.ID)))
		if err != nil || hold.Status == booking.Confirmed || hold.Closing {
			return hold, err
		}
	}
	if choice.needsAgreement(hold) {
		return hold, errAskFirst
	}
	return s.Sales.Change(ctx, choice.visitor.caller(hold.Buyer), hold.ID, choice.Request)
}

var replacePage = newShowPage("replace")

var errAskFirst = errors.New("the buyer has not agreed to give up their seats")

// needsAgreement reports whether the choice would cost the visitor more than an ordinary
// hold: a reservation, an open payment page, or seats that they have waited for.
func (choice seatChoice) needsAgreement(hold *booking.Booking) bool {
	if asksFor(choice.Request, hold) || choice.replaces == seatsMark(hold) {
		return false
	}
	keepsPlaces := hold.Unreserved() && choice.Size() >= len(hold.Seats)
	return stageOf(hold, choice.show) != holding || hold.Offered && choice.Seats == nil && !keepsPlaces
}

// words say what the choice asks for.
func (choice seatChoice) words() i18n.Text {
	switch show := choice.show.Show; {
	case len(choice.Seats) > 0:
		return display.Seats(show, choice.Seats)
	case len(choice.Quantities) > 0:
		return i18n.Plural(choice.Size(), "%d ticket", "%d tickets", choice.Size())
	case show.Unreserved():
		return countSeats(show, choice.Count)
	}
	return i18n.Plural(choice.Count, "the best %d seat", "the best %d seats", choice.Count)
}

func (s shop) askToReplace(c *web.Call, choice seatChoice, hold *booking.Booking) error {
	show, err := s.screening(c.Context(), hold.Show)
	if err != nil {
		return err
	}
	return c.Render(http.StatusOK, replacePage, struct {
		screening
		Booking            *booking.Booking
		Stage              stage
		Wanted             *booking.Request
		Instead            i18n.Text
		Quantities         url.Values
		Mark, Action, Back string
	}{
		show, hold, stageOf(hold, show), choice.Request, choice.words(), places.Fields(choice.Request),
		seatsMark(hold), s.seatsPath(hold.Show, choice.linked), s.Tickets.Path(hold.ID),
	})
}
