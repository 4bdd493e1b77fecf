package store

import (
	"context"
	"encoding/json"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var upsertCoupons = sqldb.Upsert("coupons", "code", "terms", "")

func couponRows(coupons []catalog.Coupon) *sqldb.Rows {
	rows := upsertCoupons.Rows()
	for _, coupon := range coupons {
		rows.Add(coupon.Code, encode(coupon))
	}
	return rows
}

func scanCouponTerms(row sqldb.Row, coupon *catalog.Coupon) error {
	var terms []byte
	if err := row.Scan(&terms); err != nil {
		return err
	}
	return json.Unmarshal(terms, coupon)
}

// Coupons returns the stored coupons that have these codes.
func (t *CatalogTx) Coupons(ctx context.Context, codes []string) ([]catalog.Coupon, error) {
	return sqldb.List(ctx, t.tx, scanCouponTerms, "SELECT terms FROM coupons WHERE code = ANY($1)", codes)
}

// DeleteCoupon removes a coupon and reports whether it was there. The count of its uses stays.
func (t *CatalogTx) DeleteCoupon(ctx context.Context, code string) (bool, error) {
	deleted, err := t.tx.Exec(ctx, "DELETE FROM coupons WHERE code = $1", code)
	return deleted > 0, err
}

// ListCoupons lists coupons by code, which is their position's key.
func (s *Store) ListCoupons(ctx context.Context, w Window) ([]catalog.Coupon, error) {
	return sqldb.List(ctx, s.db, scanCouponTerms, "SELECT terms FROM coupons WHERE code > $1 ORDER BY code LIMIT $2", w.After.Key, int64(w.Limit))
}
