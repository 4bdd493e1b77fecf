package counter

import (
	"cmp"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/seatmap"
)

var exchangePage = newPage("exchange")

// exchangeView goes in three steps: the tickets and a show from Day, seats on Map, and the price of New.
type exchangeView struct {
	choice
	Day     day
	Map     *seatmap.Map
	New     *booking.Booking
	Balance int64
	// Ended warns if the show on Map is over.
	Ended i18n.Text
	// Blocked are those of the new seats that are off sale.
	Blocked []string
}

// Back is what a buyer who takes cheaper seats gets back.
func (v exchangeView) Back() int64 { return -v.Balance }

// NewReceipt is that of the booking that the exchange would make, without the payment that the quote has supposed.
func (v exchangeView) NewReceipt() web.Receipt {
	unpaid := *v.New
	unpaid.Payments, unpaid.Refunds = nil, nil
	return web.ReceiptOf(&unpaid, v.Show.Cinema)
}

func swapOf(c *office.Call, tickets []string) (booking.Swap, error) {
	show, err := catalog.ParseID(c.FormValue("show"))
	if len(tickets) == 0 {
		err = fault.New(fault.Invalid, "choose at least one ticket")
	}
	return booking.Swap{Seats: tickets, Show: show, To: c.Form["seat"], Method: c.FormValue("method"), Late: c.Member.Is(staff.Manager)}, err
}

func (s counter) renderExchange(c *office.Call, refusal error) (err error) {
	var view exchangeView
	view.choice, err = s.choice(c)
	if err != nil {
		return s.renderBooking(c, err)
	}
	swap, err := swapOf(c, view.Chosen)
	if err != nil {
		if len(view.Chosen) == 0 {
			refusal = err
		}
		return s.renderShowsToExchangeFor(c, view, refusal)
	}
	view.Map, err = s.staffMap(c, swap.Show)
	if err != nil {
		return err
	}
	if view.Map.Show.Cinema.ID != c.Cinema.ID {
		return web.ErrNoPage
	}
	if swap.Show == c.Show.ID {
		view.Map.Own(view.Chosen)
	}
	view.Map.Pick(swap.To)
	view.Ended = s.endedWarning(view.Map.Show)
	if c.Form.Has("quote") || view.Map.Show.Unreserved() { // which has nothing to pick
		swap.Method = anyTender(c.Cinema) // whichever it is, the difference is taken at once
		view.New, view.Balance, err = s.Sales.QuoteExchange(c.Context(), c.Member.Caller(), c.Booking, swap)
	}
	if err != nil && view.Map.Show.Unreserved() {
		view.Map = nil
		return s.renderShowsToExchangeFor(c, view, err)
	}
	if view.New != nil {
		view.Blocked, err = s.Till.BlockedAmong(c.Context(), swap.Show, view.New.Seats)
	}
	return c.Answer(cmp.Or(refusal, err), exchangePage, view)
}

func (s counter) renderShowsToExchangeFor(c *office.Call, view exchangeView, refusal error) error {
	date, err := c.Day("day")
	if err != nil {
		return err
	}
	if own := c.Cinema.BusinessDay(c.Show.Start); c.FormValue("day") == "" && own.After(date) {
		date = own
	}
	view.Day, err = s.day(c, date)
	if err != nil {
		return err
	}
	return c.Answer(refusal, exchangePage, view)
}

// anyTender prefers one that needs no name.
func anyTender(cinema *catalog.Cinema) string {
	return append(tendersBesides(cinema, booking.Invoice), tendersOf(cinema)...)[0].Value
}

// exchange takes the difference at once. Without a tender for it, the new seats are held and the till takes it, in any parts.
func (s counter) exchange(c *office.Call, before bookingView) error {
	swap, err := swapOf(c, c.PostForm["ticket"])
	balance, unread := number(c, "balance")
	var b *booking.Booking
	err = cmp.Or(err, unread)
	if err == nil {
		swap.Balance = &balance
		b, err = s.Sales.Exchange(c.Context(), c.Caller(), c.Booking, swap)
	}
	if err != nil {
		return refuseMoney(c, err, s.renderExchange)
	}
	if b.Status == booking.Pending {
		rememberSale(c, b.Order, b.ExpiresAt)
		return c.Done(tillPath(b.Order), "Held %s in exchange for %s of booking %s", web.List(b.Seats), web.List(swap.Seats), c.Booking)
	}
	old, fresh := web.List(swap.Seats), web.List(b.Seats)
	outcome := i18n.Message("Exchanged %s of booking %s for %s, as booking %s, at no cost", old, c.Booking, fresh, b.ID)
	if balance > 0 {
		paid := amountPaid(c.Cinema, balance, swap.Method)
		outcome = i18n.Message("Exchanged %s of booking %s for %s, as booking %s, for %s", old, c.Booking, fresh, b.ID, paid)
	} else if balance < 0 {
		outcome = i18n.Message("Exchanged %s of booking %s for %s, as booking %s", old, c.Booking, fresh, b.ID)
		outcome = sentences(outcome, before.Of.refundWords(-balance))
	}
	return c.Done(office.BookingPath(b.ID), "%s", outcome)
}
