package store

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// countEarlierUses completes those of some allowances that are one buyer's uses of a coupon.
// Uses from when the coupon had no such limit took no lock, so only the bookings tell of them.
func countEarlierUses(ctx context.Context, r sqldb.Reader, keys []string, allowances map[string]*rules.Allowance) error {
	for _, key := range keys {
		k := rules.ReadAllowanceKey(key)
		if k.Coupon == "" {
			continue
		}
		err := r.Query(ctx, func(row sqldb.Row) error {
			var b booking.Booking
			var stored []byte
			var d bookingDetails
			if err := row.Scan(&b.Status, &b.Buyer, &stored); err != nil {
				return err
			}
			err := json.Unmarshal(stored, &d)
			b.Contact, b.Lines = d.Contact, d.Lines
			claimed := slices.ContainsFunc(d.Claims, func(c private.Claim) bool { return c.Key == key })
			unseated := d.Moves != nil && d.Moves.Unseated
			if d.Coupon == k.Coupon && b.Account() == k.Account && b.HadTickets() && !claimed && !unseated {
				allowances[key].Unclaimed++
			}
			return err
		}, `SELECT status, buyer, details FROM bookings
			WHERE ((buyer = $1 AND buyer <> '') OR (account = $1 AND account <> '')) AND details LIKE '%"coupon":%'
			AND (SELECT cancelled_at FROM show_heads WHERE show_id = bookings.show_id) = 0`, k.Account)
		if err != nil {
			return err
		}
	}
	return nil
}
