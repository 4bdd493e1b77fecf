package customers_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/text/names"
)

func TestAGuestIsKnownOnEveryServerUntilTheTokenExpires(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		w := newWorld(t, db)
		guest := w.Customers.Guest()
		if !names.IsGuestRef(guest.Buyer) || guest.Email != "" || guest.Buyer == w.Customers.Guest().Buyer {
			t.Fatalf("not a new anonymous buyer: %+v", guest)
		}
		w.Clock.Advance(customers.SessionLifetime - time.Second)
		if opened, err := w.two.Customers.Authenticate(t.Context(), guest.Token); err != nil || opened != guest {
			t.Fatalf("opened %+v, %v; want %+v", opened, err, guest)
		}
		w.Clock.Advance(time.Second)
		wantRefused(t, "an expired token")(w.two.Customers.Authenticate(t.Context(), guest.Token))
	})
}

func TestSigningOutEndsEverySessionOfTheAddressAndNoOther(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		w, ctx := newWorld(t, db), t.Context()
		signIn := func(address string) string {
			session, err := w.Customers.SignInByLink(ctx, linkToken(w.ask(address)))
			if err != nil {
				t.Fatal(err)
			}
			return session.Token
		}
		phone, laptop, stranger := signIn(patron), signIn(patron), signIn("stranger@example.com")
		if err := w.Customers.SignOut(ctx, phone); err != nil {
			t.Fatal(err)
		}
		again := signIn(patron)
		// A token that has ended can end no other.
		if err := w.Customers.SignOut(ctx, laptop); err != nil {
			t.Fatal(err)
		}
		wantRefused(t, "the token that signed out")(w.two.Customers.Authenticate(ctx, phone))
		wantRefused(t, "the address's other token")(w.two.Customers.Authenticate(ctx, laptop))
		w.wantMember(w.two.Customers.Authenticate(ctx, again))
		if _, err := w.two.Customers.Authenticate(ctx, stranger); err != nil {
			t.Error(err)
		}
	})
}

func TestOnlyAnUnalteredTokenOfThisInstallationOpens(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testdb.SQLite(t))
	guest := w.Customers.Guest()
	claim, _, _ := strings.Cut(guest.Token, ".")
	elsewhere := testapp.Open(t, testdb.SQLite(t), w.Clock, app.Config{})
	tokens := []string{
		"", customers.Prefix, claim, claim + ".", guest.Token + "A", guest.Buyer, strings.TrimPrefix(guest.Token, customers.Prefix),
		elsewhere.Customers.Guest().Token, customers.Prefix + linkToken(w.ask(patron)),
	}
	for i := range guest.Token {
		altered := []byte(guest.Token)
		altered[i] ^= 1
		tokens = append(tokens, string(altered))
	}
	for _, token := range tokens {
		wantRefused(t, token)(w.Customers.Authenticate(t.Context(), token))
	}
}

func wantRefused(t *testing.T, what string) func(customers.Session, error) {
	return func(s customers.Session, err error) {
		t.Helper()
		if !errors.Is(err, fault.Unauthorized) || s != (customers.Session{}) {
			t.Errorf("%s: got %+v, %v; want unauthorized", what, s, err)
		}
	}
}
