package api

import (
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
)

func (s server) couponRoutes() []route {
	return group("Management",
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
