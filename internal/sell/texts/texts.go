// Package texts keeps what the public can have texted without paying within the gateway's [sms.Limits].
package texts

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/textstore"
	"github.com/usher-cinema/usher/internal/text/phones"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/notify/sms"
)

// window is how long a text counts.
const window = 24 * time.Hour

// Service counts texts.
type Service struct {
	Store  textstore.Queries
	Secret access.SigningKey
	Now    func() time.Time
	// Observer gives nil while no text can be sent.
	Observer func() *sms.Observer
	Cinemas  func(context.Context) ([]*catalog.Cinema, error)
}

// bound is a counter, and how many texts it allows. Reached says that they are used up, in words for a buyer.
type bound struct {
	counter string
	most    int
	// reached is the refusal's message, whose argument is the wait.
	reached string
}

func newBound(counter string, most int, message string) bound { return bound{counter, most, message} }

const (
	allTexts = "all"
	// reservedShare divides the total, for the part that is kept for numbers that have been proved before.
	// So strangers who use up the rest do not shut the cinema's customers out.
	reservedShare = 5
)

// openShare is the part of the total that any number can have.
func openShare(limits sms.Limits) int { return limits.Total - limits.Total/reservedShare }

// sharedBounds are those that a text has besides its number's.
func sharedBounds(limits sms.Limits, phone, client string, known bool, cinemas ...*catalog.Cinema) []bound {
	total := limits.Total
	if !known {
		total = openShare(limits)
	}
	bounds := []bound{newBound(allTexts, total, "no text was sent, since we have sent all the texts that we can for now: try again in %s")}
	if !phones.IsDomesticMobile(phone, cinemas...) {
		country := "country " + phones.MobileCountry(phone)
		bounds = append(bounds, newBound(country, limits.PerCountry,
			"no text was sent, since we have sent all the texts that we can to that country: try again in %s"))
	}
	if client != "" {
		bounds = append(bounds, newBound("address "+client, limits.PerAddress,
			"no text was sent, since too many texts have been asked for from your network: try again in %s"))
	}
	return bounds
}

// numberBound keeps a count for each purpose, so that using up one leaves the others. It stores no number.
func (s *Service) numberBound(purpose, phone string, most int) bound {
	return newBound(s.Secret.Digest("texts: "+purpose, phone), most, "no text was sent, since this number has had too many texts: try again in %s")
}

// check refuses with [fault.RateLimited] if a bound is reached, and names the one that lasts longest.
func (s *Service) check(ctx context.Context, counts textstore.Counts, bounds ...bound) error {
	now := s.Now()
	var longest time.Duration
	var refusal error
	for _, b := range bounds {
		oldest, err := counts.Latest(ctx, b.counter, b.most, now.Add(-window))
		if err != nil {
			return err
		}
		if wait := oldest.Add(window).Sub(now); wait > longest {
			longest, refusal = wait, b.refuse(wait)
		}
	}
	return refusal
}

func (b bound) refuse(wait time.Duration) error {
	refusal := fault.New(fault.RateLimited, b.reached, walltime.Wait(wait))
	refusal.RetryAfter = wait
	return refusal
}

func (s *Service) count(ctx context.Context, tx textstore.Tx, bounds ...bound) error {
	counters := make([]string, len(bounds))
	for i, b := range bounds {
		counters[i] = b.counter
	}
	return tx.Add(ctx, rand.Text(), s.Now(), counters...)
}

// UsedUp reports whether the total keeps numbers that are new to the cinema from being texted.
func (s *Service) UsedUp(ctx context.Context) (bool, error) {
	observer := s.Observer()
	if observer == nil {
		return false, nil
	}
	return s.hasCounted(ctx, s.Store.Counts(), allTexts, openShare(observer.Limits()))
}

func (s *Service) hasCounted(ctx context.Context, counts textstore.Counts, counter string, n int) (bool, error) {
	at, err := counts.Latest(ctx, counter, n, s.Now().Add(-window))
	return !at.IsZero(), err
}

// Prune forgets the texts that no longer count.
func (s *Service) Prune(ctx context.Context) error {
	return s.Store.DeleteOld(ctx, s.Now().Add(-window))
}
