package programme

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/names"
)

// couponFields has what a coupon takes off as one key, since an amount means nothing without its currency.
type couponFields struct {
	catalog.Coupon
	Discount discount `json:"discount"`
}

type discount struct {
	Percent  catalog.Percent
	Amount   int64
	Currency string
}

func couponValues(c catalog.Coupon) values {
	off := discount{c.Percent, c.Amount, c.Currency}
	c.Percent, c.Amount, c.Currency = 0, 0, ""
	return valuesOf(couponFields{c, off})
}

func couponOf(t values) catalog.Coupon {
	c := structOf[couponFields](t)
	c.Percent, c.Amount, c.Currency = c.Discount.Percent, c.Discount.Amount, c.Discount.Currency
	return c.Coupon
}

// mergeCoupons returns an import's coupons as they are to be, without those that stay withdrawn.
func (d *draft) mergeCoupons(ctx context.Context, given []catalog.Coupon, stored map[string]catalog.Coupon) (coupons []catalog.Coupon, err error) {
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
		v := versions{"", "coupon " + coupon.Code, couponValues(was), couponValues(last), couponValues(coupon), unsure}
		switch {
		case exists:
			merged, _ := d.merge(v, func(t values) differences { return couponChanges(was, couponOf(t)) })
			coupon = couponOf(merged)
			for _, problem := range coupon.Check() {
				d.problems.Add(v.name, "%s, with what was set %s", problem.Message, elsewhere)
			}
		case known && d.staysRemoved(v):
			continue
		}
		if coupon.Movies, err = d.presentTitles(ctx, coupon.Movies); err != nil {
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
		former, err := d.tx.Movies.FormerTitles(ctx, []string{key})
		if err != nil {
			return nil, err
		}
		id, renamed := former[key]
		// The import itself may add a movie of that title.
		if mentioned := d.movies[key]; !renamed || mentioned != nil && mentioned.ID != id {
			continue
		}
		movie, err := d.tx.Movies.Get(ctx, id)
		if err != nil {
			return nil, err
		}
		titles[i] = movie.Title
	}
	return titles, nil
}
