package booking

import (
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// Move takes a show and its audience to another screen or time, or off some of its seats.
type Move struct {
	Screen   string          `json:"screen,omitempty" doc:"The name of the screen to move to. The show's own moves it onto that screen's present plan"`
	Start    string          `json:"start,omitempty" doc:"The new start, local to the cinema as 2031-01-23 17:30, or RFC 3339"`
	Seating  catalog.Seating `json:"seating,omitempty" doc:"reserved or unreserved. Default: the show's own, if it has one, or else as the screen is"`
	Swap     bool            `json:"swap,omitempty" doc:"The shows that are in the way on that screen take this show's screen, at their own times"`
	OutOfUse []string        `json:"out_of_use,omitempty" doc:"Seats to block at this show. Whoever has them is reseated"`
	Consent
}

// Breakage takes seats of a screen out of use, or puts them back, at all of its coming shows and those added later.
type Breakage struct {
	Screen    string   `json:"screen" doc:"Its name"`
	OutOfUse  []string `json:"out_of_use,omitempty" doc:"Seats to block. Whoever has them is reseated"`
	BackInUse []string `json:"back_in_use,omitempty" doc:"Seats to put on sale again"`
	Consent
}

// Consent is what a reseating may do to buyers. A preview ignores it.
type Consent struct {
	Preview        string `json:"preview,omitempty" doc:"The digest of the preview that was approved. Needed if it splits, downgrades or unseats a paid or reserved booking, or exceeds a quota"`
	CancelUnseated bool   `json:"cancel_unseated,omitempty" doc:"Cancel those who do not fit, with a full refund. Without it, nothing happens unless all fit"`
}

// Reseating is what a [Move] or a [Breakage] does, or would do.
type Reseating struct {
	// Shows are those that change: the one that was asked about first, and otherwise by their start.
	Shows []ShowReseating `json:"shows" doc:"Empty if all is as asked already"`
	// Digest stands for where the shows go, and for the paid and reserved bookings that come off worse.
	Digest string `json:"digest" doc:"Send it as preview to apply this"`
}

// Slot is where and when a show is.
type Slot struct {
	Screen   string    `json:"screen"`
	StartsAt time.Time `json:"starts_at"`
}

// ShowReseating is what becomes of one show.
type ShowReseating struct {
	Show  catalog.ID `json:"show"`
	Movie string     `json:"movie"`
	From  Slot       `json:"from"`
	To    Slot       `json:"to"`
	// Bookings are those whose seats, screen or time change, the earliest first.
	Bookings      []Reseat `json:"bookings" doc:"Those whose seats, screen or time change"`
	BlockedBefore []string `json:"blocked_before,omitempty"`
	Blocked       []string `json:"blocked,omitempty"`
	BlockedPlaces int      `json:"blocked_places,omitempty" doc:"In place of blocked, if the show is then unreserved"`
	OverQuota     []Excess `json:"over_quota,omitempty" doc:"Channels that have more seats than their terms for the moved show allow"`
}

// Excess is a channel that a move takes over its quota. Its buyers keep their tickets, and it sells no more.
type Excess struct {
	Channel string `json:"channel"`
	Taken   int    `json:"taken"`
	Quota   int    `json:"quota"`
}

// Reseat is what becomes of one booking.
type Reseat struct {
	Booking ID     `json:"booking"`
	Status  Status `json:"status" enum:"pending,confirmed" doc:"Before the move"`
	Contact
	Before []string `json:"seats_before"`
	Seats  []string `json:"seats,omitempty" doc:"The new seat for each of seats_before"`

	Unseated   bool  `json:"unseated,omitempty" doc:"It does not fit"`
	Refund     int64 `json:"refund,omitempty" doc:"What goes back if it is unseated"`
	Split      bool  `json:"split,omitempty" doc:"Some who sat side by side no longer do"`
	Downgraded bool  `json:"downgraded,omitempty" doc:"Somebody is in a cheaper class"`
	Wheelchair bool  `json:"wheelchair,omitempty" doc:"It has a wheelchair space"`
	Admitted   bool  `json:"admitted,omitempty" doc:"Somebody has been let in already"`
	Reserved   bool  `json:"reserved,omitempty" doc:"It is to be paid for at the counter"`
}

// Harmed reports whether the booking comes off worse than it was.
func (r Reseat) Harmed() bool { return r.Unseated || r.Split || r.Downgraded }

// Moves is what the cinema's moves have done to a booking. It is replaced, and never altered.
type Moves struct {
	Count int `json:"count"`
	// RefundUntil is set if the time has changed, or the party was split or downgraded.
	RefundUntil time.Time `json:"refund_until,omitzero" doc:"Until then, cancelling gives everything back"`
	Unseated    bool      `json:"unseated,omitempty" doc:"The last move left no room for it, and so it is cancelled"`
}

// RefundsInFull reports whether a move lets the buyer cancel for a full refund at a time.
func (b *Booking) RefundsInFull(at time.Time) bool {
	return b.Moves != nil && at.Before(b.Moves.RefundUntil)
}
