package booking

import (
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// PlaceStatus is where a buyer in a show's waiting room stands.
//
//	early → waiting → admitted → expired;  any → sold-out | no-queue | closed
type PlaceStatus string

// The statuses of a place.
const (
	// PlaceEarly came before the sale, and gets its turn by lot at the opening.
	PlaceEarly   PlaceStatus = "early"
	PlaceWaiting PlaceStatus = "waiting"
	// PlaceAdmitted has a pass.
	PlaceAdmitted PlaceStatus = "admitted"
	// PlaceExpired has had its turn, or was dismissed. Joining again gives a new place at the back.
	PlaceExpired PlaceStatus = "expired"
	// PlaceSoldOut can join the waitlist, and needs no pass for that.
	PlaceSoldOut PlaceStatus = "sold-out"
	// PlaceNoQueue needs no pass, since the show has no waiting room now.
	PlaceNoQueue PlaceStatus = "no-queue"
	// PlaceClosed is at a show that is cancelled, or whose sales have ended.
	PlaceClosed PlaceStatus = "closed"
)

// Place is a buyer's standing in a show's waiting room.
type Place struct {
	Status PlaceStatus `json:"status" enum:"early,waiting,admitted,expired,sold-out,no-queue,closed"`
	// Token is what the buyer asks about the place with. Joining again gives the same one.
	Token string `json:"token,omitempty" doc:"Poll with it. Absent where there was no queue to join"`
	// PollAfter is in seconds, and zero once there is nothing more to wait for.
	PollAfter int       `json:"poll_after,omitempty" doc:"Seconds until it is worth asking again"`
	OpensAt   time.Time `json:"opens_at,omitzero" doc:"While early: when sales begin"`

	Turn     int `json:"turn,omitempty" doc:"The buyer's rank in the order of admission. It never changes"`
	Position int `json:"position,omitempty" doc:"While waiting: 1 for whoever is next"`
	// Wait is in seconds, and zero while there is nothing to go by.
	Wait      int `json:"wait,omitempty" doc:"While waiting: an estimate in seconds, if there is one"`
	SeatsFree int `json:"seats_free,omitempty" doc:"While waiting: ordinary seats that nobody has"`
	SeatsHeld int `json:"seats_held,omitempty" doc:"While waiting: ordinary seats in holds, which may lapse"`

	Pass          string    `json:"pass,omitempty" doc:"Once admitted: send it as Usher-Pass"`
	PassExpiresAt time.Time `json:"pass_expires_at,omitzero"`

	Dismissed bool `json:"dismissed,omitempty" doc:"Once expired: the queue ended before this turn did, as when the show sold out or its sale was put off"`
	// BuyerToken is set only by the HTTP API.
	BuyerToken string `json:"buyer_token,omitempty" doc:"Replaces an anonymous buyer's token that would expire too soon for the sale"`
}

// WaitingRoom is a show's waiting room as its operator sees it.
type WaitingRoom struct {
	Switch  catalog.RoomSwitch `json:"switch" enum:"auto,on,off,rush" doc:"Rush is auto while the load keeps the room open"`
	Open    bool               `json:"open" doc:"The public must queue"`
	Joined  int                `json:"joined" doc:"Places given out so far"`
	Waiting int                `json:"waiting" doc:"Places whose turn has not come, including those of buyers who have left"`
}
