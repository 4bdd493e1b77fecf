package booking

import (
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// PartyStatus is where a party on a waitlist stands.
//
//	waiting → offered → used | lapsed;  waiting → left | closed
type PartyStatus string

// The statuses of a party.
const (
	PartyWaiting PartyStatus = "waiting"
	// PartyOffered has a hold.
	PartyOffered PartyStatus = "offered"
	// PartyUsed paid for its hold, and stays so if it cancels later.
	PartyUsed PartyStatus = "used"
	// PartyLapsed let its hold end, or released it.
	PartyLapsed PartyStatus = "lapsed"
	PartyLeft   PartyStatus = "left"
	// PartyClosed got no offer before offers stopped or the show was cancelled.
	PartyClosed PartyStatus = "closed"
)

// Party is an entry on a show's waitlist: people who wait for seats side by side.
type Party struct {
	ID     ID          `json:"id"`
	Show   catalog.ID  `json:"show"`
	Status PartyStatus `json:"status" enum:"waiting,offered,used,lapsed,left,closed"`
	Wish
	Channel   string    `json:"channel" doc:"What it was made through: online, counter, api or a partner's channel"`
	Buyer     string    `json:"buyer,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	Place     int       `json:"place,omitempty" doc:"While waiting: 1 for the earliest party. One that does not fit is passed over"`
	// Booking and ExpiresAt are those of the hold, once there has been an offer.
	Booking   ID        `json:"booking,omitzero" doc:"The hold that was offered"`
	ExpiresAt time.Time `json:"expires_at,omitzero" doc:"When the offer ends"`

	partyFields //nolint:unused // private.Of reaches it
}

// Wish is what a party waits for, and how it is told.
type Wish struct {
	Count       int    `json:"count"`
	Class       string `json:"class,omitempty" doc:"Only seats of this class"`
	Wheelchairs int    `json:"wheelchairs,omitempty" doc:"How many of the places are wheelchair spaces"`
	Contact
}

// BelongsTo reports whether the buyer with this reference may see the party and take it off the list.
func (p *Party) BelongsTo(buyer string) bool {
	return (&Booking{Buyer: p.Buyer, Contact: p.Contact}).BelongsTo(buyer)
}
