package waitroom

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// showState is what a queue goes by, as of one moment.
type showState struct {
	show *catalog.Show
	now  time.Time
	rules.Stock
	rules.Head
	// holds is how many the show has ever had.
	holds int
	// rush is set if only a rush keeps the room open.
	rush bool
	// spacing is the time between admissions that the provider needs, and zero without one.
	spacing time.Duration
}

func (state *showState) early() bool { return state.now.Before(state.show.SalesStart) }

func (state *showState) stopped() bool { return state.sharedStatus() != "" }

// sharedStatus is what everybody is told whatever their place, and empty while there is something to queue for.
func (state *showState) sharedStatus() booking.PlaceStatus {
	switch {
	case !state.CancelledAt.IsZero() || !state.now.Before(state.show.SalesEnd()):
		return booking.PlaceClosed
	case !state.show.WaitingRoom:
		return booking.PlaceNoQueue
	case state.SoldOut() && !state.early():
		return booking.PlaceSoldOut
	}
	return ""
}

// view is a room as a server last saw it. It never changes, and all polls share it.
type view struct {
	showState
	*queue
}

// wantsPace reports whether the room would admit somebody if the provider could take them.
func (v *view) wantsPace(now time.Time) bool {
	return v.spacing > 0 && v.Free > 0 && v.waiting() > 0 && !v.stopped() && !now.Before(v.show.SalesStart)
}

// place says where a number stands, apart from what must be signed.
func (v *view) place(number int, now time.Time) booking.Place {
	if status := v.sharedStatus(); status != "" {
		return booking.Place{Status: status}
	}
	turn := v.turn(number)
	switch {
	case turn <= v.Lapsed:
		return booking.Place{Status: booking.PlaceExpired, Dismissed: v.dismissed(turn)}
	case v.early() || !v.opened():
		return booking.Place{Status: booking.PlaceEarly, OpensAt: v.show.SalesStart, PollAfter: v.pollBeforeOpening(number, now)}
	case turn > v.Admitted:
		position := turn - v.Admitted
		return booking.Place{
			Status: booking.PlaceWaiting, Turn: turn, Position: position, SeatsFree: v.Free, SeatsHeld: v.Held,
			Wait: v.estimate(position, now), PollAfter: min(1+position/50, v.longestPoll()),
		}
	}
	i, _ := slices.BinarySearchFunc(v.Rounds, turn, func(r round, turn int) int { return cmp.Compare(r.Last, turn) })
	ends := v.Rounds[i].At.Add(passLifetime)
	if !now.Before(ends) {
		return booking.Place{Status: booking.PlaceExpired}
	}
	return booking.Place{Status: booking.PlaceAdmitted, Turn: turn, PassExpiresAt: ends.In(v.show.Cinema.Zone)}
}

// pollsPerSecond is about what a room's whole crowd is let ask.
const pollsPerSecond = 5000

// longestPoll is in seconds, and bounds how late anybody hears that the show has sold out.
func (v *view) longestPoll() int { return min(max(10, v.waiting()/pollsPerSecond), 60) }

// pollBeforeOpening spreads a large crowd's first polls after the opening over a few seconds.
func (v *view) pollBeforeOpening(number int, now time.Time) int {
	left := int(math.Ceil(v.show.SalesStart.Sub(now).Seconds()))
	if longest := 3 * v.longestPoll(); left > longest {
		return longest - number%v.longestPoll()
	}
	return max(left, 0) + 1 + number%min(1+v.waiting()/(2*pollsPerSecond), 30)
}

// estimate is in seconds, at the rate of the admissions whose passes are still good.
func (v *view) estimate(position int, now time.Time) int {
	if len(v.Rounds) == 0 {
		return 0
	}
	// The first admissions come all at once, which says little about the rate.
	period := max(now.Sub(v.Rounds[0].At), waitLimit/2)
	return int(math.Ceil(period.Seconds() * float64(position) / float64(v.Admitted-v.Lapsed)))
}
