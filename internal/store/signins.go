package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// SignInWorker is the receiver of the jobs that mail a challenge.
const SignInWorker = "sign-in"

// SignIn is the challenge that an address was last sent.
type SignIn struct {
	Email string
	// Challenge is what the code is made from. Link is the same for the link, and empty once that is used.
	Challenge, Link string
	// AskedAt is the time of the last mail.
	AskedAt time.Time
	SignInAttempts
}

// SignInAttempts are an address's recent mails and guesses at its code, the earliest first.
type SignInAttempts struct {
	Mails   []SignInAttempt `json:"mails,omitempty"`
	Guesses []SignInAttempt `json:"guesses,omitempty"`
}

// SignInAttempt has its time, and what stands for the network that it came from.
type SignInAttempt struct {
	Client string    `json:"client"`
	At     time.Time `json:"at"`
}

const signInColumns = "email, challenge, link, asked_at, attempts"

// getSignIn gives the zero SignIn if the query has no row.
func getSignIn(ctx context.Context, r sqldb.Reader, sql string, args ...any) (in SignIn, err error) {
	var asked int64
	var attempts []byte
	found, err := sqldb.Get(ctx, r, []any{&in.Email, &in.Challenge, &in.Link, &asked, &attempts}, sql, args...)
	if !found || err != nil {
		return in, err
	}
	in.AskedAt = sqldb.Time(asked, time.UTC)
	err = json.Unmarshal(attempts, &in.SignInAttempts)
	return in, err
}

// SignIn returns the sign-in that has a challenge, and is zero if none has.
func (s *Store) SignIn(ctx context.Context, challenge string) (SignIn, error) {
	return getSignIn(ctx, s.db, "SELECT "+signInColumns+" FROM sign_ins WHERE challenge = $1", challenge)
}

// SignInTx is a transaction on one sign-in, which is locked once it has been read. So racing requests are counted exactly.
type SignInTx struct{ tx sqldb.Tx }

// WriteSignIn runs such a transaction, perhaps more than once.
func (s *Store) WriteSignIn(ctx context.Context, work func(SignInTx) error) error {
	return sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error { return work(SignInTx{tx}) })
}

// Begin returns an address's sign-in. If there is none, it makes one with a challenge that was never mailed.
func (t SignInTx) Begin(ctx context.Context, email, challenge string) (SignIn, error) {
	return getSignIn(ctx, t.tx, "INSERT INTO sign_ins ("+signInColumns+`) VALUES ($1, $2, '', 0, '{}')
		ON CONFLICT (email) DO UPDATE SET link = sign_ins.link RETURNING `+signInColumns, email, challenge)
}

// ByEmail returns an address's sign-in, and is zero if it has none.
func (t SignInTx) ByEmail(ctx context.Context, email string) (SignIn, error) {
	return getSignIn(ctx, t.tx, "SELECT "+signInColumns+" FROM sign_ins WHERE email = $1 FOR UPDATE", email)
}

// ByLink is ByEmail for a link that is not used yet.
func (t SignInTx) ByLink(ctx context.Context, link string) (SignIn, error) {
	return getSignIn(ctx, t.tx, "SELECT "+signInColumns+" FROM sign_ins WHERE link = $1 AND link <> '' FOR UPDATE", link)
}

// Update stores a sign-in that has been read.
func (t SignInTx) Update(ctx context.Context, in SignIn) error {
	_, err := t.tx.Exec(ctx, "UPDATE sign_ins SET challenge = $2, link = $3, asked_at = $4, attempts = $5 WHERE email = $1",
		in.Email, in.Challenge, in.Link, in.AskedAt.UnixMicro(), encode(in.SignInAttempts))
	return err
}

// Delete removes an address's sign-in.
func (t SignInTx) Delete(ctx context.Context, email string) error {
	_, err := t.tx.Exec(ctx, "DELETE FROM sign_ins WHERE email = $1", email)
	return err
}

// Mail leaves a job for the SignInWorker.
func (t SignInTx) Mail(ctx context.Context, subject string, now time.Time) error {
	var jobs jobRows
	jobs.addErrand(rules.Errand{Worker: SignInWorker, Subject: subject}, now)
	return t.tx.Apply(ctx, jobs.errandRows())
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
