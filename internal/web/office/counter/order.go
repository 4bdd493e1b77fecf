package counter

import (
	"cmp"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/reasons"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

var orderPage = newPage("order")

// orderView is an order, as every page that shows its money needs it.
type orderView struct {
	*sales.Order
	// Path is the order's page, and Here the booking whose page this is, if it is one.
	Path string
	Here booking.ID
	// Pay is where a payment goes.
	Pay string
	// CanSend is set if this server can send email or text messages.
	CanSend bool
	// CanPrintCards is set if it has gift cards whose codes the member may see.
	CanPrintCards bool
	// Typed is what the form had when it was sent, or else what the order has.
	Typed         struct{ Name, Email, Phone, Given, Code string }
	TypedBusiness *booking.Business

	papers func() []web.Paper
}

// orderOf reads the order that the address names, itself or by one of its bookings.
func (s counter) orderOf(c *office.Call) (*sales.Order, error) {
	return s.Sales.Order(c.Context(), c.Member.Caller(), targetOf(c))
}

func targetOf(c *office.Call) access.Target {
	if c.Order == (booking.ID{}) {
		return access.OrderOf(c.Booking)
	}
	return access.Order(c.Order)
}

func (s counter) orderView(c *office.Call, o *sales.Order) orderView {
	v := orderView{Order: o, Path: office.OrderPath(o.ID), Here: c.Booking, CanSend: s.Channels() != app.Channels{}}
	v.CanPrintCards, v.papers, v.TypedBusiness = s.mayPrintCards(c, o), s.papers(c, o), web.BusinessIn(c.PostForm, o.Business)
	switch {
	case c.Booking != booking.ID{}:
		v.Pay = office.BookingPath(c.Booking) + "/pay"
	case o.ID != booking.ID{}:
		v.Pay = v.Path + "/pay"
	default:
		v.Pay = counterPath(o.Cinema) + "/pay"
	}
	typed := &v.Typed
	typed.Name, typed.Email, typed.Phone = typedOr(c, "name", o.Name), typedOr(c, "email", o.Email), typedOr(c, "phone", o.Phone)
	typed.Given, typed.Code = c.PostFormValue("given"), c.PostFormValue("code")
	return v
}

func typedOr(c *office.Call, field, stored string) string {
	if c.PostForm.Has(field) {
		return c.PostFormValue(field)
	}
	return stored
}

// Found pairs each of the order's bookings with its show.
func (v orderView) Found() (found []till.Found) {
	for i, b := range v.Bookings {
		found = append(found, till.Found{Booking: b, Show: v.Shows[i]})
	}
	return found
}

type ownLine struct {
	booking.Line
	Text i18n.Text
	// Index is its place among the order's lines, and Card that of a gift card among those to be bought.
	Index, Card int
}

// Own are the lines that belong to no booking.
func (v orderView) Own() (lines []ownLine) {
	cards := 0
	for i, line := range v.Lines {
		lines = append(lines, ownLine{line, web.LineName(&line), i, cards})
		if line.Pending && line.GiftCard != nil {
			cards++
		}
	}
	return lines
}

// Items names what is not paid for.
func (v orderView) Items() i18n.Text { return unpaidItems(v.Order.Order) }

// Exchanging reports whether an exchange waits to be paid for.
func (v orderView) Exchanging() bool {
	return v.WasConfirmed() && slices.ContainsFunc(v.Bookings, func(b *booking.Booking) bool { return b.Status == booking.Pending })
}

// PayingOnline reports whether a provider's page could still take the buyer's money.
func (v orderView) PayingOnline() bool {
	return slices.ContainsFunc(v.Payments, func(p booking.Payment) bool { return p.Open() && p.Provider != booking.Counter })
}

// Tenders are those of the order's cinema.
func (v orderView) Tenders() []tender { return tendersOf(v.Venue) }

// Receipt is that of the whole order.
func (v orderView) Receipt() web.Receipt { return web.ReceiptOfOrder(v.Order) }

// Snacks are the add-ons that are paid for, at all of its shows and at none.
func (v orderView) Snacks() till.Snacks { return till.SnacksOf(v.Order.Order, v.Via) }

// HasTickets reports whether any of its bookings stands.
func (v orderView) HasTickets() bool {
	return slices.ContainsFunc(v.Bookings, func(b *booking.Booking) bool { return b.Status == booking.Confirmed })
}

// Money writes an amount that may be in another currency than the cinema's, as a wrong payment can be.
func (v orderView) Money(amount int64, currency string) string {
	return catalog.FormatMoney(amount, currency, v.Venue.Locale)
}

type movement struct {
	ID           booking.EntryID
	At           time.Time
	What, Status i18n.Text
	Amount       string
	// Tender is that of a payment, and Others those that it can be moved to.
	Tender tender
	Others []tender
	// Part is set on a part payment. Invoiced is what is still to be paid of one on invoice.
	Part     bool
	Invoiced int64
}

var paymentWords = map[booking.PaymentStatus]i18n.Text{
	booking.PaymentPending: i18n.Message("Waiting|a payment"), booking.PaymentSuccess: i18n.Message("Received"),
	booking.PaymentFailed: i18n.Message("Not completed"),
}

var refundStatuses = map[booking.RefundStatus]i18n.Text{
	booking.RefundDue: i18n.Message("Due|a refund"), booking.RefundPaid: i18n.Message("Paid"), booking.RefundFailed: i18n.Message("Failed"),
	booking.RefundWithheld: i18n.Message("Withheld"), booking.RefundVoid: i18n.Message("Void|a refund"),
}

// Movements are the payments and refunds in the order of time.
func (v orderView) Movements() (all []movement) {
	for _, p := range v.Payments {
		if p.Provider != booking.Counter {
			all = append(all, v.paymentMovement(&p))
		}
	}
	for _, r := range v.Refunds {
		m := movement{ID: r.ID, At: r.CreatedAt, Amount: v.Money(-r.Amount, r.Currency)}
		m.What, m.Status = i18n.Message("Refund: %s", reasons.Label(r.Reason)), refundStatuses[r.Status]
		if r.Status == booking.RefundPaid && r.Method != "" {
			m.Status = i18n.Message("Paid %s|in cash, by card", tenderWords(r.Method))
		}
		all = append(all, m)
	}
	slices.SortFunc(all, func(a, b movement) int { return cmp.Compare(a.ID.Number, b.ID.Number) })
	return all
}

func (v orderView) paymentMovement(p *booking.Payment) movement {
	m := movement{
		ID: p.ID, At: p.CreatedAt, Amount: v.Money(p.Amount, p.Currency), Status: paymentWords[p.Status],
		What: i18n.Message("Payment: %s", tenderNoun(p.Tender())), Tender: tenderOf(p.Tender()),
		Part: p.Part, Invoiced: money.Invoiced(v.Order.Order, p),
	}
	switch {
	case p.Provider == booking.Gift:
		m.What = i18n.Message("Payment: gift card ending in %s", p.GiftCard)
	case p.Disputed > 0:
		m.Status = i18n.Message("Disputed")
	case m.Invoiced > 0:
		m.Status = i18n.Message("Not paid yet")
	}
	if p.Bought() && !p.AtProvider() && p.Provider != booking.Gift && (p.Tender() != booking.Invoice || m.Invoiced > 0) {
		m.Others = tendersBesides(v.Venue, p.Tender())
	}
	return m
}

func (s counter) renderOrder(c *office.Call, refusal error) error {
	o, err := s.orderOf(c)
	if err != nil {
		return err
	}
	if o.Status == booking.Pending {
		return s.renderTill(c, o, refusal)
	}
	return c.Answer(refusal, orderPage, s.orderView(c, o))
}

// resend serves both an order's page and a booking's.
func (s counter) resend(c *office.Call) error {
	target, refuse, next := targetOf(c), s.renderOrder, office.OrderPath(c.Order)
	outcome := i18n.Message("Order %s is on its way", target.ID)
	if target.IsBooking {
		refuse, next = s.renderBooking, office.BookingPath(c.Booking)
		outcome = i18n.Message("The tickets of booking %s are on their way", target.ID)
	}
	to := booking.Contact{Email: c.Typed("email"), Phone: c.Typed("phone")}
	if _, err := s.Resend(c.Context(), c.Caller(), target, &booking.Request{Email: &to.Email, Phone: &to.Phone}); err != nil {
		return refuse(c, err)
	}
	return c.Done(next, "%s", outcome)
}

// papers is for a view to call, so that only the pages which show documents read them.
func (s counter) papers(c *office.Call, o *sales.Order) func() []web.Paper {
	return func() []web.Paper {
		return web.PapersOf(c.Language, s.DocumentsIfReady(c.Context(), o.ID), office.OrderPath(o.ID))
	}
}

// Papers are the order's invoices and credit notes.
func (v orderView) Papers() []web.Paper { return v.papers() }

func sendDocument(c *office.Call, o *sales.Order) error { return c.SendDocument(o.ID) }
