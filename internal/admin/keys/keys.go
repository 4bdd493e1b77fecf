// Package keys issues and checks API keys. Only a key's digest is stored.
package keys

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/keystore"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/limit"
)

const (
	// Prefix begins every key, so that people and scanners can tell one when they see it.
	Prefix = "usher_key_"
	// cacheLifetime is how long a key is cached without asking the database, and so how long a revoked one still works.
	cacheLifetime = time.Second
	lookUpTimeout = 5 * time.Second
)

// Right is something that a key may do.
type Right string

// The rights.
const (
	// Read sees every channel's sales, and the reports. Without it, the other rights reach only the key's own sales.
	Read Right = "read"
	// Book holds seats, changes and cancels bookings, starts payments and fetches tickets.
	Book Right = "book"
	// Confirm says that money was received or paid back.
	Confirm Right = "confirm"
	// Counter sells as a cashier does: in a tender, with complimentary tickets, and into a drawer.
	Counter Right = "counter"
	// Admit scans tickets at a door, and undoes that.
	Admit Right = "admit"
	// Manage changes the catalog and the brand, cancels shows and looks after deliveries.
	Manage Right = "manage"
)

// Rights lists them all.
var Rights = []Right{Read, Book, Confirm, Counter, Admit, Manage}

// Scope narrows a key. An empty list does not.
type Scope struct {
	Rights  []Right      `json:"rights,omitempty"`
	Cinemas []catalog.ID `json:"cinemas,omitempty"`
	// Channel is the one that the key sells through. Default: [catalog.APIChannel].
	Channel string `json:"channel,omitempty"`
	// InheritedRead marks a key that has Read only because its other rights once brought that with them.
	InheritedRead bool `json:"inherited_read,omitempty"`
	// Queued binds the key by waiting rooms, as the public is.
	Queued bool `json:"queued,omitempty"`
	// Rate limits the key's requests, unless it is zero.
	Rate limit.Rate `json:"rate,omitzero"`
}

// Allows reports whether the scope has a right. No right brings another with it.
func (s Scope) Allows(right Right) bool {
	return len(s.Rights) == 0 || slices.Contains(s.Rights, right)
}

// tidy checks a scope. One with a channel gets, by default, only the rights that selling takes.
func (s Scope) tidy() (_ Scope, err error) {
	for _, right := range s.Rights {
		if !slices.Contains(Rights, right) {
			return s, fault.New(fault.Invalid, "there is no right %q: choose among %v", right, Rights)
		}
	}
	if s.Channel == "" {
		return s, nil
	}
	if len(s.Rights) == 0 {
		s.Rights = []Right{Book, Confirm}
	}
	s.Channel, err = catalog.ParseChannel(s.Channel)
	return s, err
}

// Key is what is known about an API key.
type Key struct {
	Name string
	Scope
	CreatedAt time.Time
	caller    access.Caller
}

// Caller is whoever holds the key.
func (k *Key) Caller() access.Caller { return k.caller }

// Service issues and checks keys.
type Service struct {
	store keystore.Queries
	now   func() time.Time
	// cache maps the digests of real keys to a *cachedKey, so it is no larger than the table.
	cache   sync.Map
	lookUps singleflight.Group
}

type cachedKey struct {
	key   Key
	since time.Time
}

// New returns the keys of a store.
func New(st *store.Store) *Service { return &Service{store: keystore.New(st), now: time.Now} }

// Create makes a key and returns its secret, which cannot be had again.
func (s *Service) Create(ctx context.Context, name string, scope Scope) (string, error) {
	if strings.TrimSpace(name) == "" {
		return "", fault.New(fault.Invalid, "a key needs a name")
	}
	if err := names.CheckText("the key's name", name, 100); err != nil {
		return "", err
	}
	scope, err := scope.tidy()
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(scope)
	if err != nil {
		return "", err
	}
	secret := Prefix + strings.ToLower(rand.Text())
	digest := sha256.Sum256([]byte(secret))
	added, err := s.store.AddKey(ctx, keystore.KeyRecord{Name: name, Scope: encoded, CreatedAt: s.now()}, digest[:])
	if err == nil && !added {
		err = fault.New(fault.Invalid, "there is a key called %q already: choose another name, or revoke that one", name)
	}
	if err != nil {
		return "", err
	}
	return secret, nil
}

// Authenticate returns the key that a secret belongs to.
func (s *Service) Authenticate(ctx context.Context, secret string) (Key, error) {
	digest := sha256.Sum256([]byte(secret))
	if known, ok := s.cache.Load(digest); ok && s.now().Sub(known.(*cachedKey).since) < cacheLifetime {
		return known.(*cachedKey).key, nil
	}
	// In a rush, every request finds the cache stale at the same moment. One asks for them all.
	key, err, _ := s.lookUps.Do(secret, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookUpTimeout)
		defer cancel()
		return s.lookUp(ctx, sha256.Sum256([]byte(secret)))
	})
	return key.(Key), err
}

func (s *Service) lookUp(ctx context.Context, digest [sha256.Size]byte) (Key, error) {
	since := s.now()
	found, err := decode(s.store.FindKey(ctx, digest[:]))
	if err != nil {
		return Key{}, fault.New(fault.Unavailable, "the key could not be checked; try again").Because(err)
	}
	if len(found) == 0 {
		s.cache.Delete(digest)
		return Key{}, fault.New(fault.Unauthorized, "this API key is not known")
	}
	s.cache.Store(digest, &cachedKey{found[0], since})
	return found[0], nil
}

// List returns all keys by name.
func (s *Service) List(ctx context.Context) ([]Key, error) { return decode(s.store.ListKeys(ctx)) }

// Revoke removes a key. Servers stop accepting it within a second.
func (s *Service) Revoke(ctx context.Context, name string) error {
	found, err := s.store.DeleteKey(ctx, name)
	if err == nil && !found {
		err = fault.New(fault.NotFound, "there is no key called %q", name)
	}
	s.cache.Clear()
	return err
}

func decode(records []keystore.KeyRecord, err error) ([]Key, error) {
	keys := make([]Key, len(records))
	for i := 0; i < len(records) && err == nil; i++ {
		key := &keys[i]
		key.Name, key.CreatedAt = records[i].Name, records[i].CreatedAt
		err = json.Unmarshal(records[i].Scope, &key.Scope)
		key.caller = access.APIKey(key.Name, access.OnlyOrAll(key.Cinemas)).Through(key.Channel)
		if !key.Allows(Read) {
			key.caller = key.caller.Confined()
		}
	}
	return keys, err
}
