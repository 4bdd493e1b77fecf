package counter

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var cancelPage = newPage("cancel")

// parts are those of an order that a form is about, which at first are all that stand.
type parts struct {
	orderView
	Chosen booking.OrderCancellation
	// Products has how many of each of the order's own add-ons stand.
	Products map[string]int64
}

// HasBooking reports whether a booking is chosen.
func (v parts) HasBooking(id booking.ID) bool { return slices.Contains(v.Chosen.Bookings, id) }

// HasLine reports whether a gift card's or a membership's line is chosen.
func (v parts) HasLine(index int) bool { return slices.Contains(v.Chosen.Lines, index) }

// partsOf reads the form. An error in it comes with the parts all the same.
func (s counter) partsOf(c *office.Call, o *sales.Order) (parts, error) {
	all := !c.Form.Has("chosen")
	v := parts{orderView: s.orderView(c, o), Products: map[string]int64{}}
	v.Chosen.AddOns = map[string]int64{}
	for _, b := range o.Bookings {
		if b.Status == booking.Confirmed && (all || slices.Contains(c.Form["booking"], b.ID.String())) {
			v.Chosen.Bookings = append(v.Chosen.Bookings, b.ID)
		}
	}
	for i, line := range o.Lines {
		switch {
		case line.Pending, line.Cancelled:
		case line.Kind == booking.AddOnLine:
			v.Products[line.Name] += line.Quantity
		case all || slices.Contains(c.Form["line"], strconv.Itoa(i)):
			v.Chosen.Lines = append(v.Chosen.Lines, i)
		}
	}
	var unread error
	for name, quantity := range v.Products {
		if !all {
			var err error
			quantity, err = optionalNumber(c, "add:"+name)
			unread = cmp.Or(unread, err)
		}
		if quantity != 0 {
			v.Chosen.AddOns[name] = quantity
		}
	}
	if len(v.Chosen.Bookings)+len(v.Chosen.Lines)+len(v.Chosen.AddOns) == 0 {
		return v, cmp.Or(unread, error(fault.New(fault.Invalid, "choose something to cancel")))
	}
	var err error
	v.Chosen.Override, err = overrideOf(c)
	return v, cmp.Or(unread, err)
}

func (s counter) renderCancellation(c *office.Call, refusal error) error {
	o, err := s.orderOf(c)
	if err != nil {
		return err
	}
	if o.Status != booking.Confirmed {
		return s.renderOrder(c, fault.New(fault.NotPaid, "nothing in this order stands now, so nothing was done"))
	}
	view := struct {
		parts
		terms
	}{terms: termsOf(c)}
	var quote booking.Quote
	view.parts, err = s.partsOf(c, o)
	if err == nil {
		quote, err = s.Sales.QuoteOrder(c.Context(), c.Member.Caller(), c.Order, view.Chosen)
	}
	if err := view.setQuote(quote, err); err != nil {
		return err
	}
	return c.Answer(refusal, cancelPage, view)
}

func (s counter) cancelOrder(c *office.Call, o *sales.Order) error {
	v, err := s.partsOf(c, o)
	amount, unread := number(c, "amount")
	why, unexplained := overrideWords(c, v.Chosen.Override)
	err = cmp.Or(err, unread, unexplained)
	if err == nil {
		v.Chosen.Refund = &amount
		_, err = s.Sales.CancelOrder(c.Context(), c.Caller(), c.Order, v.Chosen)
	}
	if err != nil {
		return s.renderCancellation(c, err)
	}
	return c.Done(v.Path, "%s", sentences(i18n.Message("Cancelled %.100s of order %s", v.Names(), c.Order), v.refundWords(amount), why))
}

// Names are those of the chosen parts.
func (v parts) Names() i18n.Text {
	var seats []string
	var lines []booking.Line
	for _, id := range v.Chosen.Bookings {
		seats = append(seats, v.Booking(id).Seats...)
	}
	for _, name := range slices.Sorted(maps.Keys(v.Chosen.AddOns)) {
		lines = append(lines, booking.Line{Name: name, Quantity: v.Chosen.AddOns[name]})
	}
	for _, i := range v.Chosen.Lines {
		lines = append(lines, v.Lines[i])
	}
	return listItems(seats, lines)
}
