package shows

import (
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var hirePage = newPage("hire")

type hireView struct {
	showHeader
	// Seats is how many the hire would have, and Taken how many stand in its way.
	Seats, Taken int
	booking.Contact
	Price string
	// Hide takes the show out of the shop.
	Hide bool
}

func (p pages) hireView(c *office.Call) (hireView, error) {
	seats, err := p.Sales.Seats(c.Context(), c.Show.ID)
	if err != nil {
		return hireView{}, err
	}
	v := hireView{showHeader: headerOf(c), Price: c.PostFormValue("price"), Hide: len(c.PostForm) == 0 || c.PostForm.Has("hide")}
	v.Contact = booking.Contact{Name: c.PostFormValue("name"), Email: c.PostFormValue("email"), Phone: c.PostFormValue("phone")}
	for _, status := range seats.Status {
		if status == booking.Available {
			v.Seats++
		} else if status != booking.Blocked {
			v.Taken++
		}
	}
	return v, nil
}

// hire holds the room, and goes on to the counter's page that takes the payment.
func (p pages) hire(c *office.Call, v hireView) error {
	price, err := amounts.Parse(strings.TrimSpace(v.Price), c.Cinema.Currency, c.Cinema.Locale)
	if err != nil {
		return c.Refuse(fault.New(fault.Invalid, "the agreed price %v", err), hirePage, v)
	}
	b, err := p.Sales.Hire(c.Context(), c.Caller(), c.Show.ID, booking.Hire{Price: &price, Contact: v.Contact})
	if err != nil {
		return c.Refuse(err, hirePage, v)
	}
	held, show := len(b.Seats), showName(c.Show)
	if v.Hide && !c.Show.Visibility.Hidden() {
		_, err := p.Programme.EditShow(c.Context(), c.Show.ID, func(s *catalog.Screening) error {
			s.Visibility = catalog.CounterOnly
			return nil
		})
		if err != nil {
			return c.Done(office.BookingPath(b.ID), "%s", i18n.Plural(held,
				"Held the %d seat at %s for a hire, but could not hide the show: %v.",
				"Held all %d seats at %s for a hire, but could not hide the show: %v.", held, show, err))
		}
	}
	return c.Done(office.BookingPath(b.ID), "%s", i18n.Plural(held,
		"Held the %d seat at %s for a hire. Take its payment, or put it on invoice.",
		"Held all %d seats at %s for a hire. Take its payment, or put it on invoice.", held, show))
}
