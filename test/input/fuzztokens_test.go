package input

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// open starts the Regal with fixed secrets, so that each of the fuzzer's processes signs alike.
func open(tb testing.TB) (a *testapp.App, show catalog.ID) {
	tb.Helper()
	st := testkit.Get(store.Open(tb.Context(), testdb.SQLite(tb)))
	if err := st.PutSettings(tb.Context(), map[string]string{"secret/tickets": "one", "secret/buyers": "two", "secret/waiting room": "three"}); err != nil {
		tb.Fatal(err)
	}
	a = testapp.On(tb, st, new(testapp.Clock), app.Config{Engine: engine.Options{Logger: slog.New(slog.DiscardHandler)}})
	show, _ = a.Regal("")
	return a, show
}

// FuzzSignedTokens gives each reader the tokens of the others too.
func FuzzSignedTokens(f *testing.F) {
	a, show := open(f)
	testkit.Get(a.WaitingRoom.Switch(f.Context(), access.Program(), show, catalog.RoomOn))
	place := testkit.Get(a.WaitingRoom.Join(f.Context(), access.Program().For("first"), show))
	if place.Pass == "" {
		f.Fatalf("the first in the queue is not admitted: %+v", place)
	}
	party := strings.TrimPrefix(a.Tickets.PartyPath(booking.ID{Show: show, Number: 1}), "/waitlist/")
	fuzzText(f, func(t *testing.T, text string) {
		for _, buyer := range []string{"first", "second"} {
			_, _, err := a.WaitingRoom.Poll(t.Context(), buyer, show, text)
			if refused(t, err, fault.NotFound) == (text == place.Token && buyer == "first") {
				t.Errorf("%q as the place of %s: %v", text, buyer, err)
			}
			err = a.WaitingRoom.CheckPass(show, buyer, text, a.Now())
			if refused(t, err, fault.QueueRequired) == (text == place.Pass && buyer == "first") {
				t.Errorf("%q as the pass of %s: %v", text, buyer, err)
			}
		}
		if _, ok := a.Tickets.OpenParty(text); ok != strings.EqualFold(text, party) {
			t.Errorf("%q opens a party: %t", text, ok)
		}
		if _, err := a.Customers.Authenticate(t.Context(), text); !refused(t, err, fault.Unauthorized) {
			t.Errorf("%q passes for a buyer", text)
		}
		if _, err := a.Customers.SignInByLink(t.Context(), text); !refused(t, err, fault.Unauthorized) {
			t.Errorf("%q signs a buyer in", text)
		}
	}, place.Token, place.Pass, party, place.Pass+".", "9"+place.Pass, ".", "")
}

// FuzzBuyerToken splices text into a real token, since each process draws its own.
func FuzzBuyerToken(f *testing.F) {
	a, _ := open(f)
	guest := a.Customers.Guest()
	f.Add(uint8(0), uint8(0), "")
	f.Add(uint8(12), uint8(1), "A")
	f.Add(uint8(255), uint8(0), "=")
	f.Add(uint8(0), uint8(255), ".")
	f.Fuzz(func(t *testing.T, at, cut uint8, text string) {
		from := min(int(at), len(guest.Token))
		token := guest.Token[:from] + text + guest.Token[min(from+int(cut), len(guest.Token)):]
		session, err := a.Customers.Authenticate(t.Context(), token)
		if refused(t, err, fault.Unauthorized) == (token == guest.Token) || err == nil && session != guest {
			t.Errorf("%q gives %+v, %v", token, session, err)
		}
	})
}

func FuzzCursors(f *testing.F) {
	a, show := open(f)
	var anybody = access.Program()
	held := testkit.Get(a.Sales.Hold(f.Context(), anybody, show, &booking.Request{Count: 1}))
	fuzzText(f, func(t *testing.T, cursor string) {
		ctx := t.Context()
		shows, err := a.Search.Shows(ctx, catalog.Query{Cursor: cursor, Limit: 1})
		if !refused(t, err, fault.Invalid) && shows.Next != "" && shows.Next == cursor {
			t.Errorf("%q leads to itself", cursor)
		}
		for _, err := range []error{
			failure(a.Search.Cities(ctx, cursor)), failure(a.Programme.Coupons(ctx, cursor)), failure(a.Sales.Bookings(ctx, anybody, 0, cursor)),
			failure(a.Payments.Refunds(ctx, anybody, "due", cursor)), failure(a.Outbox.Failures(ctx, "", cursor)),
		} {
			refused(t, err, fault.Invalid)
		}
		if !refused(t, a.Outbox.Retry(ctx, cursor), fault.NotFound) {
			t.Errorf("%q passes for a delivery", cursor)
		}
	}, testkit.Get(a.Search.Shows(f.Context(), catalog.Query{Limit: 1})).Next, held.ID.String(), held.ID.String()+"-1", "e30", "bnVsbA", "%", "")
}

func failure[T any](_ T, err error) error { return err }
