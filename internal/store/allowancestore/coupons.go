package allowancestore

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// SumCouponUses is the statement for AddCouponUseRows.
var SumCouponUses = sqldb.Sum("coupon_uses", "code show_id", "uses unclaimed")

// AddCouponUseRows adds those of the bookings that a show's changes confirm, and takes back those that prove to be test sales.
func AddCouponUseRows(rows *sqldb.Rows, show any, changes []rules.Change) {
	tallies := couponTallies{}
	for _, c := range changes {
		switch was, is := usedCoupon(c.Before), usedCoupon(c.After); {
		case is && !was:
			tallies.add(c.After.Coupon, 1, sqldb.Flag(!rules.ClaimsCoupon(c.After)))
		case was && !is:
			tallies.add(c.Before.Coupon, -1, -sqldb.Flag(!rules.ClaimsCoupon(c.Before)))
		}
	}
	tallies.into(rows, show)
}

func usedCoupon(b *booking.Booking) bool {
	return b != nil && b.Coupon != "" && b.HadTickets() && !b.Test
}

// CouponUses counts, by code, the bookings that were confirmed with each of these coupons, or with any code of a batch.
// A batch's uses are found by how its codes begin, so its unused codes cost nothing.
func (q Queries) CouponUses(ctx context.Context, codes []string) (map[string]int64, error) {
	return sqldb.Map[string, int64](ctx, q.db,
		`SELECT code, CAST(sum(uses) AS BIGINT) FROM (
			SELECT code, uses FROM coupon_uses WHERE code = ANY($1)
			UNION ALL SELECT code, (SELECT sum(uses) FROM coupon_uses AS used
				WHERE used.code > coupons.code || '-' AND used.code < coupons.code || '.'
					AND (SELECT batch FROM coupon_codes WHERE coupon_codes.code = used.code) = coupons.code)
			FROM coupons WHERE code = ANY($1)
		) AS counted WHERE uses IS NOT NULL GROUP BY code`, codes)
}

// UnclaimedUses counts those of them that were made while the coupon had no limit.
func UnclaimedUses(ctx context.Context, r sqldb.Reader, codes []string) (map[string]int64, error) {
	return sqldb.Map[string, int64](ctx, r,
		"SELECT code, CAST(sum(unclaimed) AS BIGINT) FROM coupon_uses WHERE code = ANY($1) AND unclaimed > 0 GROUP BY code", codes)
}

// couponTallies are rows of coupon_uses, added up by code.
type couponTallies map[string]struct{ uses, unclaimed int64 }

func (t couponTallies) add(code string, uses, unclaimed int64) {
	sum := t[code]
	sum.uses, sum.unclaimed = sum.uses+uses, sum.unclaimed+unclaimed
	t[code] = sum
}

// into goes by code, so that two servers which compact at once lock the totals in one order.
func (t couponTallies) into(rows *sqldb.Rows, show any) {
	if len(t) == 0 {
		return
	}
	for _, code := range slices.Sorted(maps.Keys(t)) {
		rows.Add(code, show, t[code].uses, t[code].unclaimed)
	}
}

// CompactCouponUses adds up to limit shows' uses to their coupons' totals, and reports whether there may be more.
// It leaves the shows that have changed since an instant, whose sales might have to wait for it.
func (q Queries) CompactCouponUses(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	err = sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		moved := couponTallies{}
		var code string
		var uses, unclaimed int64
		err := sqldb.Each(ctx, tx, []any{&code, &uses, &unclaimed}, func() {
			moved.add(code, uses, unclaimed)
		}, `DELETE FROM coupon_uses WHERE (code, show_id) IN (SELECT code, show_id FROM coupon_uses AS counted
			WHERE (SELECT clock FROM show_heads WHERE show_id = counted.show_id) < $1 LIMIT $2 FOR UPDATE SKIP LOCKED)
			RETURNING code, uses, unclaimed`, before.UnixMicro(), int64(limit))
		more = len(moved) > 0
		if err != nil {
			return err
		}
		totals := SumCouponUses.Rows()
		moved.into(totals, int64(0))
		return tx.Apply(ctx, totals)
	})
	return more, err
}

// CountEarlierUses completes those of some allowances that are one buyer's uses of a coupon.
// Uses from when the coupon had no such limit took no lock, so only the bookings tell of them.
func CountEarlierUses(ctx context.Context, tx sqldb.Tx, keys []string, allowances map[string]*rules.Allowance) error {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return rules.ReadAllowanceKey(key).Coupon == "" })
	return sqldb.ForEach(ctx, tx, keys, func(key string) error {
		k := rules.ReadAllowanceKey(key)
		var where sqldb.Where
		where.Add(bookingstore.OfBuyer, k.Account, k.Account)
		where.Add(`details LIKE '%"coupon":%' AND (SELECT cancelled_at FROM show_heads WHERE show_id = bookings.show_id) = 0`)
		sql, args := where.SQL("SELECT status, buyer, details FROM bookings", "")
		return tx.Query(ctx, func(row sqldb.Row) error {
			var b booking.Booking
			var d bookingstore.Details
			err := sqldb.Scan(row, &b.Status, &b.Buyer, sqldb.FromJSON{Into: &d})
			b.Contact, b.Lines = d.Contact, d.Lines
			claimed := slices.ContainsFunc(d.Claims, func(c private.Claim) bool { return c.Key == key })
			unseated := d.Moves != nil && d.Moves.Unseated
			if d.Coupon == k.Coupon && b.Account() == k.Account && b.HadTickets() && !d.Test && !claimed && !unseated {
				allowances[key].Unclaimed++
			}
			return err
		}, sql, args...)
	})
}
