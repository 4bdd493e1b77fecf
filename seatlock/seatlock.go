// Package seatlock has short locks on seats, which several servers can take in front of their database.
//
// A lock only decides who goes first. It never refuses a seat and never sells one, so a locker
// that is down, loses its locks or gives one out twice breaks no promise.
package seatlock

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// Claim is some seats of a show, and who wants them.
type Claim struct {
	Show  catalog.ID
	Seats []string
	// Owner is a token that nobody else has.
	Owner string
}

// Locker is safe for concurrent use, and its calls end when their context does.
// An error means that the locker failed, and not that a seat is locked.
type Locker interface {
	// Lock takes all of the seats for a time, or none if another owner has any. An owner may renew its own locks.
	Lock(ctx context.Context, c Claim, ttl time.Duration) (locked bool, err error)
	// Unlock frees those of the seats that the owner still has, and no others.
	Unlock(ctx context.Context, c Claim) error
	// Validate reports whether the owner still has all of the seats.
	Validate(ctx context.Context, c Claim) (held bool, err error)
}
