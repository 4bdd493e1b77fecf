package programme

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Coupon returns a coupon, named in any letter case.
func (s *Service) Coupon(ctx context.Context, code string) (catalog.Coupon, error) {
	return oneCoupon(ctx, s.catalogStore.Coupons, code)
}

func oneCoupon(ctx context.Context, read func(context.Context, []string) ([]catalog.Coupon, error), code string) (catalog.Coupon, error) {
	if !names.IsText(code) {
		return catalog.Coupon{}, noCoupon(code)
	}
	found, err := read(ctx, []string{couponCode(code)})
	if err == nil && len(found) == 0 {
		err = noCoupon(code)
	}
	if err != nil {
		return catalog.Coupon{}, err
	}
	return found[0], nil
}

// CouponUses counts, by code, the bookings that were confirmed with each coupon.
func (s *Service) CouponUses(ctx context.Context, coupons []catalog.Coupon) (map[string]int64, error) {
	return s.allowanceStore.CouponUses(ctx, codesOf(coupons))
}

// AddCoupon adds a coupon. As with [Service.AddCinema], it never changes one that has the same code.
func (s *Service) AddCoupon(ctx context.Context, coupon catalog.Coupon) (catalog.Report, error) {
	coupon.Code = couponCode(coupon.Code)
	return s.amend(ctx, func(d *draft) error {
		if err := d.putCoupon(ctx, coupon); err != nil || d.report.Coupons.Updated == 0 {
			return err
		}
		return fieldProblem("code", "there is already a coupon %s", coupon.Code)
	})
}

// EditCoupon changes all of a coupon but its code. Edit is given it as it is stored, perhaps more than once.
func (s *Service) EditCoupon(ctx context.Context, code string, edit func(*catalog.Coupon) error) (catalog.Report, error) {
	return s.amend(ctx, func(d *draft) error {
		coupon, err := oneCoupon(ctx, d.tx.Coupons, code)
		if err == nil {
			err = edit(&coupon)
		}
		if err != nil {
			return err
		}
		coupon.Code = couponCode(code)
		return d.putCoupon(ctx, coupon)
	})
}

func (d *draft) putCoupon(ctx context.Context, coupon catalog.Coupon) error {
	if err := coupon.Check().Err(); err != nil {
		return err
	}
	if err := d.compareCoupons(ctx, []catalog.Coupon{coupon}); err != nil {
		return err
	}
	unknown, err := d.tx.UnknownNames(ctx, coupon)
	if err != nil {
		return err
	}
	for _, name := range unknown {
		d.note("nothing is called %q yet, so check its spelling", name)
	}
	return d.write(ctx)
}

// sameNameAs matches the names that a coupon takes for this one.
func sameNameAs(name string) func(string) bool {
	key := names.SearchKey(name)
	return func(other string) bool { return names.SearchKey(other) == key }
}

// renameMovieInCoupons keeps the coupons for a movie good for it, since they go by its title.
func (d *draft) renameMovieInCoupons(ctx context.Context, was, is string) error {
	if sameNameAs(was)(is) {
		return nil
	}
	coupons, err := d.tx.NarrowedCoupons(ctx)
	for _, coupon := range coupons {
		if slices.ContainsFunc(coupon.Movies, sameNameAs(was)) {
			coupon.Movies = append(slices.DeleteFunc(slices.DeleteFunc(coupon.Movies, sameNameAs(was)), sameNameAs(is)), is)
			d.writes.Coupons = append(d.writes.Coupons, coupon)
		}
	}
	return err
}

// renameCinemaInCoupons does the same for a cinema. Cinemas in different cities
// may share a name, and a coupon must not pass from one to another by it.
func (d *draft) renameCinemaInCoupons(ctx context.Context, cinema *catalogstore.CinemaRecord, name string) error {
	if sameNameAs(cinema.Name)(name) {
		return nil
	}
	coupons, err := d.tx.NarrowedCoupons(ctx)
	if err != nil {
		return err
	}
	oldIsShared, err := d.tx.Cinemas.NameInUse(ctx, cinema.ID, cinema.Name)
	if err != nil {
		return err
	}
	newIsShared, err := d.tx.Cinemas.NameInUse(ctx, cinema.ID, name)
	if err != nil {
		return err
	}
	for _, coupon := range coupons {
		hasOld, hasNew := slices.ContainsFunc(coupon.Cinemas, sameNameAs(cinema.Name)), slices.ContainsFunc(coupon.Cinemas, sameNameAs(name))
		if hasOld != hasNew && newIsShared {
			return fieldProblem("name",
				"a cinema in another city is called %q, and a coupon for one of the two would become good at both", name)
		}
		if !hasOld {
			continue
		}
		if !oldIsShared {
			coupon.Cinemas = slices.DeleteFunc(coupon.Cinemas, sameNameAs(cinema.Name))
		}
		if !hasNew {
			coupon.Cinemas = append(coupon.Cinemas, name)
		}
		d.writes.Coupons = append(d.writes.Coupons, coupon)
	}
	return nil
}
