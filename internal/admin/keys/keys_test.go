package keys_test

import (
	"crypto/sha256"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func open(t *testing.T, db string) *store.Store {
	st, err := store.Open(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { st.Close() })
	return st
}

func create(t *testing.T, s *keys.Service, name string, scope keys.Scope) string {
	t.Helper()
	secret, err := s.Create(t.Context(), name, scope)
	if err != nil {
		t.Fatal(err)
	}
	return secret
}

func TestOnlyAKeysDigestIsStoredAndOnlyTheKeyIsAccepted(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		st := open(t, db)
		s := keys.New(st)
		secret := create(t, s, "kiosk", keys.Scope{})

		var name, scope string
		var digest []byte
		if _, err := sqldb.Get(t.Context(), st.DB(), []any{&name, &digest, &scope, new(int64)}, "SELECT * FROM api_keys"); err != nil {
			t.Fatal(err)
		}
		if want := sha256.Sum256([]byte(secret)); name != "kiosk" || scope != "{}" || string(digest) != string(want[:]) {
			t.Errorf("stored %q, %x and %q", name, digest, scope)
		}
		if key, err := s.Authenticate(t.Context(), secret); err != nil || key.Name != "kiosk" || !strings.HasPrefix(secret, keys.Prefix) {
			t.Errorf("%s is %+v, %v", secret, key, err)
		}
		for _, wrong := range []string{"", keys.Prefix, secret[:len(secret)-1], strings.ToUpper(secret), string(digest), "kiosk"} {
			if _, err := s.Authenticate(t.Context(), wrong); !errors.Is(err, fault.Unauthorized) {
				t.Errorf("%q: %v", wrong, err)
			}
		}
	})
}

func TestANarrowedKeyHasItsRightsAndMayRead(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := keys.New(open(t, db))
		scope := keys.Scope{Rights: []keys.Right{keys.Book}, Cinemas: []catalog.ID{7, 9}}
		key, err := s.Authenticate(t.Context(), create(t, s, "kiosk", scope))
		if err != nil || !reflect.DeepEqual(key.Scope, scope) {
			t.Fatalf("got %+v, %v", key, err)
		}
		for _, right := range keys.Rights {
			if want := right == keys.Book; key.Allows(right) != want || !(keys.Scope{}).Allows(right) {
				t.Errorf("the right %s is misjudged", right)
			}
		}
	})
}

func TestARevokedKeyFailsAtOnceHereAndWithinASecondElsewhere(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		var clock testapp.Clock
		here, there := keys.New(open(t, db)).On(clock.Now), keys.New(open(t, db)).On(clock.Now)
		revoked, kept := create(t, here, "old", keys.Scope{}), create(t, here, "new", keys.Scope{})
		want := func(s *keys.Service, secret string, code fault.Code) {
			t.Helper()
			if _, err := s.Authenticate(t.Context(), secret); fault.CodeOf(err) != code {
				t.Errorf("got %v, want %q", err, code)
			}
		}
		want(here, revoked, "")
		want(there, revoked, "")
		if err := here.Revoke(t.Context(), "old"); err != nil {
			t.Fatal(err)
		}
		want(here, revoked, fault.Unauthorized)
		clock.Advance(time.Second)
		want(there, revoked, fault.Unauthorized)
		want(there, kept, "")
		if err := here.Revoke(t.Context(), "old"); !errors.Is(err, fault.NotFound) {
			t.Errorf("revoking again: %v", err)
		}
	})
}

func TestAKeyNeedsANewNameAndKnownRights(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := keys.New(open(t, db))
		create(t, s, "kiosk", keys.Scope{})
		for name, scope := range map[string]keys.Scope{"kiosk": {}, " ": {}, "a\x00": {}, "root": {Rights: []keys.Right{"all"}}} {
			if secret, err := s.Create(t.Context(), name, scope); !errors.Is(err, fault.Invalid) || secret != "" {
				t.Errorf("%q: got %q, %v", name, secret, err)
			}
		}
		if all, err := s.List(t.Context()); err != nil || len(all) != 1 {
			t.Errorf("the keys are %+v, %v", all, err)
		}
	})
}
