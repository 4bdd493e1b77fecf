package api

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

func (s server) couponRoutes() []route {
	return group("Management",
		handle(route{
			Method: "GET", Path: "/v1/coupons", ID: "listCoupons", Summary: "List coupons",
			Right: keys.Manage, ChainWide: true, Query: []parameter{cursorParameter},
		}, func(c *call, _ none) (catalog.Page[catalog.Coupon], error) {
			return s.Programme.Coupons(c.Context(), c.query("cursor"))
		}),

		handle(route{Method: "GET", Path: "/v1/coupons/{code}", ID: "getCoupon", Summary: "Get a coupon", Right: keys.Manage, ChainWide: true},
			func(c *call, _ none) (catalog.Coupon, error) {
				return s.Programme.Coupon(c.Context(), c.PathValue("code"))
			}),

		handleReplacement(route{
			Method: "PUT", Path: "/v1/coupons/{code}", ID: "putCoupon", Summary: "Add or replace a coupon",
			Description: "The uses that its code has had still count. With codes it is a batch, and gets those that it lacks. " +
				"If they are left out, codes stays, cap stays unless there is an amount, and buy and pay stay unless " +
				"there is an amount or a percent. A cap of 0 removes it.",
			Right: keys.Manage, ChainWide: true,
		}, s.putCoupon),

		handle(route{
			Method: "GET", Path: "/v1/coupons/{code}/codes", ID: "listCouponCodes", Summary: "List all the codes of a batch",
			Right: keys.Manage, ChainWide: true,
		}, func(c *call, _ none) (catalog.Page[catalog.BatchCode], error) {
			return onePage(s.Programme.BatchCodes(c.Context(), c.PathValue("code")))
		}),

		handleRaw[none, document](route{
			Method: "GET", Path: "/v1/coupons/{code}/codes.csv", ID: "downloadCouponCodes", Summary: "Download the codes of a batch",
			Right: keys.Manage, ChainWide: true, Media: "text/csv",
		}, s.downloadCodes),

		handle(route{
			Method: "DELETE", Path: "/v1/coupons/{code}", ID: "deleteCoupon", Summary: "Withdraw a coupon",
			Right: keys.Manage, ChainWide: true, Status: http.StatusNoContent,
		}, func(c *call, _ none) (none, error) {
			return none{}, s.Programme.DeleteCoupon(c.Context(), c.PathValue("code"))
		}),
	)
}

func (s server) downloadCodes(c *call) error {
	codes, err := s.Programme.BatchCodes(c.Context(), c.PathValue("code"))
	if err != nil {
		return err
	}
	sheet.CSV.Attach(c.w.Header(), strings.ToUpper(c.PathValue("code")))
	_ = programme.WriteCodes(c.w, sheet.CSV, codes) // it fails only when the reader has gone
	return nil
}

func (s server) putCoupon(c *call, body replacement[catalog.Coupon]) (catalog.Coupon, error) {
	code, coupon := strings.ToUpper(c.PathValue("code")), body.given
	if coupon.Code != "" && !strings.EqualFold(coupon.Code, code) {
		return coupon, fault.New(fault.Invalid, "the code in the body is not the one in the path")
	}
	_, err := s.Programme.EditCoupon(c.Context(), code, func(stored *catalog.Coupon) (err error) {
		coupon, err = replaceCoupon(*stored, body)
		*stored = coupon
		return err
	})
	coupon.Code = code
	if errors.Is(err, fault.NotFound) {
		_, err = s.Programme.Apply(c.Context(), catalog.Changes{Coupons: []catalog.Coupon{coupon}}, false)
	}
	if err != nil {
		return coupon, err
	}
	return s.Programme.Coupon(c.Context(), code)
}

// replaceCoupon keeps the terms that a body leaves out and that suit its kind of discount, since
// a caller that does not know of a cap would otherwise give money away.
func replaceCoupon(stored catalog.Coupon, body replacement[catalog.Coupon]) (catalog.Coupon, error) {
	kept := catalog.Coupon{Codes: stored.Codes}
	if body.given.Amount == 0 {
		kept.Cap = stored.Cap
		if body.given.Percent == 0 {
			kept.Buy, kept.Pay = stored.Buy, stored.Pay
		}
	}
	coupon, err := body.over(kept)
	if coupon.Cap != 0 && coupon.Cap == kept.Cap {
		coupon.Currency = cmp.Or(coupon.Currency, stored.Currency)
	}
	return coupon, err
}
