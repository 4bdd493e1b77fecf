package counter

import (
	"cmp"
	"html/template"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/reasons"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

var findPage, bookingPage, printPage = page("find"), page("booking"), page("print")

func (s counter) find(c *office.Call) error {
	from, err := c.Day("from")
	if err != nil {
		return err
	}
	view := struct {
		Cinema *catalog.Cinema
		Text   string
		From   catalog.Day
		Found  []till.Found
		More   bool
	}{Cinema: c.Cinema, Text: c.PostFormValue("q"), From: from}
	view.Found, err = s.Till.Find(c.Context(), c.Member.Caller(), c.Cinema, view.Text, from)
	if view.More = len(view.Found) >= till.MaxResults; len(view.Found) == 1 {
		return c.Redirect(office.BookingPath(view.Found[0].ID))
	}
	return c.Answer(err, findPage, view)
}

type bookingView struct {
	*booking.Booking
	Show    *catalog.Show
	Path    string
	Receipt web.Receipt
	// Owed is what waits to be paid back by hand, and Blocked are those of a hold's seats that are off sale.
	Owed    []debt
	Blocked []string
	// CanSend is set if this server can send email or text messages.
	CanSend bool
}

func (s counter) view(c *office.Call) (bookingView, error) {
	b, show, err := s.Sales.Booking(c.Context(), c.Member.Caller(), c.Booking)
	if err != nil {
		return bookingView{}, err
	}
	return bookingView{
		Booking: b, Show: show, Path: office.BookingPath(b.ID), Receipt: web.ReceiptOf(b, show.Cinema), CanSend: s.Channels() != app.Channels{},
	}, nil
}

// Tickets are the lines that admit somebody, or did.
func (v bookingView) Tickets() []booking.Line {
	return slices.DeleteFunc(slices.Clone(v.Lines), func(l booking.Line) bool { return l.Kind != booking.TicketLine })
}

type movement struct {
	Number               int64
	When, What, Standing string
	Amount               string
	// Other leads to the booking on the other side of an exchange.
	Other string
}

// Movements are the payments and refunds in the order of time.
func (v bookingView) Movements() (all []movement) {
	cinema := v.Show.Cinema
	for _, p := range v.Payments {
		m := movement{p.ID.Number, display.ShortWhen(cinema, p.CreatedAt), "Payment: " + p.Provider, paymentWords[p.Status], v.Money(p.Amount, p.Currency), ""}
		if from, err := booking.ParseEntryID(p.Reference); err == nil && p.Provider == booking.Exchange {
			m.What, m.Other = "Carried over in an exchange", office.BookingPath(from.Booking)
		}
		if p.Disputed > 0 {
			m.Standing = "Disputed"
		}
		if p.Provider != booking.Counter {
			all = append(all, m)
		}
	}
	for _, r := range v.Refunds {
		m := movement{r.ID.Number, display.ShortWhen(cinema, r.CreatedAt), "Refund: " + reasons.Label(r.Reason), display.Label(string(r.Status)), v.Money(-r.Amount, r.Currency), ""}
		if to, err := booking.ParseID(r.Reference); err == nil && r.Reason == booking.Exchanged {
			m.What, m.Standing, m.Other = "Carried over in an exchange", "Done", office.BookingPath(to)
		}
		all = append(all, m)
	}
	slices.SortFunc(all, func(a, b movement) int { return cmp.Compare(a.Number, b.Number) })
	return all
}

var paymentWords = map[booking.PaymentStatus]string{booking.PaymentPending: "Waiting", booking.PaymentSuccess: "Received", booking.PaymentFailed: "Not completed"}

func (s counter) booking(c *office.Call) error { return s.renderBooking(c, nil) }

func (s counter) renderBooking(c *office.Call, refusal error) error {
	view, err := s.view(c)
	if err != nil {
		return err
	}
	if view.Booking, err = s.Payments.Standing(c.Context(), view.Booking); err != nil {
		return err
	}
	if view.Owed, err = s.debts(c.Context(), view.Booking); err != nil {
		return err
	}
	if view.Status == booking.Pending {
		if view.Blocked, err = s.Till.BlockedAmong(c.Context(), c.Show.ID, view.Seats); err != nil {
			return err
		}
		return c.Answer(refusal, orderPage, s.orderOf(c, view, refusal != nil))
	}
	return c.Answer(refusal, bookingPage, view)
}

func (s counter) resend(c *office.Call) error {
	to := booking.Contact{Email: strings.TrimSpace(c.PostFormValue("email")), Phone: strings.TrimSpace(c.PostFormValue("phone"))}
	if channels := s.Channels(); !channels.CanContact(to) {
		return s.renderBooking(c, cannotSend(channels))
	}
	if _, err := s.Sales.Resend(c.Context(), c.Caller(), c.Booking, &booking.Request{Email: &to.Email, Phone: &to.Phone}); err != nil {
		return s.renderBooking(c, err)
	}
	return c.Done(office.BookingPath(c.Booking), "The tickets of booking %s are on their way", c.Booking)
}

func cannotSend(channels app.Channels) error {
	switch {
	case channels.Email:
		return fault.New(fault.Invalid, "give an email address to send the tickets to")
	case channels.SMS:
		return fault.New(fault.Invalid, "no mail server is set up, so give a phone number to send the tickets to")
	}
	return fault.New(fault.Invalid, "neither email nor SMS is set up, so the tickets cannot be sent")
}

type stub struct {
	booking.Ticket
	Paid int64
	QR   template.HTML
}

func (s counter) print(c *office.Call) error {
	a, err := s.ValidTickets(c.Context(), c.Member.Caller(), c.Booking)
	if err != nil {
		return err
	}
	view := struct {
		bookingView
		Stubs []stub
	}{bookingView: bookingView{Booking: a.Booking, Show: a.Show, Path: office.BookingPath(c.Booking), Receipt: web.ReceiptOf(a.Booking, c.Cinema)}}
	for _, ticket := range a.Tickets.Items {
		qr, err := tickets.SVG(ticket.Code)
		if err != nil {
			return err
		}
		view.Stubs = append(view.Stubs, stub{ticket, a.Booking.Lines[ticket.Line].Paid(), template.HTML(qr)})
	}
	return c.Page(printPage, view)
}

func (s counter) pdf(c *office.Call) error {
	a, err := s.ValidTickets(c.Context(), c.Member.Caller(), c.Booking)
	if err != nil {
		return err
	}
	content, err := s.Tickets.PDF(a.Show, a.Booking)
	if err != nil {
		return err
	}
	return c.Send("application/pdf", content)
}

// Money writes an amount that may be in another currency than the cinema's, as a wrong payment can be.
func (v bookingView) Money(amount int64, currency string) string {
	return catalog.FormatMoney(amount, currency, v.Show.Cinema.Locale)
}
