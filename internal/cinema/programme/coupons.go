package programme

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/i18n"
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
	coupons, err = d.mergeCoupons(ctx, coupons, stored)
	if err != nil {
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
		d.makeCodes(was, coupon)
	}
	return nil
}

func couponChanges(was, is catalog.Coupon) (d differences) {
	d.compareFields(was, is)
	return d
}

// Coupons lists the coupons by code.
func (s *Service) Coupons(ctx context.Context, cursor string) (catalog.Page[catalog.Coupon], error) {
	return store.ReadPage(cursor, 0,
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

// couponFields has what a coupon takes off as one key, since an amount means nothing without its currency.
type couponFields struct {
	catalog.Coupon
	Discount discount `json:"discount"`
}

type discount struct {
	Percent  catalog.Percent
	Amount   int64
	Currency string
	Buy, Pay int
	Cap      int64
}

func couponValues(c catalog.Coupon) values {
	off := discount{c.Percent, c.Amount, c.Currency, c.Buy, c.Pay, c.Cap}
	c.Percent, c.Amount, c.Currency, c.Buy, c.Pay, c.Cap = 0, 0, "", 0, 0, 0
	return valuesOf(couponFields{c, off})
}

func couponOf(t values) catalog.Coupon {
	c := structOf[couponFields](t)
	c.Percent, c.Amount, c.Currency = c.Discount.Percent, c.Discount.Amount, c.Discount.Currency
	c.Buy, c.Pay, c.Cap = c.Discount.Buy, c.Discount.Pay, c.Discount.Cap
	return c.Coupon
}

// mergeCoupons returns an import's coupons as they are to be, without those that stay withdrawn.
func (d *draft) mergeCoupons(
	ctx context.Context, given []catalog.Coupon, stored map[string]catalog.Coupon,
) (coupons []catalog.Coupon, err error) {
	if !d.merging() {
		return given, nil
	}
	keys := make([]string, len(given))
	for i, coupon := range given {
		keys[i] = recordKey("coupon", coupon.Code)
	}
	if err := d.loadRecords(ctx, keys...); err != nil {
		return nil, err
	}
	for i, coupon := range given {
		var last catalog.Coupon
		unsure, known := d.lastImport(&last, keys[i])
		d.record(coupon, keys[i])
		was, exists := stored[coupon.Code]
		v := versions{"", i18n.Message("coupon %s", coupon.Code), couponValues(was), couponValues(last), couponValues(coupon), unsure}
		switch {
		case exists:
			merged, _ := d.merge(v, func(t values) differences { return couponChanges(was, couponOf(t)) })
			coupon = couponOf(merged)
			for _, problem := range coupon.Check() {
				d.problems.Add(v.name.String(), "%s, with what was set in the office or through the API", i18n.Of(problem))
			}
		case known && d.staysRemoved(v):
			continue
		}
		coupon.Movies, err = d.presentTitles(ctx, coupon.Movies)
		if err != nil {
			return nil, err
		}
		coupons = append(coupons, coupon)
	}
	return coupons, nil
}

// presentTitles replaces each former title with that of its movie.
func (d *draft) presentTitles(ctx context.Context, titles []string) ([]string, error) {
	titles = slices.Clone(titles)
	for i, title := range titles {
		key := names.Key(title)
		movie, err := d.stored.renamed.get(ctx, key)
		if err != nil {
			return nil, err
		}
		// The import itself may add a movie of that title.
		if mentioned := d.movies[key]; movie != nil && (mentioned == nil || mentioned.ID == movie.ID) {
			titles[i] = movie.Title
		}
	}
	return titles, nil
}
