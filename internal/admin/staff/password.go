package staff

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/usher-cinema/usher/fault"
)

// The bounds of a password's length, in characters.
const (
	MinPassword = 12
	maxPassword = 200
)

// Cost is what argon2id spends on a password, in one thread.
type Cost struct{ KiB, Passes uint32 }

var defaultCost = Cost{KiB: 19 << 10, Passes: 2}

// hashFormat is the usual string for argon2id. A hash names its own cost, so the default can rise.
const hashFormat = "$argon2id$v=19$m=%d,t=%d,p=1$%s"

func (c Cost) hash(password string, salt []byte) string {
	// Keyboards differ in how they compose an accent.
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, c.Passes, c.KiB, 1, 32)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashFormat, c.KiB, c.Passes, encode(salt)+"$"+encode(key))
}

// matches takes as long without a hash as with one, so that its time does not tell who has an account.
func (s *Service) matches(password, hash string) bool {
	cost, rest := s.Cost, ""
	if _, err := fmt.Sscanf(hash, hashFormat, &cost.KiB, &cost.Passes, &rest); err != nil {
		cost = s.Cost
	}
	encoded, _, _ := strings.Cut(rest, "$")
	salt, _ := base64.RawStdEncoding.DecodeString(encoded) // a damaged one matches nothing
	return subtle.ConstantTimeCompare([]byte(cost.hash(password, salt)), []byte(hash)) == 1
}

// newHash is only for those who have shown a link or a session.
func (s *Service) newHash(ctx context.Context, password, email string) (hash string, err error) {
	const minDistinct = 5
	length := utf8.RuneCountInString(password)
	distinct := len(slices.Compact(slices.Sorted(slices.Values([]rune(password)))))
	switch {
	case length < MinPassword || length > maxPassword:
		return "", fault.New(fault.Invalid, "a password needs between %d and %d characters: "+
			"a few unrelated words do well", MinPassword, maxPassword)
	case normalizeLogin(password) == normalizeLogin(email), distinct < minDistinct:
		return "", fault.New(fault.Invalid, "that password is too easy to guess: a few unrelated words do well")
	}
	err = s.knownDevices.run(ctx, func() error {
		salt := make([]byte, 16)
		_, _ = rand.Read(salt) // never fails
		hash = s.Cost.hash(password, salt)
		return nil
	})
	return hash, err
}

// hashQueue lets one password be hashed at a time, so that a burst of sign-ins takes a bounded share of memory and of the cores.
type hashQueue struct{ waiting, running chan struct{} }

const (
	maxHashQueue = 64
	maxHashWait  = 10 * time.Second
)

func newHashQueue() *hashQueue {
	return &hashQueue{make(chan struct{}, maxHashQueue), make(chan struct{}, 1)}
}

var errBusy = retryAfter(time.Second, fault.New(fault.Unavailable, "many people are signing in just now: try again in a moment"))

func retryAfter(wait time.Duration, refusal *fault.Error) error {
	refusal.RetryAfter = wait
	return refusal
}

func (q *hashQueue) run(ctx context.Context, work func() error) error {
	select {
	case q.waiting <- struct{}{}:
		defer func() { <-q.waiting }()
	default:
		return errBusy
	}
	ctx, cancel := context.WithTimeout(ctx, maxHashWait)
	defer cancel()
	select {
	case q.running <- struct{}{}:
		defer func() { <-q.running }()
		return work()
	case <-ctx.Done():
		return errBusy
	}
}
