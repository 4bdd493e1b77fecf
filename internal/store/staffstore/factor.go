package staffstore

import (
	"context"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Factor is a member's second factor.
type Factor struct {
	// Secret is the authenticator's, in base32, and empty if the member has none.
	Secret string `json:"secret,omitempty"`
	// Step is the time step of the last code that was accepted.
	Step int64 `json:"step,omitempty"`
	// RecoveryCodes has the digests of those that are unused.
	RecoveryCodes []string `json:"recovery_codes,omitempty"`
	// Enrolments counts the authenticators that the member has had.
	Enrolments int  `json:"enrolments,omitempty"`
	Offered    bool `json:"offered,omitempty"`
}

// factorRoleSetting has the least role that must have a second factor, if any must.
const factorRoleSetting = "staff/second-factor"

const selectFactorRole = "SELECT value FROM settings WHERE name = '" + factorRoleSetting + "'"

// FactorRole returns the least role that must have a second factor, or "".
func (q Queries) FactorRole(ctx context.Context) (role string, err error) {
	_, err = sqldb.Get(ctx, q.db, []any{&role}, selectFactorRole)
	return role, err
}

// SetFactorRole replaces that role.
func (t *Tx) SetFactorRole(ctx context.Context, role string) error {
	return sqldb.RunIn(ctx, t.tx,
		"INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value", factorRoleSetting, role)
}
