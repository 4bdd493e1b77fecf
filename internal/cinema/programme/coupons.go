package programme

import (
	"context"
	"fmt"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

func couponCode(written string) string { return strings.ToUpper(strings.TrimSpace(written)) }

func noCoupon(code string) error { return fault.New(fault.NotFound, "there is no coupon %.80q", code) }

func (in *input) addCoupons(coupons []catalog.Coupon) {
	seen := map[string]bool{}
	for i, coupon := range coupons {
		coupon.Code = couponCode(coupon.Code)
		problems := coupon.Check()
		if seen[coupon.Code] {
			problems.Add("", "code %.80q is there twice", coupon.Code)
		}
		if in.accept(fmt.Sprintf("coupon %d", i+1), problems) {
			in.coupons, seen[coupon.Code] = append(in.coupons, coupon), true
		}
	}
}

func codesOf(coupons []catalog.Coupon) []string {
	codes := make([]string, len(coupons))
	for i, coupon := range coupons {
		codes[i] = coupon.Code
	}
	return codes
}

func (d *draft) compareCoupons(ctx context.Context, coupons []catalog.Coupon) error {
	found, err := d.tx.Coupons(ctx, codesOf(coupons))
	if err != nil {
		return err
	}
	stored := map[string]catalog.Coupon{}
	for _, coupon := range found {
		stored[coupon.Code] = coupon
	}
	if coupons, err = d.mergeCoupons(ctx, coupons, stored); err != nil {
		return err
	}
	for _, coupon := range coupons {
		was, exists := stored[coupon.Code]
		diff := couponChanges(was, coupon)
		switch {
		case !exists:
			d.report.Coupons.Added++
		case len(diff) > 0:
			d.report.Coupons.Updated++
			d.changed("coupon %s: %s", coupon.Code, diff)
		default:
			d.report.Coupons.Unchanged++
			continue
		}
		d.writes.Coupons = append(d.writes.Coupons, coupon)
	}
	return nil
}

func couponChanges(was, is catalog.Coupon) (d differences) {
	d.compareFields(was, is)
	return d
}

// Coupons lists the coupons by code.
func (s *Service) Coupons(ctx context.Context, cursor string) (catalog.Page[catalog.Coupon], error) {
	return page(cursor, 0,
		func(w store.Window) ([]catalog.Coupon, error) { return s.catalogStore.ListCoupons(ctx, w) },
		func(c catalog.Coupon) store.Position { return store.Position{Key: c.Code} })
}

// DeleteCoupon withdraws a coupon, named in any letter case. Bookings that have used it keep their discount.
func (s *Service) DeleteCoupon(ctx context.Context, code string) error {
	missing := noCoupon(code)
	if !names.IsText(code) {
		return missing
	}
	return s.edit(ctx, sqldb.Write, func(tx *catalogstore.Tx) error {
		deleted, err := tx.DeleteCoupon(ctx, couponCode(code))
		if err == nil && !deleted {
			return missing
		}
		return err
	})
}
