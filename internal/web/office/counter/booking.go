package counter

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/reasons"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

var findPage, bookingPage, printPage = newPage("find"), newPage("booking"), newPage("print")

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
	view.More = len(view.Found) >= till.MaxResults
	if len(view.Found) == 1 {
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
	Owed    []manualRefund
	Blocked []string
	// CanSend is set if this server can send email or text messages.
	CanSend bool
}

func (s counter) view(c *office.Call) (bookingView, error) {
	b, show, err := s.Sales.Booking(c.Context(), c.Member.Caller(), c.Booking)
	if err != nil {
		return bookingView{}, err
	}
	return s.viewOf(b, show), nil
}

func (s counter) viewOf(b *booking.Booking, show *catalog.Show) bookingView {
	canSend := s.Channels() != app.Channels{}
	return bookingView{Booking: b, Show: show, Path: office.BookingPath(b.ID), Receipt: web.ReceiptOf(b, show.Cinema), CanSend: canSend}
}

// Tickets are the lines that admit somebody, or did.
func (v bookingView) Tickets() []booking.Line {
	return slices.DeleteFunc(slices.Clone(v.Lines), func(l booking.Line) bool { return l.Kind != booking.TicketLine })
}

type movement struct {
	Number               int64
	At                   time.Time
	What, Status, Amount string
	// Other leads to the booking on the other side of an exchange.
	Other string
}

// Movements are the payments and refunds in the order of time.
func (v bookingView) Movements() (all []movement) {
	for _, p := range v.Payments {
		m := movement{Number: p.ID.Number, At: p.CreatedAt, Amount: v.Money(p.Amount, p.Currency)}
		m.What, m.Status = "Payment: "+p.Provider, paymentWords[p.Status]
		if from, err := booking.ParseEntryID(p.Reference); err == nil && p.Provider == booking.Exchange {
			m.What, m.Other = "Carried over in an exchange", office.BookingPath(from.Booking)
		}
		if p.Disputed > 0 {
			m.Status = "Disputed"
		}
		if p.Provider != booking.Counter {
			all = append(all, m)
		}
	}
	for _, r := range v.Refunds {
		m := movement{Number: r.ID.Number, At: r.CreatedAt, Amount: v.Money(-r.Amount, r.Currency)}
		m.What, m.Status = "Refund: "+reasons.Label(r.Reason), display.Label(string(r.Status))
		if to, err := booking.ParseID(r.Reference); err == nil && r.Reason == booking.Exchanged {
			m.What, m.Status, m.Other = "Carried over in an exchange", "Done", office.BookingPath(to)
		}
		all = append(all, m)
	}
	slices.SortFunc(all, func(a, b movement) int { return cmp.Compare(a.Number, b.Number) })
	return all
}

var paymentWords = map[booking.PaymentStatus]string{
	booking.PaymentPending: "Waiting", booking.PaymentSuccess: "Received", booking.PaymentFailed: "Not completed",
}

func (s counter) booking(c *office.Call) error { return s.renderBooking(c, nil) }

func (s counter) renderBooking(c *office.Call, refusal error) error {
	view, err := s.view(c)
	if err != nil {
		return err
	}
	if view.Owed, err = s.manualRefunds(c.Context(), view.Booking); err != nil {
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
	if _, err := s.Sales.Resend(c.Context(), c.Caller(), access.OrderOf(c.Booking), &booking.Request{Email: &to.Email, Phone: &to.Phone}); err != nil {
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

func (s counter) validTickets(c *office.Call) (app.ValidTickets, error) {
	return s.ValidTickets(c.Context(), c.Member.Caller(), c.Booking)
}

func (s counter) print(c *office.Call, valid app.ValidTickets) error {
	return c.Page(printPage, struct {
		bookingView
		Valid []booking.Ticket
	}{s.viewOf(valid.Booking, valid.Show), valid.Tickets.Items})
}

func (s counter) pdf(c *office.Call, valid app.ValidTickets) error {
	content, err := s.Tickets.PDF(valid.Show, valid.Booking)
	if err != nil {
		return err
	}
	return c.Send("application/pdf", content)
}

// Money writes an amount that may be in another currency than the cinema's, as a wrong payment can be.
func (v bookingView) Money(amount int64, currency string) string {
	return catalog.FormatMoney(amount, currency, v.Show.Cinema.Locale)
}
