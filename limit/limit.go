// Package limit says how much the public may ask for from one network address.
package limit

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/text/walltime"
)

// Limits apply to the shop, to buyer tokens and to the public routes of the API.
// A zero field takes the default given beside it.
type Limits struct {
	// Reads are of the catalog and of seats. Default: 12,000 a minute.
	Reads Rate
	// Requests are all the others. Default: 1,200 a minute.
	Requests Rate
	// Seats counts those newly held, at all shows together. Default: 120 in 10 minutes.
	Seats Rate
	// Messages counts what mails or texts an address that was typed in: sign-ins,
	// waitlist entries, counter reservations and free bookings. Default: 30 an hour.
	Messages Rate
	// Payments counts the pages opened at a provider. Default: 100 an hour.
	Payments Rate
	// Coupons counts the codes that were refused. Default: 60 an hour.
	Coupons Rate
	// Streams is how many live seat maps may be open at each server, and below zero any number. Default: 200.
	Streams int
}

// None has every limit off.
var None = Limits{Off, Off, Off, Off, Off, Off, -1}

// WithDefaults returns l with every unset field filled in.
func (l Limits) WithDefaults() Limits {
	return Limits{
		Reads:    cmp.Or(l.Reads, Rate{12_000, time.Minute}),
		Requests: cmp.Or(l.Requests, Rate{1_200, time.Minute}),
		Seats:    cmp.Or(l.Seats, Rate{120, 10 * time.Minute}),
		Messages: cmp.Or(l.Messages, Rate{30, time.Hour}),
		Payments: cmp.Or(l.Payments, Rate{100, time.Hour}),
		Coupons:  cmp.Or(l.Coupons, Rate{60, time.Hour}),
		Streams:  cmp.Or(l.Streams, 200),
	}
}

// Rate allows Count at once, and gives them back evenly over Per. Its text form is such as "120/10m", or "off".
type Rate struct {
	Count int
	Per   time.Duration
}

// Off is no limit.
var Off = Rate{Count: -1}

// IsSet reports whether r limits anything.
func (r Rate) IsSet() bool { return r.Count > 0 && r.Per > 0 }

func (r Rate) String() string {
	if !r.IsSet() {
		return "off"
	}
	return fmt.Sprintf("%d/%s", r.Count, walltime.Brief(r.Per))
}

// MarshalText implements [encoding.TextMarshaler].
func (r Rate) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Rate) UnmarshalText(text []byte) error {
	if string(text) == "off" {
		*r = Off
		return nil
	}
	count, per, _ := strings.Cut(string(text), "/")
	var badCount, badPer error
	r.Count, badCount = strconv.Atoi(count)
	r.Per, badPer = time.ParseDuration(per)
	if badCount != nil || badPer != nil || !r.IsSet() {
		return fmt.Errorf("%q is not a rate such as 120/10m, or off", text)
	}
	return nil
}
