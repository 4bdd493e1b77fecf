package api

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/text/names"
)

var passParameter = parameter{"Usher-Pass", "The pass from the show's waiting room, while it has one"}

var noStore = []string{"no-store"}

type roomChange struct {
	Switch catalog.RoomSwitch `json:"switch" enum:"on,off,auto" doc:"Auto leaves it to the catalog and the load"`
}

// withLastingToken gives an anonymous buyer, who cannot sign in again, a token that outlasts the draw.
func (s server) withLastingToken(c *call, place booking.Place) booking.Place {
	const afterOpening = 7 * 24 * time.Hour
	c.w.Header()["Cache-Control"] = noStore
	if place.OpensAt.IsZero() || !names.IsGuestRef(c.caller.Buyer) {
		return place
	}
	token, _ := bearer(c.Request)
	guest, _ := s.Customers.Authenticate(c.Context(), token) // it has just let the request in
	if guest, prolonged := s.Customers.ExtendGuest(guest, place.OpensAt.Add(afterOpening)); prolonged {
		place.BuyerToken = guest.Token
	}
	return place
}

func (s server) queueRoutes() []route {
	return group("Queue",
		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/queue", ID: "joinQueue", Summary: "Join a show's queue",
			Description: "Those who join before the sale are shuffled at its opening, and later ones follow in order. " +
				"A buyer who joins again gets the same place, unless it has expired. An API key must name the buyer.",
			Right: keys.Book, ForBuyers: true, Refusals: []fault.Code{fault.RateLimited},
		}, onID(func(c *call, id catalog.ID, _ none) (booking.Place, error) {
			if _, err := s.Sales.VisibleSeats(c.Context(), c.caller, id); err != nil {
				return booking.Place{}, err
			}
			place, err := s.WaitingRoom.Join(c.Context(), c.caller, id)
			return s.withLastingToken(c, place), err
		})),

		handle(route{
			Method: "GET", Path: "/v1/shows/{id}/queue/{token}", ID: "pollQueue", Summary: "See where a place in the queue stands",
			Description: "Ask again after poll_after seconds, on any server. Once admitted, the answer has a pass, " +
				"which is good for this buyer and this show for 10 minutes from admission, and for the seats of one booking in all.",
			// A poll costs no more than its refusal would, and a whole office may be waiting behind one address.
			Right: keys.Book, ForBuyers: true, Unlimited: true,
		}, onID(func(c *call, id catalog.ID, _ none) (booking.Place, error) {
			place, _, err := s.WaitingRoom.Poll(c.Context(), c.caller.Buyer, id, c.PathValue("token"))
			return s.withLastingToken(c, place), err
		})),

		handle(route{
			Method: "GET", Path: "/v1/shows/{id}/waiting-room", ID: "getWaitingRoom", Summary: "See how a show's waiting room stands",
			Description: "Its ETag stands for the switch alone.", Right: keys.Read,
		}, onID(func(c *call, id catalog.ID, _ none) (booking.WaitingRoom, error) {
			return c.tagRoom(s.WaitingRoom.Status(c.Context(), c.caller, id))
		})),

		handle(route{
			Method: "PUT", Path: "/v1/shows/{id}/waiting-room", ID: "switchWaitingRoom",
			Summary:     "Turn a show's waiting room on or off",
			Description: "It overrides the catalog, and binds every server at once. Off also keeps a rush from opening the room.",
			Right:       keys.Manage, ChecksCondition: true,
		}, onID(func(c *call, id catalog.ID, change roomChange) (booking.WaitingRoom, error) {
			c.writeIf(func(ctx context.Context) (string, error) {
				stored, err := s.WaitingRoom.StoredSwitch(ctx, id)
				return tagOf(asSet(stored)), err
			})
			return c.tagRoom(s.WaitingRoom.Switch(c.Context(), c.caller, id, change.Switch))
		})),
	)
}

// tagRoom leaves the queue out of the ETag, since it moves all the time and nobody edits it.
func (c *call) tagRoom(room booking.WaitingRoom, err error) (booking.WaitingRoom, error) {
	if err == nil {
		c.tag(asSet(room.Switch))
	}
	return room, err
}

// asSet is a switch as somebody left it, whatever the load has made of that.
func asSet(position catalog.RoomSwitch) catalog.RoomSwitch {
	if position == catalog.RoomRush {
		return catalog.RoomAuto
	}
	return position
}
