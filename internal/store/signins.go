package store

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// SignInWorker is the receiver of the jobs that send a challenge. Their subject is its id.
const SignInWorker = "sign-in"

// SignIn is the challenge that an address was last sent.
type SignIn struct {
	Email, Challenge string
	Guesses          int64
}

// SignInLimits bound what one address can be put through.
type SignInLimits struct {
	Mails, Guesses int64
	// Lifetime is how long a challenge can be answered, and Memory how long
	// mails and guesses are counted. Both run from the last mail.
	Lifetime, Memory time.Duration
}

// AskSignIn leaves the job of mailing a challenge, unless the address has had all its mails.
// A challenge that is still live is kept in place of the fresh one, so that earlier mails stay valid.
func (s *Store) AskSignIn(ctx context.Context, email, fresh string, now time.Time, limits SignInLimits) error {
	return sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		_, err := tx.Exec(ctx, "DELETE FROM sign_ins WHERE email = $1 AND asked_at <= $2", email, now.Add(-limits.Memory).UnixMicro())
		if err != nil {
			return err
		}
		var challenge string
		allowed, err := sqldb.Get(ctx, tx, []any{&challenge}, `
			INSERT INTO sign_ins VALUES ($1, $2, $3, 1, 0) ON CONFLICT (email) DO UPDATE SET
				challenge = CASE WHEN sign_ins.asked_at > $4 THEN sign_ins.challenge ELSE excluded.challenge END,
				asked_at = excluded.asked_at, mails = sign_ins.mails + 1
			WHERE sign_ins.mails < $5 RETURNING challenge`,
			email, fresh, now.UnixMicro(), now.Add(-limits.Lifetime).UnixMicro(), limits.Mails)
		if !allowed || err != nil {
			return err
		}
		var jobs jobRows
		jobs.addErrand(rules.Errand{Worker: SignInWorker, Subject: challenge}, now)
		return tx.Apply(ctx, jobs.errandRows())
	})
}

// LiveSignIn finds a challenge that can still be answered.
func (s *Store) LiveSignIn(ctx context.Context, challenge string, now time.Time, limits SignInLimits) (in SignIn, found bool, err error) {
	found, err = sqldb.Get(ctx, s.db, []any{&in.Email, &in.Challenge, &in.Guesses},
		"SELECT email, challenge, guesses FROM sign_ins WHERE challenge = $1 AND asked_at > $2",
		challenge, now.Add(-limits.Lifetime).UnixMicro())
	return in, found, err
}

// CountGuess uses up one of an address's guesses and returns the challenge to check it against,
// or "" if there is no live one or no guess left. Counting first bounds guesses that race, too.
func (s *Store) CountGuess(ctx context.Context, email string, now time.Time, limits SignInLimits) (challenge string, err error) {
	err = sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		_, err := sqldb.Get(ctx, tx, []any{&challenge},
			"UPDATE sign_ins SET guesses = guesses + 1 WHERE email = $1 AND asked_at > $2 AND guesses < $3 RETURNING challenge",
			email, now.Add(-limits.Lifetime).UnixMicro(), limits.Guesses)
		return err
	})
	return challenge, err
}

// UseSignIn removes a challenge. Of all who race to use it, one is told true.
func (s *Store) UseSignIn(ctx context.Context, challenge string) (bool, error) {
	removed, err := s.exec(ctx, "DELETE FROM sign_ins WHERE challenge = $1", challenge)
	return removed > 0, err
}

// ForgetSignIns removes the addresses that were last mailed at or before an instant.
func (s *Store) ForgetSignIns(ctx context.Context, before time.Time) error {
	_, err := s.exec(ctx, "DELETE FROM sign_ins WHERE asked_at <= $1", before.UnixMicro())
	return err
}
