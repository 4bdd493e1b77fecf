package api

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/cinema/moves"
)

func (s server) moveRoutes() []route {
	moving := func(preview bool) func(*call, booking.Move) (booking.Reseating, error) {
		return onID(func(c *call, id catalog.ID, m booking.Move) (booking.Reseating, error) {
			result, err := s.Moves.Move(c.Context(), c.caller, id, m, preview)
			return result.Reseating, err
		})
	}
	breaking := func(preview bool) func(*call, booking.Breakage) (booking.Reseating, error) {
		return onID(func(c *call, cinema catalog.ID, b booking.Breakage) (booking.Reseating, error) {
			if err := s.recordKey(c, b); err != nil {
				return booking.Reseating{}, err
			}
			result, err := s.Moves.SetOutOfUse(c.Context(), c.caller, cinema, b, preview)
			return result.Reseating, err
		})
	}
	return group("Management",
		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/move/preview", ID: "previewMove", Summary: "See what moving a show would do",
			Description: "It changes nothing, and names every booking that would have other seats, be split, " +
				"drop a class or not fit.",
			Right: keys.Manage, Refusals: []fault.Code{fault.UnknownSeat, fault.ShowCancelled, fault.SalesClosed},
		}, moving(true)),
		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/move", ID: "moveShow",
			Summary: "Move a show to another screen or time, or off some seats",
			Description: "All at once or not at all. Buyers are reseated and told. " +
				"Their prices and their tickets' codes stay the same.",
			Right: keys.Manage,
			Refusals: []fault.Code{
				fault.PreviewOutdated, fault.DoesNotFit, fault.UnknownSeat, fault.ShowCancelled, fault.SalesClosed,
			},
		}, moving(false)),
		handle(route{
			Method: "GET", Path: "/v1/cinemas/{id}/out-of-use", ID: "listOutOfUse",
			Summary: "List a cinema's screens with their seats that are out of use",
			Right:   keys.Read,
		}, onID(func(c *call, cinema catalog.ID, _ none) (catalog.Page[moves.ScreenUse], error) {
			return onePage(s.Moves.Screens(c.Context(), c.caller, cinema, 0))
		})),
		handle(route{
			Method: "POST", Path: "/v1/cinemas/{id}/out-of-use/preview", ID: "previewOutOfUse",
			Summary: "See what taking seats out of use would do",
			Right:   keys.Manage, Refusals: []fault.Code{fault.UnknownSeat},
		}, breaking(true)),
		handle(route{
			Method: "POST", Path: "/v1/cinemas/{id}/out-of-use", ID: "setOutOfUse",
			Summary: "Take a screen's seats out of use, or put them back",
			Description: "They are blocked at every coming show of the screen, and at those added later. " +
				"Whoever has them is reseated and told.",
			Right: keys.Manage, Refusals: []fault.Code{fault.PreviewOutdated, fault.DoesNotFit, fault.UnknownSeat},
		}, breaking(false)),
	)
}
