package waitroom

import (
	"encoding/json"
	"slices"
	"time"
)

const (
	// passLifetime is counted from admission, whenever the buyer hears of it.
	passLifetime = 10 * time.Minute
	// roundLength is how long admissions share one date, which bounds the rounds that are kept.
	roundLength = 5 * time.Second
	// waitLimit is how long the room waits: for an admitted buyer to hold seats, for a
	// sale that has stopped to go on, and for a rush to come back.
	waitLimit = time.Minute
	// usualParty is the seats that each admitted buyer is expected to take.
	usualParty = 2
	// maxDoublings keeps the count of buyers to admit from overflowing.
	maxDoublings = 16
	// maxDismissals is how many are remembered.
	maxDismissals = 16
)

// queue is all that is stored about one room's crowd, whatever its size. Buyers draw numbers as
// they come, and are admitted by turn. A turn is the number itself, except for the numbers drawn
// before the opening, which are shuffled among themselves.
type queue struct {
	// Issued is the last number drawn.
	Issued int `json:"issued"`
	shuffle
	// Earlier are the draws of openings that were taken back. Each shuffles the turns that the one before gave.
	Earlier []shuffle `json:"earlier,omitempty"`
	// OpenedUnder is the show's revision at the opening, or when that was taken back.
	OpenedUnder int64 `json:"opened_under"`

	// The turns up to Admitted have been let in. Those up to Served have held seats or are given
	// up on, as far as counting can tell, and those up to Lapsed have no pass any more.
	Admitted int `json:"admitted"`
	Served   int `json:"served"`
	Lapsed   int `json:"lapsed"`
	// Dismissed are the lapsed turns that never came, or were cut short.
	Dismissed []span `json:"dismissed,omitempty"`
	// Rounds date the turns after Lapsed.
	Rounds []round `json:"rounds,omitempty"`
	// PacedTo is the instant up to which the provider's pace is used up.
	PacedTo time.Time `json:"paced_to,omitzero"`
	// Holds is how many of the show's holds Served has taken into account.
	Holds int `json:"holds"`

	// Doublings is how many times in a row the room has waited in vain for somebody to take free seats.
	Doublings int `json:"doublings,omitempty"`

	// Each of these is zero unless it has been so ever since: that free seats
	// find no taker after the last doubling, that nothing can be sold, and that nobody waits in a rush.
	UnwantedSince time.Time `json:"unwanted_since,omitzero"`
	StoppedSince  time.Time `json:"stopped_since,omitzero"`
	CalmSince     time.Time `json:"calm_since,omitzero"`
}

// span is the turns that follow After, up to Last.
type span struct {
	After int `json:"after"`
	Last  int `json:"last"`
}

// round is the turns, up to Last, that were admitted at about one time.
type round struct {
	Last int       `json:"last"`
	At   time.Time `json:"at"`
}

// decodeQueue reuses the orders of an earlier copy, which may be nil.
func decodeQueue(stored string, earlier *queue) (*queue, error) {
	q := &queue{}
	if stored == "" {
		return q, nil
	}
	if err := json.Unmarshal([]byte(stored), q); err != nil {
		return nil, err
	}
	var known []shuffle
	if earlier != nil {
		known = earlier.shuffles()
	}
	q.expand(known)
	for i := range q.Earlier {
		q.Earlier[i].expand(known)
	}
	return q, nil
}

func (q *queue) encode() string {
	if q.Issued == 0 && q.CalmSince.IsZero() {
		return ""
	}
	encoded, _ := json.Marshal(q) // plain values always encode
	return string(encoded)
}

func (q *queue) shuffles() []shuffle { return append(slices.Clip(q.Earlier), q.shuffle) }

func (q *queue) waiting() int { return q.Issued - q.Admitted }

func (q *queue) turn(number int) int {
	for i := range q.Earlier {
		number = q.Earlier[i].apply(number)
	}
	return q.apply(number)
}

func (q *queue) dismissed(turn int) bool {
	return slices.ContainsFunc(q.Dismissed, func(s span) bool { return turn > s.After && turn <= s.Last })
}

// catchUp brings the queue up to the present, before anybody joins or is admitted.
func (q *queue) catchUp(state *showState) {
	for len(q.Rounds) > 0 && state.now.Sub(q.Rounds[0].At) >= passLifetime {
		q.Lapsed, q.Rounds = q.Rounds[0].Last, q.Rounds[1:]
	}
	// Those who were told to go have gone, and must not stand in the way if seats come back.
	if elapsed(q.StoppedSince, state.now) >= waitLimit {
		q.dismiss(q.Issued)
	}
	track(&q.StoppedSince, state.stopped() && q.Lapsed < q.Issued, state.now)

	// The revisions tell a change in the catalog from a server that is merely behind another.
	switch {
	case state.early() && q.opened() && state.Revised > q.OpenedUnder:
		q.OpenedUnder = state.Revised
		q.postpone()
	case !state.early() && !q.opened() && state.Revised >= q.OpenedUnder:
		q.OpenedUnder = state.Revised
		q.open(q.Issued)
	}
}

// postpone takes an opening back. The turns that have come are over, and those who still wait are in the next draw.
func (q *queue) postpone() {
	q.dismiss(q.Admitted)
	if q.Early > q.Base {
		q.Earlier = append(q.Earlier, q.shuffle)
	}
	q.shuffle = shuffle{Base: q.Admitted}
	q.Doublings, q.UnwantedSince = 0, time.Time{}
}

// dismiss ends the turns up to last, which include all that were admitted.
func (q *queue) dismiss(last int) {
	if last > q.Lapsed {
		q.Dismissed = append(q.Dismissed[max(0, len(q.Dismissed)+1-maxDismissals):], span{q.Lapsed, last})
	}
	q.Admitted, q.Served, q.Lapsed, q.Rounds = last, last, last, nil
	if !q.opened() {
		q.Base = last
	}
}

// lapsedNumbers is the number up to which all have lapsed. The shuffled ones are taken to last as long as any of them does.
func (q *queue) lapsedNumbers() int {
	lapsed := q.Lapsed
	for _, s := range slices.Backward(q.shuffles()) {
		if s.covers(lapsed + 1) {
			lapsed = s.Base
		}
	}
	return lapsed
}

// admit lets in as many as the free seats and the provider's pace allow.
func (q *queue) admit(state *showState) {
	// With fewer holds than were stored, this state is older than another server's.
	if q.opened() && !state.early() && !state.stopped() && state.holds >= q.Holds {
		q.serve(state)
		q.letIn(q.pace(min(q.waiting(), q.wanted(state)), state), state.now)
	}
	track(&q.CalmSince, state.rush && !state.early() && q.waiting() == 0, state.now)
}

// serve counts off the admitted buyers who are no longer choosing seats.
func (q *queue) serve(state *showState) {
	q.Served = min(max(q.Served+state.holds-q.Holds, q.Lapsed), q.Admitted)
	for _, r := range q.Rounds {
		if state.now.Sub(r.At) >= waitLimit {
			q.Served = max(q.Served, r.Last)
		}
	}
	track(&q.UnwantedSince, state.holds == q.Holds && state.Free > 0 && q.waiting() > 0, state.now)
	switch {
	case q.UnwantedSince.IsZero():
		q.Doublings = 0
	case elapsed(q.UnwantedSince, state.now) >= waitLimit: // once however long it was, or an outage would let everybody in
		q.Doublings, q.UnwantedSince = min(q.Doublings+1, maxDoublings), state.now
	}
	q.Holds = state.holds
}

// wanted is how many more buyers the free seats call for. It doubles for as long as nobody takes
// them, so that neither buyers who have left nor a few scattered seats hold up the rest for long.
func (q *queue) wanted(state *showState) int {
	buyers := (state.Free + usualParty - 1) / usualParty << q.Doublings
	return max(0, buyers-(q.Admitted-q.Served))
}

// pace cuts a number of buyers down to what the provider can take now, and uses that up.
// The pace doubles as well, since buyers who take no seats never reach the provider.
func (q *queue) pace(buyers int, state *showState) int {
	spacing := state.spacing >> q.Doublings
	if spacing == 0 || buyers == 0 {
		return buyers
	}
	if oldest := state.now.Add(-max(time.Second, spacing)); q.PacedTo.Before(oldest) {
		q.PacedTo = oldest
	}
	buyers = min(buyers, int(elapsed(q.PacedTo, state.now)/spacing))
	q.PacedTo = q.PacedTo.Add(time.Duration(buyers) * spacing)
	return buyers
}

func (q *queue) letIn(buyers int, now time.Time) {
	if buyers == 0 {
		return
	}
	q.Admitted += buyers
	if len(q.Rounds) == 0 || now.Sub(q.Rounds[len(q.Rounds)-1].At) >= roundLength {
		q.Rounds = append(q.Rounds, round{At: now})
	}
	q.Rounds[len(q.Rounds)-1].Last = q.Admitted
}

// track keeps since at the instant from which something has been so.
func track(since *time.Time, so bool, now time.Time) {
	if !so {
		*since = time.Time{}
	} else if since.IsZero() {
		*since = now
	}
}

func elapsed(since, now time.Time) time.Duration {
	if since.IsZero() {
		return 0
	}
	return max(0, now.Sub(since))
}
