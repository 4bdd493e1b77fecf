package customers

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/internal/store/customerstore"
)

// An address's mails, and the guesses at its code, are each bounded for one network, so that a stranger
// uses up only their own, and for all networks together. A year of guessing at eight digits then has one chance in 750.
const (
	attemptsPerClient, attemptsPerEmail = 5, 15
	// attemptWindow is how long an attempt counts.
	attemptWindow = time.Hour
	// challengeLifetime is how long a challenge can be answered, from its last mail.
	challengeLifetime = 15 * time.Minute
	// resendAfter is when a mail may follow the last whatever the bounds, so that the owner always has one that works.
	resendAfter = 10 * time.Minute
)

func isLive(in customerstore.SignIn, now time.Time) bool {
	return now.Before(in.AskedAt.Add(challengeLifetime))
}

// recent drops the attempts that no longer count.
func recent(attempts []customerstore.SignInAttempt, now time.Time) []customerstore.SignInAttempt {
	return slices.DeleteFunc(attempts, func(a customerstore.SignInAttempt) bool { return !now.Before(a.At.Add(attemptWindow)) })
}

// waitFor is how long it is until a client may make another attempt, and not above zero if it may now.
func waitFor(attempts []customerstore.SignInAttempt, client string, now time.Time) time.Duration {
	own := slices.DeleteFunc(slices.Clone(attempts), func(a customerstore.SignInAttempt) bool { return a.Client != client })
	untilBelow := func(attempts []customerstore.SignInAttempt, limit int) time.Duration {
		if len(attempts) < limit {
			return 0
		}
		return attempts[len(attempts)-limit].At.Add(attemptWindow).Sub(now)
	}
	return max(untilBelow(own, attemptsPerClient), untilBelow(attempts, attemptsPerEmail))
}

// isCodeUsable reports whether a code is of use to any of the networks that have asked for it.
func isCodeUsable(in customerstore.SignIn, now time.Time) bool {
	mayGuess := func(a customerstore.SignInAttempt) bool { return waitFor(in.Guesses, a.Client, now) <= 0 }
	return len(in.Guesses) == 0 || slices.ContainsFunc(in.Mails, mayGuess)
}
