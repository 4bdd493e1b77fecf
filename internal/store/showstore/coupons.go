package showstore

import (
	"context"
	"encoding/json"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ScanCoupon reads a coupon from its terms column.
func ScanCoupon(row sqldb.Row, coupon *catalog.Coupon) error {
	var terms []byte
	if err := row.Scan(&terms); err != nil {
		return err
	}
	return json.Unmarshal(terms, coupon)
}

// ReadCoupons returns the coupons that have these codes.
func ReadCoupons(ctx context.Context, r sqldb.Reader, codes []string) ([]catalog.Coupon, error) {
	return sqldb.List(ctx, r, ScanCoupon, "SELECT terms FROM coupons WHERE code = ANY($1)", codes)
}
