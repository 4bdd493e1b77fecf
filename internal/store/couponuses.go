package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var sumCouponUses = sqldb.Sum("coupon_uses", "code show_id", "uses unclaimed")

// addCouponUses adds those of the bookings that a show's changes confirm, but for test sales.
func addCouponUses(rows *sqldb.Rows, show any, changes []rules.Change) {
	tallies := couponTallies{}
	for _, c := range changes {
		if c.After.Coupon != "" && !c.After.Test && c.After.Status == booking.Confirmed && (c.Before == nil || c.Before.Status != booking.Confirmed) {
			tallies.add(c.After.Coupon, 1, sqldb.Flag(!rules.ClaimsCoupon(c.After)))
		}
	}
	tallies.into(rows, show)
}

// CouponUses counts, by code, the bookings that were confirmed with each of these coupons.
func (s *Store) CouponUses(ctx context.Context, codes []string) (map[string]int64, error) {
	return sumByCode(ctx, s.db, "SELECT code, CAST(sum(uses) AS BIGINT) FROM coupon_uses WHERE code = ANY($1) GROUP BY code", codes)
}

// unclaimedUses counts those of them that were made while the coupon had no limit.
func unclaimedUses(ctx context.Context, r sqldb.Reader, codes []string) (map[string]int64, error) {
	return sumByCode(ctx, r, "SELECT code, CAST(sum(unclaimed) AS BIGINT) FROM coupon_uses WHERE code = ANY($1) AND unclaimed > 0 GROUP BY code", codes)
}

func sumByCode(ctx context.Context, r sqldb.Reader, sql string, codes []string) (map[string]int64, error) {
	sums := map[string]int64{}
	return sums, r.Query(ctx, func(row sqldb.Row) error {
		var code string
		var uses int64
		err := row.Scan(&code, &uses)
		sums[code] = uses
		return err
	}, sql, codes)
}

// couponTallies are rows of coupon_uses, added up by code.
type couponTallies map[string]struct{ uses, unclaimed int64 }

func (t couponTallies) add(code string, uses, unclaimed int64) {
	sum := t[code]
	sum.uses, sum.unclaimed = sum.uses+uses, sum.unclaimed+unclaimed
	t[code] = sum
}

// into goes by code, so that two servers which fold at once lock the totals in one order.
func (t couponTallies) into(rows *sqldb.Rows, show any) {
	if len(t) == 0 {
		return
	}
	for _, code := range slices.Sorted(maps.Keys(t)) {
		rows.Add(code, show, t[code].uses, t[code].unclaimed)
	}
}

// FoldCouponUses adds up to limit shows' uses to their coupons' totals, and reports whether there may be more.
// It leaves the shows that have changed since an instant, whose sales might have to wait for it.
func (s *Store) FoldCouponUses(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	err = sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		folded := couponTallies{}
		err := tx.Query(ctx, func(row sqldb.Row) error {
			var code string
			var uses, unclaimed int64
			err := row.Scan(&code, &uses, &unclaimed)
			folded.add(code, uses, unclaimed)
			return err
		}, `DELETE FROM coupon_uses WHERE (code, show_id) IN (SELECT code, show_id FROM coupon_uses AS counted
			WHERE (SELECT clock FROM show_heads WHERE show_id = counted.show_id) < $1 LIMIT $2 FOR UPDATE SKIP LOCKED)
			RETURNING code, uses, unclaimed`, before.UnixMicro(), int64(limit))
		if more = len(folded) > 0; err != nil {
			return err
		}
		totals := sumCouponUses.Rows()
		folded.into(totals, int64(0))
		return tx.Apply(ctx, totals)
	})
	return more, err
}
