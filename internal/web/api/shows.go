package api

import (
	"fmt"
	"net/http"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/cinema/programme"
)

type newShows struct {
	Shows []programme.Series `json:"shows"`
	programme.Adding
}

type weekCopy struct {
	Week    string       `json:"week" doc:"Any business day of the week to fill, as 2031-01-24"`
	Without []catalog.ID `json:"without_movies,omitempty" doc:"The ids of movies to leave out"`
	programme.Adding
}

type seatList struct {
	Seats []string `json:"seats,omitzero" doc:"Seat ids"`
}

// showEdit has the members to change. An empty value clears one.
type showEdit struct {
	Movie       *string           `json:"movie,omitempty" doc:"Refused while a seat is sold, held or blocked"`
	Minutes     *int              `json:"minutes,omitempty"`
	Rating      *string           `json:"rating,omitempty"`
	Language    *string           `json:"language,omitempty"`
	Format      *string           `json:"format,omitempty"`
	Tags        *[]string         `json:"tags,omitempty"`
	Prices      *map[string]int64 `json:"prices,omitempty" doc:"Replaces all of the show's own prices"`
	OnSale      *string           `json:"on_sale,omitempty" doc:"Local to the cinema, as 2031-01-09 18:00, or RFC 3339"`
	WaitingRoom *bool             `json:"waiting_room,omitempty"`

	PriceList  *string             `json:"price_list,omitempty"`
	Seating    *catalog.Seating    `json:"seating,omitempty" doc:"reserved or unreserved"`
	Visibility *catalog.Visibility `json:"visibility,omitempty" doc:"public, link or counter"`
	Note       *string             `json:"note,omitempty" doc:"Shown to buyers"`
}

func (e showEdit) applyTo(s *catalog.Screening) error {
	replace(&s.Movie, e.Movie)
	replace(&s.Minutes, e.Minutes)
	replace(&s.Rating, e.Rating)
	replace(&s.Language, e.Language)
	replace(&s.Format, e.Format)
	replace(&s.Tags, e.Tags)
	replace(&s.Prices, e.Prices)
	replace(&s.PriceList, e.PriceList)
	replace(&s.Seating, e.Seating)
	replace(&s.Visibility, e.Visibility)
	replace(&s.Note, e.Note)
	replace(&s.OnSale, e.OnSale)
	s.Opening = catalog.Opening{WaitingRoom: e.WaitingRoom}.Or(s.Opening)
	return nil
}

func replace[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}

func (s server) showRoutes() []route {
	return group("Management",
		handle(route{
			Method: "POST", Path: "/v1/cinemas/{id}/shows", ID: "addShows", Summary: "Add shows, perhaps repeated daily",
			Description: "All or nothing. A show that is there already is left as it is, so doing it again changes nothing. " +
				"The notes say what became of a time that the clocks skip or repeat.",
			Right: keys.Manage, MaxBody: 2 << 20,
		}, onID(s.addShows)),

		handle(route{
			Method: "POST", Path: "/v1/cinemas/{id}/copy-last-week", ID: "copyLastWeek",
			Summary:     "Fill a week with the shows of the one before",
			Description: "The shows keep their weekdays and their times on the clock.", Right: keys.Manage,
		}, onID(s.copyLastWeek)),

		handle(route{
			Method: "PATCH", Path: "/v1/shows/{id}", ID: "editShow", Summary: "Change a show's details",
			Description: "Members that are left out stay as they are, and an empty value clears one. Bookings keep their prices.",
			Right:       keys.Manage, Refusals: []fault.Code{fault.ShowCancelled},
		}, onID(func(c *call, id catalog.ID, e showEdit) (catalog.Listing, error) {
			if _, err := s.catalogOf(c).EditShow(c.Context(), id, e.applyTo); err != nil {
				return catalog.Listing{}, err
			}
			return s.ListingFor(c.Context(), id, c.caller.Channel())
		})),

		handle(route{
			Method: "DELETE", Path: "/v1/shows/{id}", ID: "deleteShow", Summary: "Delete a show that never had a booking",
			Right: keys.Manage, Status: http.StatusNoContent, Refusals: []fault.Code{fault.ShowBooked},
		}, onID(func(c *call, id catalog.ID, _ none) (none, error) {
			return none{}, s.catalogOf(c).DeleteShow(c.Context(), id)
		})),
		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/replace-link", ID: "replaceShowLink", Summary: "Replace a hidden show's link",
			Description: "The old one stops working. Each call makes another.", Right: keys.Manage,
		}, onID(func(c *call, id catalog.ID, _ none) (catalog.Listing, error) {
			if err := s.catalogOf(c).ReplaceLink(c.Context(), id); err != nil {
				return catalog.Listing{}, err
			}
			return s.getShow(c, id, none{})
		})),
		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/hire", ID: "hireRoom", Summary: "Hire out the whole room",
			Description: "The answer is a hold with a ticket for each seat that is not blocked. Confirm its order with any tender, " +
				"such as invoice. The show stays as visible as it was.",
			Right: keys.Manage, Status: http.StatusCreated,
			Refusals: []fault.Code{fault.SeatsTaken, fault.TooManySeats, fault.SalesClosed, fault.ShowCancelled},
		}, onID(func(c *call, id catalog.ID, h booking.Hire) (*booking.Booking, error) {
			return s.Sales.Hire(c.Context(), c.caller, id, h)
		})),
		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/block", ID: "blockSeats", Summary: "Take seats off sale",
			Description: "All of them or, if one is held or sold, none.",
			Right:       keys.Manage, Status: http.StatusNoContent,
			Refusals: []fault.Code{fault.SeatsTaken, fault.UnknownSeat, fault.RepeatedSeat, fault.PartOfSofa},
		}, onID(s.setBlocked(true))),
		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/unblock", ID: "unblockSeats", Summary: "Put blocked seats back on sale",
			Description: "The waitlist has them first. A seat that is not blocked is left as it is.",
			Right:       keys.Manage, Status: http.StatusNoContent, Refusals: []fault.Code{fault.UnknownSeat, fault.RepeatedSeat},
		}, onID(s.setBlocked(false))),
		handle(route{
			Method: "GET", Path: "/v1/shows/{id}/blocked-places", ID: "getBlockedPlaces", Summary: "Count the places that are kept off sale",
			Right: keys.Manage,
		}, onID(withoutBody(s.Sales.BlockedPlaces))),
		handle(route{
			Method: "PUT", Path: "/v1/shows/{id}/blocked-places", ID: "blockPlaces", Summary: "Keep places of an unreserved show off sale",
			Description: "It sets how many are blocked in all. The counter can still sell them.",
			Right:       keys.Manage, Status: http.StatusNoContent, Refusals: []fault.Code{fault.SeatsTaken}, ChecksCondition: true,
		}, onID(func(c *call, id catalog.ID, places booking.BlockedPlaces) (none, error) {
			check := func(blocked booking.BlockedPlaces) error { return c.condition.check(tagOf(blocked), nil) }
			return none{}, s.Sales.BlockPlacesIf(c.Context(), c.caller, id, places, check)
		})),
		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/cancel", ID: "cancelShow", Summary: "Cancel a show",
			Description: "Sales stop and holds end at once. Every paid booking is then refunded in full, in the background.",
			Right:       keys.Manage, Status: http.StatusAccepted,
		}, onID(withoutBody(s.Sales.CancelShow))),

		handle(route{
			Method: "GET", Path: "/v1/shows/{id}/cancellation", ID: "getShowCancellation",
			Summary: "See how far a show's cancellation has got",
			Right:   keys.Read,
		}, onID(withoutBody(s.Sales.ShowCancellation))),
	)
}

func (s server) addShows(c *call, cinema catalog.ID, body newShows) (catalog.Report, error) {
	if len(body.Shows) == 0 {
		return catalog.Report{}, fault.New(fault.Invalid, "there are no shows to add")
	}
	if err := s.recordKey(c, body); err != nil {
		return catalog.Report{}, err
	}
	for i := range body.Shows {
		body.Shows[i].Source = fmt.Sprintf("show %d", i+1)
	}
	added, err := s.catalogOf(c).AddShows(c.Context(), cinema, body.Adding, body.Shows...)
	return added.Report, err
}

func (s server) copyLastWeek(c *call, cinema catalog.ID, body weekCopy) (catalog.Report, error) {
	day, err := time.Parse(time.DateOnly, body.Week)
	if err != nil {
		return catalog.Report{}, fault.New(fault.Invalid, `week must be a day such as "2031-01-24", not %.40q`, body.Week)
	}
	if err := s.recordKey(c, body); err != nil {
		return catalog.Report{}, err
	}
	copied, err := s.catalogOf(c).CopyLastWeek(c.Context(), cinema, day, body.Adding, body.Without...)
	return copied.Report, err
}

func (s server) setBlocked(blocked bool) func(*call, catalog.ID, seatList) (none, error) {
	return func(c *call, id catalog.ID, list seatList) (none, error) {
		return none{}, s.Sales.Block(c.Context(), c.caller, id, list.Seats, blocked)
	}
}
