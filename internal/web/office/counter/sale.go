package counter

import (
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// saleCookie names the sale that this browser began last.
const saleCookie = "order"

// sale is what a cashier has begun: an order that waits to be paid for, if it has Items, and whom the next is for.
type sale struct {
	Path    string
	Items   i18n.Text
	Serving *booking.Customer
	Counter string
}

func rememberSale(c *office.Call, id booking.ID, until time.Time) {
	c.SetCookie(saleCookie, id.String(), until)
}

// unfinished returns the last sale while it stands, so that it is not forgotten after going back a page.
func (s counter) unfinished(c *office.Call, besides booking.ID) *sale {
	begun := &sale{Serving: s.serving(c), Counter: counterPath(c.Cinema.ID)}
	id, err := booking.ParseID(c.Cookie(saleCookie))
	if err != nil {
		return begun
	}
	o, err := s.Sales.Order(c.Context(), c.Member.Caller(), access.Order(id))
	if err == nil && o.Unpaid() && o.ID != besides {
		begun.Path, begun.Items = unpaidPath(o.Order), unpaidItems(o.Order)
	}
	return begun
}

// unpaidPath is the page on which an order's balance is taken.
func unpaidPath(o *booking.Order) string {
	if o.Lone() {
		return office.BookingPath(o.ID)
	}
	return tillPath(o.ID)
}

// renderSale shows a stored order on the till, if anything can still be paid for or added.
func (s counter) renderSale(c *office.Call, refusal error) error {
	o, err := s.orderOf(c)
	if err != nil {
		return err
	}
	if !o.Unpaid() && (o.Status != booking.Confirmed || c.PostForm.Has("method")) {
		return s.renderOrder(c, refusal)
	}
	return s.renderTill(c, o, refusal)
}

// changeSale applies one press to a stored order.
func (s counter) changeSale(c *office.Call, o *sales.Order) error {
	r, had := requestOf(c), addOnsOf(unpaidLines(o.Order))
	if wanted := pressed(c, maps.Clone(had)); !maps.Equal(had, wanted) {
		r.AddOns = wanted
	}
	if o.Status == booking.Confirmed && r.AddOns == nil && !c.PostForm.Has("name") {
		return c.Redirect(afterChange(c))
	}
	r.AddTo, _ = booking.ParseID(c.PostFormValue("to")) // without one, it is the first
	if err := changeGiftCards(c, r, sales.UnpaidGiftCards(o.Order)); err != nil {
		return s.renderSale(c, err)
	}
	if o.Status == booking.Pending && isEmptied(o.Order, r) {
		return s.clear(c)
	}
	o, err := s.Sales.ChangeOrder(c.Context(), c.Caller(), access.Order(c.Order), r)
	if err != nil {
		return s.renderSale(c, err)
	}
	rememberSale(c, o.ID, o.ExpiresAt)
	c.SetOutcome("Changed order %s", c.Order)
	return c.Redirect(afterChange(c))
}

// isEmptied reports whether a change takes the last thing out of an order.
func isEmptied(o *booking.Order, r *booking.OrderRequest) bool {
	products, cards := len(r.AddOns), len(r.GiftCards)
	if r.AddOns == nil {
		products = len(addOnsOf(o.Lines))
	}
	if r.GiftCards == nil {
		cards = len(sales.UnpaidGiftCards(o))
	}
	return len(o.Bookings)+products+cards+len(sales.UnpaidMemberships(o)) == 0
}

func (s counter) paySale(c *office.Call, o *sales.Order) error {
	p, err := paymentOf(c)
	if err == nil && o.Status == booking.Pending {
		o, err = s.Sales.ChangeOrder(c.Context(), c.Member.Caller(), access.Order(c.Order), requestOf(c))
	}
	if err != nil {
		return s.renderSale(c, err)
	}
	return s.take(c, o, p, s.renderSale)
}

// clear gives up what is not paid for. If a part was paid, the order's page then asks for it to be given back.
func (s counter) clear(c *office.Call) error {
	o, err := s.Sales.CancelOrder(c.Context(), c.Member.Caller(), c.Order, booking.OrderCancellation{HoldOnly: true})
	if err != nil {
		return s.renderOrder(c, err)
	}
	next := counterPath(o.Cinema)
	if o.RefundDue > 0 || o.WasConfirmed() {
		next = office.OrderPath(o.ID)
	}
	return c.Done(next, "Cleared what was not paid for in order %s", o.ID)
}

// join adds a new hold to the sale that the form names, if it names one.
func (s counter) join(c *office.Call, hold *booking.Booking) error {
	id, err := booking.ParseID(c.PostFormValue("order"))
	if err != nil {
		return nil //nolint:nilerr // most sales are for one show
	}
	o, err := s.Sales.Order(c.Context(), c.Member.Caller(), access.Order(id))
	if err != nil || o.Booking(hold.ID) != nil {
		return err
	}
	r := &booking.OrderRequest{}
	for _, b := range append(slices.Clone(o.Bookings), hold) {
		r.Bookings = append(r.Bookings, b.ID)
	}
	_, err = s.Sales.ChangeOrder(c.Context(), c.Member.Caller(), access.Order(id), r)
	if web.Refused(err) {
		return fault.New(fault.CodeOf(err), "these seats are a sale of their own, as they could not be added to the other. %s", web.Message(err))
	}
	return err
}
