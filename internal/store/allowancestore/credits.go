package allowancestore

import (
	"context"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Credit is points given to an account. An account has one for each Request.
type Credit struct {
	Account, Request string
	booking.Credit
}

// Key is that of the allowance which has the points.
func (c Credit) Key() string { return rules.PointsKey(c.Currency, c.Account) }

var insertCredits = sqldb.Insert("point_credits", "account request key points reason given_by cinema_id at")

// ReadCredits lists those of some accounts, the latest first.
func ReadCredits(ctx context.Context, r sqldb.Reader, accounts []string) ([]Credit, error) {
	return sqldb.List(ctx, r, func(row sqldb.Row, c *Credit) error {
		var key string
		err := sqldb.Scan(row, &c.Account, &c.Request, &key, &c.Points, &c.Reason, &c.By, &c.Cinema, &c.At)
		c.Currency = rules.ReadAllowanceKey(key).Currency
		return err
	}, `SELECT account, request, key, points, reason, given_by, cinema_id, at FROM point_credits
		WHERE account = ANY($1) ORDER BY at DESC, request`, accounts)
}

// Credits is ReadCredits outside a transaction.
func (q Queries) Credits(ctx context.Context, accounts []string) ([]Credit, error) {
	return ReadCredits(ctx, q.db, accounts)
}

// AddCredits stores credits, and grants their points. It fails with [sqldb.ErrConflict] if one is there already.
func AddCredits(ctx context.Context, tx sqldb.Tx, credits ...Credit) error {
	rows := insertCredits.WithCapacity(len(credits))
	for _, c := range credits {
		rows.Add(c.Account, c.Request, c.Key(), c.Points, c.Reason, c.By, int64(c.Cinema), c.At.UnixMicro())
	}
	return tx.Apply(ctx, grantRows(credits, 1), rows)
}

// DeleteCredits takes back all that some accounts were given.
func (q Queries) DeleteCredits(ctx context.Context, accounts []string) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		credits, err := sqldb.List(ctx, tx, func(row sqldb.Row, c *Credit) error {
			var key string
			err := row.Scan(&c.Account, &key, &c.Points)
			c.Currency = rules.ReadAllowanceKey(key).Currency
			return err
		}, "DELETE FROM point_credits WHERE account = ANY($1) RETURNING account, key, points", accounts)
		if err != nil {
			return err
		}
		return tx.Apply(ctx, grantRows(credits, -1))
	})
}

var sumGrants = sqldb.Sum("allowances", "key", "granted spent")

// grantRows are in key order, which is the order of locking.
func grantRows(credits []Credit, times int64) *sqldb.Rows {
	sums := map[string]int64{}
	for _, c := range credits {
		sums[c.Key()] += times * c.Points
	}
	rows := sumGrants.WithCapacity(len(sums))
	for _, key := range slices.Sorted(maps.Keys(sums)) {
		rows.Add(key, sums[key], int64(0))
	}
	return rows
}

// ReadAccounts gives, by key, the points and the coupons' uses that some accounts have. The expressions are those of two indexes.
func (q Queries) ReadAccounts(ctx context.Context, accounts []string) (map[string]booking.PersonalAccount, error) {
	position := "instr"
	if q.db.Dialect().Name == "postgres" {
		position = "strpos"
	}
	found := map[string]booking.PersonalAccount{}
	var key string
	var granted, spent int64
	return found, sqldb.Each(ctx, q.db, []any{&key, &granted, &spent}, func() {
		k := rules.ReadAllowanceKey(key)
		found[key] = booking.PersonalAccount{Account: k.Account, Currency: k.Currency, Coupon: k.Coupon, Earned: granted, Spent: spent}
	}, `SELECT key, granted, spent FROM allowances WHERE substr(key, 1, 7) = 'points/' AND (substr(key, 12)) = ANY($1) UNION ALL
		SELECT key, granted, spent FROM allowances WHERE substr(key, 1, 10) = 'coupon-by/'
		AND (substr(key, `+position+`(key, '"/') + 2)) = ANY($1)`, accounts)
}

// Give adds a credit, unless its customer has one for the same request, which it then returns.
// One below zero fails with [fault.NotEnoughPoints] unless that many are left to spend.
func (q Queries) Give(ctx context.Context, c Credit) (Credit, error) {
	return sqldb.InTx(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) (Credit, error) {
		locked := map[string]*rules.Allowance{}
		if err := readWithPool(ctx, tx, c.Key(), true, locked); err != nil {
			return c, err
		}
		references, err := customerstore.References(ctx, tx, c.Account)
		if err != nil {
			return c, err
		}
		earlier, err := ReadCredits(ctx, tx, references[c.Account])
		if err != nil {
			return c, err
		}
		if i := slices.IndexFunc(earlier, func(e Credit) bool { return e.Request == c.Request }); i >= 0 {
			return earlier[i], nil
		}
		if left := locked[c.Key()].Left(booking.ID{}, c.At); c.Points < 0 && left+c.Points < 0 {
			return c, fault.New(fault.NotEnoughPoints, "only %d points are left to take away", max(0, left))
		}
		return c, AddCredits(ctx, tx, c)
	})
}
