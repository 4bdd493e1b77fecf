package staff

import (
	"context"
	"crypto/rand"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nyaruka/phonenumbers"
	"github.com/pquerna/otp/hotp"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/staffstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

const (
	// An authenticator's codes are those of RFC 6238 with its defaults, which every app takes.
	codeDigits  = 6
	stepSeconds = 30

	// Recovery codes are digits too, so that one field and any keyboard serve for both.
	recoveryDigits = 12
	recoveryCodes  = 10

	challengeLifetime = 10 * time.Minute
)

var (
	errWrongCode = fault.New(fault.Unauthorized, "that code is wrong: type the newest one, and check that the phone's clock is right")
	errUsedCode  = fault.New(fault.Unauthorized, "that code has been used: wait for the next one")
	// ErrDeadChallenge asks for the password again.
	ErrDeadChallenge = fault.New(fault.Unauthorized, "that took too long, or the account has changed: sign in again")
)

// codeOf reads a code in any script's digits, with any spacing.
func codeOf(typed string) string { return phonenumbers.NormalizeDigitsOnly(typed) }

// matchStep finds the time step of an authenticator's code. It allows one either way, for slow typing and for the phone's clock.
func matchStep(secret, code string, now time.Time) (step int64, found bool) {
	present := now.Unix() / stepSeconds
	// The latest comes first, so that a code which two steps share is spent for both.
	for step := present + 1; step >= present-1; step-- {
		if hotp.Validate(code, uint64(step), secret) {
			return step, true
		}
	}
	return 0, false
}

// spendCode accepts an authenticator's code or a recovery code, and changes the member so that it is never accepted again.
func (s *Service) spendCode(r *staffstore.MemberRecord, code string) error {
	f := &r.Factor
	if len(code) == recoveryDigits {
		i := slices.Index(f.RecoveryCodes, s.recoveryDigest(r.ID, code))
		if i < 0 {
			return fault.New(fault.Unauthorized, "that recovery code is wrong, or has been used")
		}
		f.RecoveryCodes = slices.Concat(f.RecoveryCodes[:i], f.RecoveryCodes[i+1:])
		return nil
	}
	step, found := matchStep(f.Secret, code, s.now())
	switch {
	case !found, f.Secret == "":
		return errWrongCode
	case step <= f.Step:
		return errUsedCode
	}
	f.Step = step
	return nil
}

// replaceRecoveryCodes gives a member new ones, and returns them as they are to be written down.
func (s *Service) replaceRecoveryCodes(r *staffstore.MemberRecord) (codes []string) {
	r.Factor.RecoveryCodes = nil
	for range recoveryCodes {
		number, _ := rand.Int(rand.Reader, big.NewInt(1e12)) // never fails
		code := fmt.Sprintf("%0*d", recoveryDigits, number)
		codes = append(codes, code[:4]+"-"+code[4:8]+"-"+code[8:])
		r.Factor.RecoveryCodes = append(r.Factor.RecoveryCodes, s.recoveryDigest(r.ID, code))
	}
	return codes
}

func (s *Service) recoveryDigest(id catalog.ID, code string) string {
	return s.secret.Digest("recovery", id.String()+" "+code)
}

// codeAttempt is a code being checked.
type codeAttempt struct {
	staffstore.Attempt
	code string
}

// countCode counts and logs a guess at a code as a failure, before it is checked.
func (s *Service) countCode(ctx context.Context, r staffstore.MemberRecord, c Credentials) (*codeAttempt, error) {
	a := &codeAttempt{code: codeOf(c.Code)}
	action := i18n.Message("Give an authenticator code")
	switch len(a.code) {
	case codeDigits:
	case recoveryDigits:
		action = i18n.Message("Give a recovery code")
	default:
		return nil, fault.New(fault.Invalid, "a code from the app has 6 digits, and a recovery code has 12")
	}
	// Whoever has only the password cannot use up the tries of the member's own browsers. A new password brings new tries.
	kind := "code"
	if s.isKnownDevice(c.Device, r) {
		kind = "own code"
	}
	a.Counts = []staffstore.AttemptLimit{s.attemptLimit(kind, s.deviceProof(r), 10, 15*time.Minute)}
	a.Entry = *s.entry(member(r), 0, action, i18n.Message("Refused: right password or link, but wrong code"))
	a.Entry.Failed = true
	if err := codesThrottled(s.store.RetryAfter(ctx, &a.Attempt)); err != nil {
		return nil, err
	}
	return a, codesThrottled(s.store.CountAttempt(ctx, &a.Attempt))
}

func codesThrottled(wait time.Duration, err error) error {
	if err != nil || wait == 0 {
		return err
	}
	minutes := int((wait + time.Minute - 1) / time.Minute)
	return retryAfter(wait, fault.New(fault.RateLimited, "too many wrong codes have been tried: wait %d min", minutes))
}

// acceptCode completes an attempt. The caller stores the member in the same transaction.
func (s *Service) acceptCode(ctx context.Context, tx *staffstore.Tx, a *codeAttempt, r *staffstore.MemberRecord) error {
	if err := s.spendCode(r, a.code); err != nil {
		return err
	}
	return succeed(ctx, tx, &a.Attempt, done)
}

// challenge proves that a browser has just given the member's password. It dies with that password, and with their authenticator.
func (s *Service) challenge(r staffstore.MemberRecord) Session {
	expires := s.now().Add(challengeLifetime)
	return Session{Challenge: s.secret.Seal(challengePurpose(r), fmt.Sprint(int64(r.ID), "-", expires.Unix())), ExpiresAt: expires}
}

func challengePurpose(r staffstore.MemberRecord) string {
	return "challenge " + r.Password + " " + r.Factor.Secret
}

// challenged returns whom a challenge is for.
func (s *Service) challenged(members []staffstore.MemberRecord, challenge string) (staffstore.MemberRecord, error) {
	// What is no number becomes 0, which is nobody's id and long past.
	idText, _, _ := strings.Cut(challenge, "-")
	id, _ := strconv.ParseInt(idText, 10, 64)
	r := byID(members, catalog.ID(id))
	text, genuine := s.secret.Open(challengePurpose(r), challenge)
	expires, _ := strconv.ParseInt(strings.TrimPrefix(text, idText+"-"), 10, 64)
	if !genuine || r.Disabled || s.now().Unix() >= expires {
		return staffstore.MemberRecord{}, ErrDeadChallenge
	}
	return r, nil
}

// AnswerChallenge ends what [Service.SignIn] began, with the credentials' Code.
func (s *Service) AnswerChallenge(ctx context.Context, challenge string, c Credentials) (session Session, err error) {
	members, err := s.store.Members(ctx)
	if err != nil {
		return session, err
	}
	r, err := s.challenged(members, challenge)
	if err != nil {
		return session, err
	}
	attempt, err := s.countCode(ctx, r, c)
	if err != nil {
		return session, err
	}
	err = s.store.Edit(ctx, func(tx *staffstore.Tx) error {
		r, err := s.challenged(tx.Members, challenge)
		if err != nil {
			return err
		}
		if err := s.acceptCode(ctx, tx, attempt, &r); err != nil {
			return err
		}
		session, err = s.beginSession(ctx, tx, r, c)
		return err
	})
	return session, err
}
