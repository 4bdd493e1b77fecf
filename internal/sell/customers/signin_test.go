package customers_test

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/text/names"
)

func (w *world) wantMember(s customers.Session, err error) {
	w.Helper()
	if err != nil || s.Buyer != names.EmailRef(patron) || s.Email != patron {
		w.Fatalf("got %+v, %v; want a session of %s", s, err, patron)
	}
	if opened, err := w.two.Customers.Authenticate(w.Context(), s.Token); err != nil || opened != s {
		w.Fatalf("the token opens as %+v, %v", opened, err)
	}
}

func TestAMailsLinkAndItsCodeEachSignInOnce(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		w, ctx := newWorld(t, db), t.Context()
		if err := w.Brand.Set(ctx, brand.Settings{Name: "Regal"}); err != nil {
			t.Fatal(err)
		}
		mail := w.ask(" Patron@Example.com ")
		if mail.to != patron || mail.Sender != "Regal" {
			t.Errorf("the mail went from %q to %q", mail.Sender, mail.to)
		}
		w.wantMember(w.Customers.SignInByLink(ctx, linkToken(mail)))
		wantRefused(t, "a used link")(w.two.Customers.SignInByLink(ctx, linkToken(mail)))
		again := w.ask(patron)
		wantRefused(t, "a used link after asking again")(w.two.Customers.SignInByLink(ctx, linkToken(mail)))
		w.wantMember(w.Customers.SignInByLink(ctx, linkToken(again)))
		w.wantMember(w.two.Customers.SignInByCode(ctx, "", patron, mail.Code))

		mail = w.ask(patron)
		session, _ := w.Customers.SignInByLink(ctx, linkToken(mail))
		if err := w.Customers.SignOut(ctx, session.Token); err != nil {
			t.Fatal(err)
		}
		wantRefused(t, "a code after signing out")(w.two.Customers.SignInByCode(ctx, "", patron, mail.Code))

		mail = w.ask(patron)
		w.ask("stranger@example.com")
		wantRefused(t, "another's code")(w.Customers.SignInByCode(ctx, "", "stranger@example.com", mail.Code))
		w.wantMember(w.Customers.SignInByCode(ctx, "", "PATRON@example.com", mail.Code[:4]+" "+mail.Code[4:]))
		wantRefused(t, "a used code")(w.two.Customers.SignInByCode(ctx, "", patron, mail.Code))
		wantRefused(t, "the link of a used code")(w.two.Customers.SignInByLink(ctx, linkToken(mail)))
	})
}

func TestAMailLastsFifteenMinutesAndAskingAgainKeepsItValid(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		w, ctx := newWorld(t, db), t.Context()
		old := w.ask(patron)
		w.Clock.Advance(15 * time.Minute)
		wantRefused(t, "an old link")(w.Customers.SignInByLink(ctx, linkToken(old)))
		wantRefused(t, "an old code")(w.Customers.SignInByCode(ctx, "", patron, old.Code))

		first := w.ask(patron)
		wantRefused(t, "an old link after asking again")(w.Customers.SignInByLink(ctx, linkToken(old)))
		w.Clock.Advance(14 * time.Minute)
		w.ask(patron)
		w.Clock.Advance(15*time.Minute - time.Second)
		w.wantMember(w.Customers.SignInByCode(ctx, "", patron, first.Code))
	})
}

func TestOfManyWhoRaceWithOneLinkOrOneCodeOneSignsIn(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		w := newWorld(t, db)
		mail := w.ask(patron)
		var racers sync.WaitGroup
		var winners atomic.Int32
		count := func(_ customers.Session, err error) {
			if err == nil {
				winners.Add(1)
			}
		}
		for i, signIn := range []func(*testapp.App) (customers.Session, error){
			func(a *testapp.App) (customers.Session, error) {
				return a.Customers.SignInByLink(t.Context(), linkToken(mail))
			},
			func(a *testapp.App) (customers.Session, error) {
				return a.Customers.SignInByCode(t.Context(), "", patron, mail.Code)
			},
		} {
			for range 4 {
				racers.Go(func() { count(signIn(w.App)) })
				racers.Go(func() { count(signIn(w.two)) })
			}
			if racers.Wait(); int(winners.Load()) != i+1 {
				t.Errorf("%d signed in", winners.Load())
			}
		}
	})
}

func TestFiveWrongGuessesEndTheCodeButNotTheLink(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		w, ctx := newWorld(t, db), t.Context()
		guess := func(times int) {
			var guessers sync.WaitGroup
			for range times {
				guessers.Go(func() { wantRefused(t, "a guess")(w.two.Customers.SignInByCode(ctx, "", patron, "wrong")) })
			}
			guessers.Wait()
		}
		mail := w.ask(patron)
		guess(4)
		w.wantMember(w.Customers.SignInByCode(ctx, "", patron, mail.Code))

		mail = w.ask(patron)
		guess(5)
		wantRefused(t, "the sixth try")(w.Customers.SignInByCode(ctx, "", patron, mail.Code))
		w.ask(patron)
		wantRefused(t, "a try after asking again")(w.Customers.SignInByCode(ctx, "", patron, mail.Code))
		w.Clock.Advance(20 * time.Minute)
		mail = w.ask(patron)
		if mail.Code != "" {
			t.Error("a new challenge brought new guesses")
		}
		w.wantMember(w.Customers.SignInByLink(ctx, linkToken(mail)))
	})
}

func TestAnAddressIsNotFloodedAndAlwaysHasAMailThatWorks(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		w, ctx := newWorld(t, db), t.Context()
		// flood asks often from some networks, and checks how many mails there are then, and what the last refusal says.
		flood := func(networks, mails int, wait time.Duration) {
			t.Helper()
			var err error
			for i := range 7 * networks {
				err = w.Customers.RequestSignIn(ctx, customers.SignInRequest{Email: strings.ToUpper(patron), Client: strconv.Itoa(i / 7)})
				w.two.Work()
			}
			refusal, _ := errors.AsType[*fault.Error](err)
			if len(w.sent) != mails || !errors.Is(err, fault.RateLimited) || refusal.RetryAfter != wait {
				t.Fatalf("%d mails were sent, and then came %+v", len(w.sent), refusal)
			}
		}
		flood(1, 5, 10*time.Minute)
		flood(4, 15, 10*time.Minute)
		w.Clock.Advance(10*time.Minute - time.Second)
		flood(1, 15, time.Second)
		w.Clock.Advance(time.Second)
		flood(1, 16, 10*time.Minute)
		if w.ask("stranger@example.com").to == "" {
			t.Error("another address was limited too")
		}

		for i := range 15 {
			wantRefused(t, "a guess")(w.Customers.SignInByCode(ctx, strconv.Itoa(i), patron, "wrong"))
		}
		wantRefused(t, "the sixteenth try")(w.Customers.SignInByCode(ctx, "home", patron, w.sent[15].Code))
		w.wantMember(w.Customers.SignInByLink(ctx, linkToken(w.sent[15])))

		w.Clock.Advance(75 * time.Minute)
		if err := w.Customers.Prune(ctx); err != nil {
			t.Fatal(err)
		}
		if rows := w.column("SELECT email FROM sign_ins"); len(rows) > 0 {
			t.Errorf("addresses are kept: %v", rows)
		}
	})
}

func TestAFailedMailIsTriedUntilItExpiresAndLeavesNoSecretBehind(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		w := newWorld(t, db)
		w.failure = errors.New("the mail server is down")
		mail := w.ask(patron)
		failing, err := w.Outbox.Failures(t.Context(), "failing", "")
		if err != nil || len(failing.Items) != 1 {
			t.Fatalf("failing: %+v, %v", failing, err)
		}
		visible := fmt.Sprint(failing, w.column("SELECT email || challenge FROM sign_ins UNION ALL SELECT subject || payload FROM jobs"))
		if strings.Contains(visible, mail.Code) || strings.Contains(visible, linkToken(mail)) {
			t.Errorf("a secret is in %s", visible)
		}
		wantRefused(t, "a delivery's subject")(w.Customers.SignInByLink(t.Context(), failing.Items[0].Subject))

		w.Clock.Advance(2 * time.Second)
		w.Work()
		w.Clock.Advance(15 * time.Minute)
		w.Work()
		if jobs := w.column("SELECT subject FROM jobs"); len(w.sent) != 2 || !reflect.DeepEqual(w.sent[1], mail) || len(jobs) > 0 {
			t.Errorf("sent %+v, and left the jobs %v", w.sent, jobs)
		}
	})
}

func TestSigningInNeedsAnAddressAndAMailer(t *testing.T) {
	t.Parallel()
	db := testdb.SQLite(t)
	w := newWorld(t, db)
	for _, address := range []string{"", "patron", "Patron <patron@example.com>", "patron@example.com\r\nBcc: stranger@example.com"} {
		if err := w.Customers.RequestSignIn(t.Context(), customers.SignInRequest{Email: address}); !errors.Is(err, fault.Invalid) {
			t.Errorf("%q: %v", address, err)
		}
	}
	mute := testapp.Open(t, db, w.Clock, app.Config{}).Customers
	if err := mute.RequestSignIn(t.Context(), customers.SignInRequest{Email: patron}); mute.CanSignIn() || !errors.Is(err, fault.Forbidden) {
		t.Errorf("without a mailer: %v", err)
	}
}

func (w *world) column(sql string) []string {
	w.Helper()
	rows, err := sqldb.List(w.Context(), w.Store.DB(), func(row sqldb.Row, text *string) error { return row.Scan(text) }, sql)
	if err != nil {
		w.Fatal(err)
	}
	return rows
}
