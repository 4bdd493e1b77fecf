package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/keys"
	"github.com/usher-cinema/usher/notify"
)

func (s server) manageRoutes() []route {
	return group("Management",
		handle(route{
			Method: "POST", Path: "/v1/imports", ID: "importFiles", Summary: "Load venue files and programmes",
			Description: "As the command usher import: all or nothing, and doing it again changes nothing. " +
				"This is how prices, policies and shows are set. A key that is limited to some cinemas can change only those.",
			Right: keys.Manage, MaxBody: 32 << 20,
		}, s.importFiles),

		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/cancel", ID: "cancelShow", Summary: "Cancel a show",
			Description: "Sales stop and holds end at once. Every paid booking is then refunded in full, in the background.",
			Right:       keys.Manage, Status: http.StatusAccepted,
		}, onShow(func(c *call, id catalog.ID, _ none) (booking.ShowCancellation, error) {
			return s.Sales.CancelShow(c.Context(), c.caller, id)
		})),

		handle(route{
			Method: "GET", Path: "/v1/shows/{id}/cancellation", ID: "getShowCancellation", Summary: "See how far a show's cancellation has got",
			Right: keys.Read,
		}, onShow(func(c *call, id catalog.ID, _ none) (booking.ShowCancellation, error) {
			return s.Sales.ShowCancellation(c.Context(), c.caller, id)
		})),

		handle(route{
			Method: "GET", Path: "/v1/coupons", ID: "listCoupons", Summary: "List coupons",
			Right: keys.Manage, ChainWide: true, Query: []parameter{cursorParameter},
		}, func(c *call, _ none) (catalog.Page[catalog.Coupon], error) {
			return s.Programme.Coupons(c.Context(), c.query("cursor"))
		}),

		handle(route{
			Method: "PUT", Path: "/v1/coupons/{code}", ID: "putCoupon", Summary: "Add or replace a coupon",
			Description: "The uses that its code has had still count.", Right: keys.Manage, ChainWide: true,
		}, s.putCoupon),

		handle(route{
			Method: "DELETE", Path: "/v1/coupons/{code}", ID: "deleteCoupon", Summary: "Withdraw a coupon",
			Right: keys.Manage, ChainWide: true, Status: http.StatusNoContent,
		}, func(c *call, _ none) (none, error) {
			return none{}, s.Programme.DeleteCoupon(c.Context(), c.PathValue("code"))
		}),

		handle(route{
			Method: "GET", Path: "/v1/deliveries", ID: "listDeliveries", Summary: "List the messages and provider calls that have failed",
			Right: keys.Manage, ChainWide: true,
			Query: []parameter{{"status", "given-up (the default), or failing for those that are still tried"}, cursorParameter},
		}, func(c *call, _ none) (catalog.Page[notify.Delivery], error) {
			return s.Outbox.Failures(c.Context(), cmp.Or(c.query("status"), "given-up"), c.query("cursor"))
		}),

		handle(route{
			Method: "POST", Path: "/v1/deliveries/{id}/retry", ID: "retryDelivery", Summary: "Try a failed delivery again now",
			Right: keys.Manage, ChainWide: true, Status: http.StatusNoContent,
		}, func(c *call, _ none) (none, error) {
			if err := s.noteKey(c, nil); err != nil {
				return none{}, err
			}
			return none{}, s.Outbox.Retry(c.Context(), c.PathValue("id"))
		}),
	)
}

func (s server) putCoupon(c *call, coupon catalog.Coupon) (catalog.Coupon, error) {
	code := strings.ToUpper(c.PathValue("code"))
	if coupon.Code != "" && !strings.EqualFold(coupon.Code, code) {
		return coupon, fault.New(fault.Invalid, "the code in the body is not the one in the path")
	}
	coupon.Code = code
	_, err := s.Programme.Apply(c.Context(), catalog.Changes{Coupons: []catalog.Coupon{coupon}}, false)
	return coupon, err
}
