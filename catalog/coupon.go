package catalog

import "time"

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
	UsesPerBuyer int64 `json:"uses_per_buyer,omitempty"`
}
