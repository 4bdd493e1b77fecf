// Package access says who is calling, and which cinemas and bookings they may act on.
package access

import (
	"crypto/sha256"
	"encoding/json"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/names"
)

const maxReferenceLength = 255

// Caller is who makes a request. The zero Caller can do nothing: begin with one of the constructors.
type Caller struct {
	// Name tells callers apart, so that one's idempotency keys mean nothing to another.
	Name    string
	Cinemas Cinemas
	// Buyer, if set, owns new holds, and can see no bookings but their own.
	Buyer string
	// Client stands for the network address of a member of the public, and is empty for a trusted caller.
	Client string
	// Staff is the member of staff who calls from the office, or for whom a program works the counter.
	Staff catalog.ID
	// Queued makes a trusted caller wait in waiting rooms, as the public always does. So does giving a Pass.
	Queued bool
	Pass   string
	// Link is the secret part of a show's link, if the caller has given one.
	Link string
	// Key is the request's idempotency key, if it has one.
	Key string

	// program is set for those who sell through the API channel.
	inProcess, program bool
	// source is given to the caller's sales. If confined is set, they are all that it reaches.
	confined bool
	source   rules.Source
}

// System is Usher itself, as when it records what a payment provider has reported.
func System() Caller { return Caller{Name: "\x00usher", Cinemas: AllCinemas(), inProcess: true} }

// Program is the Go program that embeds Usher.
func Program() Caller { return Caller{Cinemas: AllCinemas(), inProcess: true, program: true} }

// APIKey is whoever holds the API key of this name.
func APIKey(name string, cinemas Cinemas) Caller {
	return Caller{Name: name, Cinemas: cinemas, program: true}
}

// Staff is a member of staff who is signed in to the office.
func Staff(id catalog.ID, cinemas Cinemas) Caller {
	return Caller{Name: "\x00staff " + id.String(), Cinemas: cinemas, Staff: id}
}

// Public is a member of the public at a network address, to whom rate limits and waiting rooms apply.
func Public(client string) Caller { return Caller{Cinemas: AllCinemas(), Client: client} }

// LinkHolder is whoever has the signed link to a booking or a waitlist entry, once the signature has been checked.
func LinkHolder() Caller { return Caller{Cinemas: AllCinemas()} }

// For returns the caller acting for a buyer.
func (c Caller) For(buyer string) Caller {
	c.Buyer = buyer
	return c
}

// AtCounter returns a program as it sells at the counter: as a member of staff, or as [catalog.ProgramStaff].
// It must not be confined.
func (c Caller) AtCounter(member catalog.ID) Caller {
	c.Staff, c.Queued, c.program, c.source = member, false, false, ""
	return c
}

// WithKey returns the caller with an idempotency key.
func (c Caller) WithKey(key string) Caller {
	c.Key = key
	return c
}

// CheckBuyer checks a reference by which a trusted caller names one of its own buyers.
func CheckBuyer(reference string) error {
	if reference == "" || strings.HasPrefix(reference, names.ReservedRefPrefix) {
		return fault.New(fault.Invalid, "a buyer's reference can neither be empty nor begin with %q", names.ReservedRefPrefix)
	}
	return names.CheckText("the buyer's reference", reference, maxReferenceLength)
}

// Holder is the caller as the rules about holds see it.
func (c Caller) Holder() rules.Holder {
	return rules.Holder{Buyer: c.Buyer, Client: c.Client, Staff: c.Staff != 0, Program: c.program, Confined: c.confined, Source: c.source}
}

// Queues reports whether waiting rooms apply to the caller.
func (c Caller) Queues() bool { return c.Client != "" || c.Queued || c.Pass != "" }

// Request digests the caller's idempotency key and what is asked under it. It is zero without a key.
func (c Caller) Request(asked ...any) (r rules.Request, err error) {
	if c.Key == "" {
		return r, nil
	}
	// A retry is answered from its first outcome, with no further check.
	if c.Cinemas.none() {
		return r, ErrOtherCinema
	}
	if err := names.CheckText("the idempotency key", c.Key, maxReferenceLength); err != nil {
		return r, err
	}
	var buffer [128]byte
	scoped := buffer[:0]
	for _, part := range [...]string{c.Name, c.Buyer, c.Key} {
		scoped = append(append(scoped, part...), 0)
	}
	scoped = append(scoped, c.source...) // a key's name may be given to another partner's
	encoded, err := json.Marshal(asked)
	key, fingerprint := sha256.Sum256(scoped), sha256.Sum256(encoded)
	copy(r.Key[:], key[:])
	copy(r.Fingerprint[:], fingerprint[:])
	return r, err
}
