//go:build linux

package soak

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/fault"
)

var errTooLittle = errors.New("there was too little traffic")

// traffic counts what a run has done, by these names.
type traffic map[string]int

const (
	answered      = "operations answered"
	wins          = "holds won"
	refusals      = "holds refused"
	sales         = "payments that bought tickets"
	latePayments  = "payments that came too late"
	cancellations = "cancellations"
	retries       = "retries under the same key"
	expiries      = "holds that lapsed"
	toldExpired   = "answers that a hold had lapsed"
	timeouts      = "unknown: no answer"
	doubts        = "unknown: outcome-unknown"
	turnedAway    = "no effect: unavailable"
	refundsSent   = "refunds through the provider"
	baskets       = "baskets confirmed"
	cardPayments  = "payments by gift card"
	exchanges     = "exchanges"
	messages      = "messages delivered"
)

// leastInARound is what makes one history worth checking, and leastInARun what a whole run must have met.
var (
	leastInARound = traffic{answered: 200, wins: 20, refusals: 20, sales: 3, cancellations: 3, retries: 1, toldExpired: 1}
	leastInARun   = traffic{expiries: 2, refundsSent: 1, messages: 8, baskets: 1, cardPayments: 1, exchanges: 1}
)

func (t traffic) count(o *operation, retry bool) {
	switch o.outcome {
	case unreachable:
		return
	case unanswered:
		t[timeouts]++
		return
	case fault.OutcomeUnknown:
		t[doubts]++
		return
	case fault.Unavailable:
		t[turnedAway]++
		return
	}
	t[answered]++
	if o.outcome == fault.HoldExpired || o.stage == lapsed {
		t[toldExpired]++
	}
	switch {
	case retry:
		t[retries]++
	case o.verb == hold && o.outcome == done:
		t[wins]++
	case o.verb == hold:
		t[refusals]++
	case o.verb == confirm && o.stage == sold:
		t[sales]++
	case o.verb == confirm && o.outcome != done:
		t[latePayments]++
	case o.verb == cancel:
		t[cancellations]++
	}
}

func (t traffic) add(more traffic) {
	for what, n := range more {
		t[what] += n
	}
}

func (t traffic) reaches(least traffic) error {
	for _, what := range slices.Sorted(maps.Keys(least)) {
		if t[what] < least[what] {
			return fmt.Errorf("%w: %d %s, and not %d", errTooLittle, t[what], what, least[what])
		}
	}
	return nil
}
