package catalogstore

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

var upsertCoupons = sqldb.Upsert("coupons", "code", "terms", "")

func couponRows(coupons []catalog.Coupon) *sqldb.Rows {
	rows := upsertCoupons.Rows()
	for _, coupon := range coupons {
		rows.Add(coupon.Code, sqldb.JSON(coupon))
	}
	return rows
}

var insertCodes = sqldb.Insert("coupon_codes", "code batch number")

func codeRows(batches map[string][]catalog.BatchCode) *sqldb.Rows {
	rows := insertCodes.Rows()
	for batch, codes := range batches {
		for _, code := range codes {
			rows.Add(code.Code, batch, int64(code.Number))
		}
	}
	return rows
}

// BatchCodes lists the codes of a batch by their numbers.
func (q Queries) BatchCodes(ctx context.Context, batch string) ([]catalog.BatchCode, error) {
	return sqldb.List(ctx, q.db, func(row sqldb.Row, c *catalog.BatchCode) error {
		return sqldb.Scan(row, &c.Number, &c.Code, &c.Used)
	}, `SELECT number, code, (SELECT CAST(coalesce(sum(uses), 0) AS BIGINT) FROM coupon_uses WHERE coupon_uses.code = coupon_codes.code)
		FROM coupon_codes WHERE batch = $1 ORDER BY number`, batch)
}

// Coupons returns the stored coupons that have these codes.
func (r reads) Coupons(ctx context.Context, codes []string) ([]catalog.Coupon, error) {
	return showstore.ReadCoupons(ctx, r.from, codes)
}

// NarrowedCoupons returns the coupons that name movies or cinemas.
func (t *Tx) NarrowedCoupons(ctx context.Context) ([]catalog.Coupon, error) {
	return sqldb.List(ctx, t.tx, showstore.ScanCoupon,
		`SELECT terms FROM coupons WHERE terms LIKE '%"movies":%' OR terms LIKE '%"cinemas":%'`)
}

// UnknownNames returns the titles and the cinemas that a coupon names and the catalog lacks.
func (t *Tx) UnknownNames(ctx context.Context, coupon catalog.Coupon) (unknown []string, err error) {
	for i, name := range slices.Concat(coupon.Movies, coupon.Cinemas) {
		table := "cinemas"
		if i < len(coupon.Movies) {
			table = "movies"
		}
		found, err := sqldb.Exists(ctx, t.tx, "SELECT id FROM "+table+" WHERE search = $1 LIMIT 1", names.SearchKey(name))
		if err != nil {
			return nil, err
		}
		if !found {
			unknown = append(unknown, name)
		}
	}
	return unknown, nil
}

// DeleteCoupon removes a coupon, with its codes if it is a batch, and reports whether it was there. The count of its uses stays.
func (t *Tx) DeleteCoupon(ctx context.Context, code string) (bool, error) {
	if _, err := t.tx.Exec(ctx, "DELETE FROM coupon_codes WHERE batch = $1", code); err != nil {
		return false, err
	}
	deleted, err := t.tx.Exec(ctx, "DELETE FROM coupons WHERE code = $1", code)
	return deleted > 0, err
}

// ListCoupons lists coupons by code, which is their position's key.
func (q Queries) ListCoupons(ctx context.Context, w store.Window) ([]catalog.Coupon, error) {
	return sqldb.List(ctx, q.db, showstore.ScanCoupon,
		"SELECT terms FROM coupons WHERE code > $1 ORDER BY code LIMIT $2", w.After.Key, int64(w.Limit))
}
