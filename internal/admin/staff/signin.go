package staff

import (
	"context"
	"crypto/hmac"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/staffstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// maxDeviceMembers is how many members one browser is remembered for. A till is shared.
const maxDeviceMembers = 40

// Credentials are what a browser gives to sign in.
type Credentials struct {
	Email, Password string
	// Code is from an authenticator, or a recovery code.
	Code string
	// Client stands for its network address.
	Client, UserAgent string
	// Device is the last [Session.Device] that it was given, if any.
	Device string
}

var errWrong = fault.New(fault.Unauthorized, "that name and password do not match")

// SignIn begins a session, or gives a challenge to a member who has a second factor. Its answers,
// and the work behind them, are the same for an account that is unknown or disabled as for a wrong password.
func (s *Service) SignIn(ctx context.Context, c Credentials) (session Session, err error) {
	c.Email = normalizeLogin(c.Email)
	if names.CheckText("", c.Email, maxEmailBytes) != nil {
		return session, errWrong
	}
	r, err := s.store.MemberByEmail(ctx, c.Email)
	if err != nil {
		return session, err
	}
	// No one address can use up an account's tries, and no stranger those of a browser in which the member has signed in.
	queue, counts := s.newDevices, []staffstore.AttemptLimit{
		s.attemptLimit("address", c.Client, 30, 20*time.Second),
		s.attemptLimit("pair", c.Client+" "+c.Email, 5, 2*time.Minute),
		s.attemptLimit("account", c.Email, 30, time.Minute),
	}
	if s.isKnownDevice(c.Device, r) {
		queue, counts = s.knownDevices, s.knownDeviceLimits(r)
	}
	attempt := &staffstore.Attempt{Counts: counts, Entry: *s.entry(member(r), 0, i18n.Message("Sign in"), nil)}
	if err := s.checkPassword(ctx, queue, attempt, r, c.Password); err != nil {
		return session, err
	}
	err = s.unlessChanged(ctx, r, func(tx *staffstore.Tx, r staffstore.MemberRecord) error {
		if member(r).HasFactor {
			session = s.challenge(r)
			return succeed(ctx, tx, attempt, i18n.Message("Right password, and a code is asked for"))
		}
		if err := succeed(ctx, tx, attempt, done); err != nil {
			return err
		}
		session, err = s.beginSession(ctx, tx, r, c)
		return err
	})
	return session, err
}

// ChangePassword takes the credentials of a member who is signed in, ends all their sessions, and begins a new one.
func (s *Service) ChangePassword(ctx context.Context, c Credentials, password string) (session Session, err error) {
	r, err := s.store.MemberByEmail(ctx, c.Email)
	if err != nil {
		return session, err
	}
	hash, err := s.newHash(ctx, password, r.Email)
	if err != nil {
		return session, err
	}
	err = s.withOwnPassword(ctx, r, c.Password, i18n.Message("Change their password"),
		func(tx *staffstore.Tx, r staffstore.MemberRecord) error {
			session, err = s.setPassword(ctx, tx, r, hash, c)
			return err
		})
	return session, err
}

// Confirm takes the visitor's password again, after which their visits are Confirmed for a few minutes.
func (s *Service) Confirm(ctx context.Context, v Visit, password string) error {
	return s.withOwnPassword(ctx, v.stored.Member, password, i18n.Message("Confirm their password"),
		func(tx *staffstore.Tx, _ staffstore.MemberRecord) error {
			return tx.ConfirmSession(ctx, v.stored.Session.Digest, s.now().Add(recently))
		})
}

// withOwnPassword does some work if a member who is signed in has given their password.
func (s *Service) withOwnPassword(
	ctx context.Context, r staffstore.MemberRecord, password string, action i18n.Text,
	work func(*staffstore.Tx, staffstore.MemberRecord) error,
) error {
	attempt := &staffstore.Attempt{Counts: s.knownDeviceLimits(r), Entry: *s.entry(member(r), 0, action, nil)}
	err := s.checkPassword(ctx, s.knownDevices, attempt, r, password)
	if fault.CodeOf(err) == fault.Unauthorized {
		return fault.New(fault.Unauthorized, "that is not your present password")
	}
	if err != nil {
		return err
	}
	return s.unlessChanged(ctx, r, func(tx *staffstore.Tx, r staffstore.MemberRecord) error {
		if err := succeed(ctx, tx, attempt, done); err != nil {
			return err
		}
		return work(tx, r)
	})
}

// attemptLimit keeps only a keyed digest, since people type their password into the wrong field.
func (s *Service) attemptLimit(kind, name string, burst int64, every time.Duration) staffstore.AttemptLimit {
	return staffstore.AttemptLimit{Key: s.secret.Digest(kind, name), Burst: burst, Every: every}
}

func (s *Service) knownDeviceLimits(r staffstore.MemberRecord) []staffstore.AttemptLimit {
	return []staffstore.AttemptLimit{s.attemptLimit("own", s.deviceProof(r), 10, time.Minute)}
}

// checkPassword leaves the attempt counted and logged as a failure.
func (s *Service) checkPassword(
	ctx context.Context, queue *hashQueue, a *staffstore.Attempt, r staffstore.MemberRecord, password string,
) error {
	a.Entry.Outcome, a.Entry.Failed = i18n.Message("Refused: wrong password").String(), true
	if r.Disabled {
		a.Entry.Outcome = i18n.Message("Refused: disabled").String()
	}
	if err := throttled(s.store.RetryAfter(ctx, a)); err != nil {
		return err
	}
	return queue.run(ctx, func() error {
		if err := throttled(s.store.CountAttempt(ctx, a)); err != nil {
			return err
		}
		if !s.matches(password, r.Password) || r.Disabled {
			return errWrong
		}
		return nil
	})
}

func throttled(wait time.Duration, err error) error {
	if err != nil || wait == 0 {
		return err
	}
	seconds := 5 * int(math.Ceil(wait.Seconds()/5))
	return retryAfter(wait, fault.New(fault.RateLimited, "too many wrong passwords have been tried: wait %d seconds", seconds))
}

// unlessChanged goes on from a password that was right, unless the member was disabled or given another meanwhile.
func (s *Service) unlessChanged(
	ctx context.Context, checked staffstore.MemberRecord, work func(*staffstore.Tx, staffstore.MemberRecord) error,
) error {
	return s.store.Edit(ctx, func(tx *staffstore.Tx) error {
		r := byID(tx.Members, checked.ID)
		if r.Disabled || r.Password != checked.Password {
			return errWrong
		}
		return work(tx, r)
	})
}

// succeed takes back an attempt's count, and gives its entry in the log the true outcome.
func succeed(ctx context.Context, tx *staffstore.Tx, a *staffstore.Attempt, outcome i18n.Text) error {
	a.Entry.Outcome, a.Entry.Failed = outcome.String(), false
	return tx.UncountAttempt(ctx, a)
}

// deviceProof proves that a browser once had a member's present password. It opens nothing by itself.
func (s *Service) deviceProof(r staffstore.MemberRecord) string {
	return s.secret.Digest("known", r.ID.String()+" "+r.Password)
}

func (s *Service) isKnownDevice(device string, r staffstore.MemberRecord) bool {
	proof := []byte(s.deviceProof(r))
	return slices.ContainsFunc(strings.Split(device, "."), func(given string) bool { return hmac.Equal([]byte(given), proof) })
}

// addToDevice puts a member's proof first among a browser's.
func (s *Service) addToDevice(device string, r staffstore.MemberRecord) string {
	proofs := []string{s.deviceProof(r)}
	for proof := range strings.SplitSeq(device, ".") {
		if len(proof) == len(proofs[0]) && proof != proofs[0] && len(proofs) < maxDeviceMembers {
			proofs = append(proofs, proof)
		}
	}
	return strings.Join(proofs, ".")
}
