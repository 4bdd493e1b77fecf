package staff

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/pquerna/otp/totp"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/staffstore"
)

// Authenticator is what a member's app needs, as an otpauth:// address for a QR code and as a secret to type.
type Authenticator struct{ URL, Secret string }

// NewAuthenticator returns what the visitor would enrol. The issuer is what their app will call it.
// It stays the same until they enrol, since a phone may reload the page on the way back from the app.
func (s *Service) NewAuthenticator(v Visit, issuer string) (Authenticator, error) {
	const secretBytes = 20
	secret := sha256.Sum256(s.secret.Sign("authenticator", fmt.Sprint(v.token, " ", v.stored.Member.Factor.Enrolments)))
	// Apps split the label at a colon. A short one keeps the QR code coarse.
	label := func(text string) string { return fmt.Sprintf("%.40s", strings.ReplaceAll(text, ":", " ")) }
	key, err := totp.Generate(totp.GenerateOpts{Issuer: label(issuer), AccountName: label(v.Member.Email), Secret: secret[:secretBytes]})
	if err != nil {
		return Authenticator{}, err
	}
	return Authenticator{key.URL(), key.Secret()}, nil
}

// Enrol takes a code from the new authenticator, which replaces any other. It signs the member out
// everywhere else, and returns their new recovery codes.
func (s *Service) Enrol(ctx context.Context, v Visit, code string) (recovery []string, err error) {
	err = s.asVisitor(ctx, v, func(tx *staffstore.Tx, v Visit) error {
		authenticator, err := s.NewAuthenticator(v, "Usher")
		if err != nil {
			return err
		}
		step, found := matchStep(authenticator.Secret, codeOf(code), s.now())
		if !found {
			return errWrongCode
		}
		r := v.stored.Member
		r.Factor = staffstore.Factor{Secret: authenticator.Secret, Step: step, Enrolments: r.Factor.Enrolments + 1, Offered: true}
		recovery = s.replaceRecoveryCodes(&r)
		if err := tx.Put(ctx, r); err != nil {
			return err
		}
		if err := tx.EndLinksFor(ctx, r.ID); err != nil { // one might remove the new factor
			return err
		}
		return tx.EndOtherSessions(ctx, v.stored.Session)
	})
	return recovery, err
}

// NewRecoveryCodes replaces the visitor's.
func (s *Service) NewRecoveryCodes(ctx context.Context, v Visit) (recovery []string, err error) {
	err = s.asVisitor(ctx, v, func(tx *staffstore.Tx, v Visit) error {
		if !v.Member.HasFactor {
			return fault.New(fault.Invalid, "first set up your second factor")
		}
		recovery = s.replaceRecoveryCodes(&v.stored.Member)
		return tx.Put(ctx, v.stored.Member)
	})
	return recovery, err
}

// RecoveryCodesLeft counts the visitor's unused ones.
func (v Visit) RecoveryCodesLeft() int { return len(v.stored.Member.Factor.RecoveryCodes) }

// RemoveFactor leaves the visitor with only their password, unless their role must have more.
func (s *Service) RemoveFactor(ctx context.Context, v Visit) error {
	return s.asVisitor(ctx, v, func(tx *staffstore.Tx, v Visit) error {
		if v.FactorRequired {
			return fault.New(fault.Invalid, "your role must have a second factor")
		}
		removeFactor(&v.stored.Member)
		return tx.Put(ctx, v.stored.Member)
	})
}

func removeFactor(r *staffstore.MemberRecord) {
	r.Factor.Secret, r.Factor.Step, r.Factor.RecoveryCodes = "", 0, nil
}

// FactorRole returns the least role that must have a second factor, or "" if none must.
func (s *Service) FactorRole(ctx context.Context) (Role, error) {
	role, err := s.store.FactorRole(ctx)
	return Role(role), err
}

// RequireFactor sets that role. It binds at once, also those who are signed in.
func (s *Service) RequireFactor(ctx context.Context, by Member, least Role) error {
	return s.asOwner(ctx, by, func(tx *staffstore.Tx, by Member) error {
		switch {
		case !by.Everywhere():
			return fault.New(fault.Forbidden, "this concerns every cinema, and you work at only some")
		case least != "" && !slices.Contains(Roles, least):
			return errNoRole
		case least != "" && !by.HasFactor:
			return fault.New(fault.Invalid, "first set up your second factor")
		}
		return tx.SetFactorRole(ctx, string(least))
	})
}
