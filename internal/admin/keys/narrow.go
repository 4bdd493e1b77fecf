package keys

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/keystore"
)

// LooksLikePartners reports whether the key sells without running the cinema, and sees every channel's sales though nobody has said that it may.
func (s Scope) LooksLikePartners() bool {
	return s.InheritedRead && s.Allows(Book) && !s.Allows(Manage)
}

// Narrow takes the right to read from a key and, unless channel is empty, has it sell through that. Its secret stays.
// A key that had every right keeps those that selling takes, or without a channel all the others.
func (s *Service) Narrow(ctx context.Context, name, channel string) error {
	return s.edit(ctx, name, func(scope *Scope) error {
		if scope.Channel != "" && channel != "" {
			if parsed, _ := catalog.ParseChannel(channel); parsed != scope.Channel {
				return fault.New(fault.Invalid, "this key sells through %s already: make a new key for another channel", scope.Channel)
			}
		}
		scope.Channel, scope.InheritedRead = cmp.Or(channel, scope.Channel), false
		switch {
		case len(scope.Rights) == 0 && scope.Channel != "":
			return nil
		case len(scope.Rights) == 0:
			scope.Rights = slices.Clone(Rights)
		}
		scope.Rights = slices.DeleteFunc(scope.Rights, func(r Right) bool { return r == Read })
		if len(scope.Rights) == 0 {
			return fault.New(fault.Invalid, "this key can only read: revoke it instead")
		}
		return nil
	})
}

// KeepRead records that a key is meant to see every channel's sales.
func (s *Service) KeepRead(ctx context.Context, name string) error {
	return s.edit(ctx, name, func(scope *Scope) error {
		scope.InheritedRead = false
		return nil
	})
}

func (s *Service) edit(ctx context.Context, name string, change func(*Scope) error) error {
	records, err := s.store.ListKeys(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(records, func(r keystore.KeyRecord) bool { return r.Name == name })
	if i < 0 {
		return fault.New(fault.NotFound, "there is no key called %q", name)
	}
	var scope Scope
	if err := cmp.Or(json.Unmarshal(records[i].Scope, &scope), change(&scope)); err != nil {
		return err
	}
	scope, err = scope.tidy()
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(scope)
	if err != nil {
		return err
	}
	replaced, err := s.store.ReplaceScope(ctx, name, records[i].Scope, encoded)
	if err == nil && !replaced {
		err = fault.New(fault.Unavailable, "the key was changed just now; try again")
	}
	s.cache.Clear()
	return err
}
