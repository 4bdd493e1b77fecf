package paymentstore

import (
	"cmp"
	"context"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Outcome is what became of an unrecorded payment.
type Outcome string

// The outcomes. Rebooked is not stored: it is that of any charge which has since become a payment.
const (
	Unresolved Outcome = "open"
	Refunded   Outcome = "refunded"
	Rebooked   Outcome = "rebooked"
	Dismissed  Outcome = "dismissed"
	// Foreign is another program's charge, which is kept only so that it is not traced again.
	Foreign Outcome = "foreign"
)

// Unrecorded is money at a provider of which a restored database has no record. It names no person.
type Unrecorded struct {
	Account, Charge, Page string
	// Attempt is the lost payment's id.
	Attempt     string
	Description string
	Amount      int64
	Currency    string
	PaidAt      time.Time
	Outcome     Outcome
}

const selectUnrecorded = `SELECT * FROM (
	SELECT account, charge, page, attempt, description, amount, currency, paid_at,
		CASE WHEN EXISTS (SELECT 1 FROM payments WHERE reference = charge AND reference <> '' AND provider = account)
		THEN 'rebooked' ELSE outcome END AS outcome
	FROM unrecorded_payments WHERE outcome <> 'foreign') AS u `

func scanUnrecorded(row sqldb.Row, u *Unrecorded) error {
	return sqldb.Scan(row, &u.Account, &u.Charge, &u.Page, &u.Attempt, &u.Description, &u.Amount, &u.Currency, &u.PaidAt, (*string)(&u.Outcome))
}

// KnowsCharge reports whether a charge is a payment, or is listed as unrecorded.
func (q Queries) KnowsCharge(ctx context.Context, account, charge string) (bool, error) {
	return sqldb.Exists(ctx, q.db, `SELECT 1 FROM payments WHERE reference = $2 AND reference <> '' AND provider = $1
		UNION ALL SELECT 1 FROM unrecorded_payments WHERE account = $1 AND charge = $2`, account, charge)
}

// AddUnrecorded lists a charge, unless it is listed.
func (q Queries) AddUnrecorded(ctx context.Context, u Unrecorded) error {
	return sqldb.Run(ctx, q.db, "INSERT INTO unrecorded_payments VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING",
		u.Account, u.Charge, u.Page, u.Attempt, u.Description, u.Amount, u.Currency, max(0, u.PaidAt.UnixMicro()), string(u.Outcome))
}

// ListUnrecorded gives some of the unresolved ones, oldest first, or of the others, newest first.
func (q Queries) ListUnrecorded(ctx context.Context, resolved bool, offset, limit int) ([]Unrecorded, error) {
	which := "WHERE outcome = 'open' ORDER BY paid_at, charge"
	if resolved {
		which = "WHERE outcome <> 'open' ORDER BY paid_at DESC, charge"
	}
	return sqldb.List(ctx, q.db, scanUnrecorded, selectUnrecorded+which+" LIMIT $1 OFFSET $2", int64(limit), int64(offset))
}

// CountUnresolved counts those that staff have yet to deal with.
func (q Queries) CountUnresolved(ctx context.Context) (n int, err error) {
	_, err = sqldb.Get(ctx, q.db, []any{&n}, "SELECT count(*) FROM ("+selectUnrecorded+"WHERE outcome = 'open') AS o")
	return n, err
}

// Unrecorded returns one.
func (q Queries) Unrecorded(ctx context.Context, account, charge string) (Unrecorded, error) {
	found, err := sqldb.List(ctx, q.db, scanUnrecorded, selectUnrecorded+"WHERE account = $1 AND charge = $2", account, charge)
	if len(found) == 0 {
		return Unrecorded{}, cmp.Or[error](err, fault.New(fault.NotFound, "there is no such payment"))
	}
	return found[0], nil
}

// Resolve records an outcome. Nothing replaces a refund.
func (q Queries) Resolve(ctx context.Context, u Unrecorded, outcome Outcome) error {
	return sqldb.Run(ctx, q.db, "UPDATE unrecorded_payments SET outcome = $3 WHERE account = $1 AND charge = $2 AND outcome <> 'refunded'",
		u.Account, u.Charge, string(outcome))
}
