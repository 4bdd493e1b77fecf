package waitroom

import (
	cryptorand "crypto/rand"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	// passLasts is counted from admission, whenever the buyer hears of it.
	passLasts = 10 * time.Minute
	// roundLasts is how long admissions share one date, which bounds the rounds that are kept.
	roundLasts = 5 * time.Second
	// patience is how long the room waits: for an admitted buyer to hold seats, for a
	// sale that has stopped to go on, and for a rush to come back.
	patience = time.Minute
	// usualParty is the seats that each admitted buyer is expected to take.
	usualParty = 2
	// mostDoublings keeps the count of buyers to admit from overflowing.
	mostDoublings = 16
)

// queue is all that is stored about one room's crowd, whatever its size. Buyers draw numbers as
// they come, and are admitted by turn. A turn is the number itself, except for the numbers drawn
// before the opening, which are shuffled among themselves.
type queue struct {
	// Issued is the last number drawn.
	Issued int `json:"issued"`
	// The numbers after Base, up to Early, are shuffled by Seed. It is nil until the opening.
	Base  int    `json:"base"`
	Early int    `json:"early"`
	Seed  []byte `json:"seed,omitempty"`
	// OpenedUnder is the show's revision at the opening.
	OpenedUnder int64 `json:"opened_under"`

	// The turns up to Admitted have been let in. Those up to Served have held seats or are given
	// up on, as far as counting can tell, and those up to Lapsed have no pass any more.
	Admitted int `json:"admitted"`
	Served   int `json:"served"`
	Lapsed   int `json:"lapsed"`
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

	// order is what Seed stands for.
	order []int
}

// round is the turns, up to Last, that were admitted at about one time.
type round struct {
	Last int       `json:"last"`
	At   time.Time `json:"at"`
}

// decodeQueue reuses the order of an earlier copy, which may be nil, if that has the same seed.
func decodeQueue(stored string, earlier *queue) (*queue, error) {
	q := &queue{}
	if stored == "" {
		return q, nil
	}
	if err := json.Unmarshal([]byte(stored), q); err != nil {
		return nil, err
	}
	if earlier != nil && slices.Equal(q.Seed, earlier.Seed) {
		q.order = earlier.order
	} else if q.Seed != nil {
		q.shuffle()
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

func (q *queue) shuffle() {
	q.order = rand.New(rand.NewChaCha8([32]byte(q.Seed))).Perm(q.Early - q.Base)
}

func (q *queue) opened() bool { return q.Seed != nil }

func (q *queue) waiting() int { return q.Issued - q.Admitted }

func (q *queue) turn(number int) int {
	if q.opened() && number > q.Base && number <= q.Early {
		return q.Base + 1 + q.order[number-q.Base-1]
	}
	return number
}

// settle brings the queue up to the present, before anybody joins or is admitted.
func (q *queue) settle(f *facts) {
	for len(q.Rounds) > 0 && f.now.Sub(q.Rounds[0].At) >= passLasts {
		q.Lapsed, q.Rounds = q.Rounds[0].Last, q.Rounds[1:]
	}
	// Those who were told to go have gone, and must not stand in the way if seats come back.
	if lasted(q.StoppedSince, f.now) >= patience {
		q.dismiss()
	}
	track(&q.StoppedSince, f.stopped() && q.Lapsed < q.Issued, f.now)

	switch {
	// The sale was put off, so there is a new draw. Without a new revision, this server is merely behind another.
	case f.early() && q.opened() && f.Revised > q.OpenedUnder && q.waiting() == 0:
		q.dismiss()
		q.Base, q.Seed = q.Issued, nil
	case !f.early() && !q.opened():
		q.OpenedUnder, q.Early, q.Seed = f.Revised, q.Issued, make([]byte, 32)
		_, _ = cryptorand.Read(q.Seed) // never fails
		q.shuffle()
	}
}

func (q *queue) dismiss() {
	q.Admitted, q.Served, q.Lapsed, q.Rounds = q.Issued, q.Issued, q.Issued, nil
	if !q.opened() {
		q.Base = q.Issued
	}
}

// lapsedNumbers is the number up to which all have lapsed. The shuffled ones are taken to last as long as any of them does.
func (q *queue) lapsedNumbers() int {
	if q.opened() && q.Lapsed < q.Early {
		return q.Base
	}
	return q.Lapsed
}

// admit lets in as many as the free seats and the provider's pace allow.
func (q *queue) admit(f *facts) {
	// With fewer holds than were stored, the facts are older than another server's.
	if !f.early() && !f.stopped() && f.holds >= q.Holds {
		q.serve(f)
		q.letIn(q.pace(min(q.waiting(), q.wanted(f)), f), f.now)
	}
	track(&q.CalmSince, f.rush && !f.early() && q.waiting() == 0, f.now)
}

// serve counts off the admitted buyers who are no longer choosing seats.
func (q *queue) serve(f *facts) {
	q.Served = min(max(q.Served+f.holds-q.Holds, q.Lapsed), q.Admitted)
	for _, r := range q.Rounds {
		if f.now.Sub(r.At) >= patience {
			q.Served = max(q.Served, r.Last)
		}
	}
	track(&q.UnwantedSince, f.holds == q.Holds && f.Free > 0 && q.waiting() > 0, f.now)
	switch {
	case q.UnwantedSince.IsZero():
		q.Doublings = 0
	case lasted(q.UnwantedSince, f.now) >= patience: // once however long it was, or an outage would let everybody in
		q.Doublings, q.UnwantedSince = min(q.Doublings+1, mostDoublings), f.now
	}
	q.Holds = f.holds
}

// wanted is how many more buyers the free seats call for. It doubles for as long as nobody takes
// them, so that neither buyers who have left nor a few scattered seats hold up the rest for long.
func (q *queue) wanted(f *facts) int {
	buyers := (f.Free + usualParty - 1) / usualParty << q.Doublings
	return max(0, buyers-(q.Admitted-q.Served))
}

// pace cuts a number of buyers down to what the provider can take now, and uses that up.
// The pace doubles as well, since buyers who take no seats never reach the provider.
func (q *queue) pace(buyers int, f *facts) int {
	spacing := f.spacing >> q.Doublings
	if spacing == 0 || buyers == 0 {
		return buyers
	}
	if oldest := f.now.Add(-max(time.Second, spacing)); q.PacedTo.Before(oldest) {
		q.PacedTo = oldest
	}
	buyers = min(buyers, int(lasted(q.PacedTo, f.now)/spacing))
	q.PacedTo = q.PacedTo.Add(time.Duration(buyers) * spacing)
	return buyers
}

func (q *queue) letIn(buyers int, now time.Time) {
	if buyers == 0 {
		return
	}
	q.Admitted += buyers
	if len(q.Rounds) == 0 || now.Sub(q.Rounds[len(q.Rounds)-1].At) >= roundLasts {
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

func lasted(since, now time.Time) time.Duration {
	if since.IsZero() {
		return 0
	}
	return max(0, now.Sub(since))
}
