package pricing

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Discounts takes money off a booking's tickets. It is asked about every booking, with or without a coupon.
type Discounts interface {
	// Discount returns the amount off all the tickets together. An error refuses the request;
	// make it with [fault.New] for the buyer to see its message.
	Discount(Order) (int64, error)
}

// Order is the tickets of a booking, before any discount.
type Order struct {
	Show *catalog.Show
	// At is when the hold was made.
	At time.Time
	// Tickets holds the price of each.
	Tickets []int64
	// Coupon is the one that the buyer gave, or nil. Usher itself counts its uses.
	Coupon *catalog.Coupon
	// Buyer and Channel are the booking's. Buyer is empty where it has none.
	Buyer, Channel string
}

// Discount applies the coupon, if its terms allow.
func (Standard) Discount(o Order) (int64, error) {
	c := o.Coupon
	if c == nil {
		return 0, nil
	}
	if err := checkTerms(c, o.Show, o.At); err != nil {
		return 0, err
	}
	var sum int64
	for _, price := range o.Tickets {
		sum += price
	}
	if len(o.Tickets) < c.Buy {
		return 0, fault.New(fault.CouponRefused, "the code %s gives %d tickets for the price of %d, so it needs at least %[2]d", c.Code, c.Buy, c.Pay)
	}
	discount := min(sum, c.Amount+o.Show.Cinema.Share(c.Percent, sum)+freeTickets(o.Tickets, c.Buy, c.Pay))
	if c.Cap > 0 {
		discount = min(discount, c.Cap)
	}
	return discount, nil
}

// freeTickets is the price of the cheapest tickets in each whole group, from the dearest down.
// So one booking costs what its groups would cost apart.
func freeTickets(prices []int64, buy, pay int) (free int64) {
	if buy == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(prices))
	slices.Reverse(sorted)
	for i, price := range sorted[:len(sorted)-len(sorted)%buy] {
		if i%buy >= pay {
			free += price
		}
	}
	return free
}

func checkTerms(c *catalog.Coupon, show *catalog.Show, at time.Time) error {
	today := at.In(show.Cinema.Zone).Format(time.DateOnly)
	weekday := show.Cinema.BusinessDay(show.Start).Weekday()
	switch {
	case today < c.From:
		return fault.New(fault.CouponRefused, "the code %s is not valid until %s", c.Code, wordDay(c.From))
	case c.Until != "" && today > c.Until:
		return fault.New(fault.CouponRefused, "the code %s ended on %s", c.Code, wordDay(c.Until))
	case len(c.Days) > 0 && !slices.Contains(c.Days, weekday):
		return fault.New(fault.CouponRefused, "the code %s is not valid for shows on a %s", c.Code, i18n.Weekday(weekday))
	case !allows(c.Movies, show.Movie.Title):
		return fault.New(fault.CouponRefused, "the code %s is not valid for %s", c.Code, i18n.Own(show.Movie.Title))
	case !allows(c.Cinemas, show.Cinema.Name), c.Amount+c.Cap > 0 && c.Currency != show.Cinema.Currency:
		return fault.New(fault.CouponRefused, "the code %s is not valid at %s", c.Code, show.Cinema.Name)
	}
	return nil
}

func wordDay(date string) i18n.Text {
	day, _ := time.Parse(time.DateOnly, date) // a coupon's days are checked when it is stored
	return i18n.Time(day, "2006-01-02")
}

// allows reports whether name is among those allowed, where none at all admit everything.
func allows(allowed []string, name string) bool {
	key := names.SearchKey(name)
	return len(allowed) == 0 || slices.ContainsFunc(allowed, func(n string) bool { return names.SearchKey(n) == key })
}
