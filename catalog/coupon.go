package catalog

import (
	"cmp"
	"strings"
	"time"
)

// Coupon is a code that takes money off the tickets of a booking, at any cinema that it does not exclude.
type Coupon struct {
	// Code is upper case. Buyers may type it in any case.
	Code string `json:"code"`
	// A coupon has either Percent, or Amount with its Currency.
	Percent  Percent `json:"percent,omitempty"`
	Amount   int64   `json:"amount,omitempty" doc:"Minor units off the booking's tickets together"`
	Currency string  `json:"currency,omitempty"`
	// From and Until are the first and last day on which the code can be used, as
	// "2031-01-23" in the cinema's zone. Either may be empty.
	From  string `json:"from,omitempty" format:"date"`
	Until string `json:"until,omitempty" format:"date"`
	// Days, Movies and Cinemas narrow the shows that it is good for. Empty means all.
	Days    []time.Weekday `json:"days,omitempty" doc:"Weekdays of the show; 0 is Sunday"`
	Movies  []string       `json:"movies,omitempty" doc:"Titles"`
	Cinemas []string       `json:"cinemas,omitempty" doc:"Names"`
	// Uses and UsesPerBuyer count bookings. Zero means no limit.
	Uses         int64 `json:"uses,omitempty"`
	UsesPerBuyer int64 `json:"uses_per_buyer,omitempty" doc:"An anonymous buyer must sign in to use a coupon that has this"`
}

// Check returns all that is wrong with a coupon. Its code may be in any letter case.
func (coupon Coupon) Check() Problems {
	var c checker
	if c.name("code", coupon.Code, maxLabelLength) {
		odd := func(r rune) bool { return isNotAlphanumeric(r) && r != '-' && r != '_' }
		c.require(!strings.ContainsFunc(coupon.Code, odd), "code", "%q may have only letters, digits, - and _", coupon.Code)
	}
	c.require((coupon.Percent == 0) != (coupon.Amount == 0), "percent", "or an amount must be given, and not both")
	c.percent("percent", coupon.Percent, 0, 100)
	c.amount("amount", coupon.Amount)
	if coupon.Amount != 0 || coupon.Currency != "" {
		c.currency(coupon.Currency)
	}
	c.date("from", coupon.From)
	c.date("until", coupon.Until)
	c.require(coupon.From <= cmp.Or(coupon.Until, coupon.From), "until", "is before the first day")
	c.days("days", coupon.Days)
	c.length("movies", len(coupon.Movies))
	for _, title := range coupon.Movies {
		c.name("movies", title, MaxNameLength)
	}
	c.length("cinemas", len(coupon.Cinemas))
	for _, name := range coupon.Cinemas {
		c.name("cinemas", name, MaxNameLength)
	}
	c.require(coupon.Uses >= 0, "uses", "must not be negative")
	c.require(coupon.UsesPerBuyer >= 0, "uses_per_buyer", "must not be negative")
	return c.problems
}

func (c *checker) date(field, value string) {
	_, err := time.Parse(time.DateOnly, value)
	c.require(value == "" || err == nil, field, `must be a date such as "2031-01-23", not %.40q`, value)
}
