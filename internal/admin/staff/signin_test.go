package staff_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestAnswersDoNotTellWhichAccountsExist(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		owner := w.hire("owner", staff.Owner)
		testkit.Get(w.Staff.Disable(t.Context(), owner, w.hire("gone", staff.Door).ID, true))
		testkit.Get(w.Staff.Invite(t.Context(), owner, staff.Member{Name: "Invited", Email: "invited", Role: staff.Door}))
		answers := func(email string) (all []string) {
			for range 6 {
				all = append(all, second(w.signIn(email, "", "network of "+email)).Error())
			}
			return all
		}
		want := answers("owner")
		for _, email := range []string{"nobody", "gone", "invited"} {
			if got := answers(email); !slices.Equal(got, want) || want[4] == want[5] {
				t.Errorf("%s gets %q, and the owner %q", email, got, want)
			}
		}
		w.refused(fault.Unauthorized, second(w.signIn("\x00\xff", password, "elsewhere")))
		if logged := w.Count("activity WHERE action = 'Sign in' AND outcome LIKE 'Refused%'"); logged != 15 {
			t.Errorf("%d failures are logged, want five for each real account", logged)
		}
	})
}

func TestWrongPasswordsAreCountedAcrossServersAndShutNoTillOut(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		w.hire("owner", staff.Owner)
		w.hire("cashier", staff.Cashier)
		till := staff.Credentials{Password: password, Client: "foyer"}
		atTill := func(email string) error {
			till.Email = email
			session, err := w.Staff.SignIn(ctx, till)
			if err == nil {
				till.Device = session.Device
			}
			return err
		}
		for range 6 { // right passwords count for nothing
			testkit.Get(w.signIn("owner", password, "foyer"))
		}
		testkit.Get(0, atTill("owner"))
		testkit.Get(0, atTill("cashier"))
		checked := func(n int, guess func(int) (email, client string)) int {
			return w.race(n, func(i int, s *staff.Service) error {
				email, client := guess(i)
				return second(s.SignIn(ctx, staff.Credentials{Email: email, Password: "wrong", Client: client, Device: "made.up"}))
			})[fault.Unauthorized]
		}

		if n := checked(20, func(int) (string, string) { return "owner", "foyer" }); n != 5 {
			t.Errorf("one address had %d tries at one account", n)
		}
		w.refused(fault.RateLimited, second(w.signIn("owner", password, "foyer")))
		testkit.Get(w.signIn("owner", password, "home"))
		if n := checked(40, func(i int) (string, string) { return fmt.Sprint("member", i), "foyer" }); n != 25 {
			t.Errorf("it had %d more at others", n)
		}
		if n := checked(40, func(i int) (string, string) { return "cashier", fmt.Sprint("network", i) }); n != 30 {
			t.Errorf("many addresses had %d tries at one account", n)
		}
		w.refused(fault.RateLimited, second(w.signIn("cashier", password, "home")))
		testkit.Get(0, atTill("owner"))
		testkit.Get(0, atTill("cashier"))

		w.Clock.Advance(2 * time.Minute)
		testkit.Get(w.signIn("owner", password, "foyer"))
		testkit.Get(w.signIn("cashier", password, "home"))

		till.Password = "wrong"
		for range 10 {
			w.refused(fault.Unauthorized, atTill("owner"))
		}
		w.refused(fault.RateLimited, atTill("owner"))
	})
}

func TestChangingAPasswordNeedsTheOldOneAndEndsOtherSessions(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		w.hire("a-long-user-name", staff.Door)
		own := staff.Credentials{Email: "a-long-user-name", Password: password}
		elsewhere := testkit.Get(w.Staff.SignIn(ctx, own))
		for _, weak := range []string{"short", "A-long-user-name", "abababababababab", string(make([]byte, 201))} {
			w.refused(fault.Invalid, second(w.Staff.ChangePassword(ctx, own, weak)))
		}
		w.refused(fault.Unauthorized, second(w.Staff.ChangePassword(ctx, staff.Credentials{Email: own.Email, Password: "wrong"}, "café au lait, please")))
		testkit.Get(w.Staff.Authenticate(ctx, elsewhere.Token))

		w.Staff.Cost.Passes++ // the old hash names its own cost
		here := testkit.Get(w.Staff.ChangePassword(ctx, own, "café au lait, please"))
		testkit.Get(w.Staff.Authenticate(ctx, here.Token))
		w.refused(fault.Unauthorized, second(w.Staff.Authenticate(ctx, elsewhere.Token)))
		testkit.Get(w.signIn(own.Email, "cafe\u0301 au lait, please", "till"))
		if w.Count("staff WHERE password LIKE '$argon2id$v=19$m=8,t=2,p=1$%'") != 1 {
			t.Error("the password is not stored as argon2id")
		}
	})
}

func TestAnInternationalAddressSignsInInEitherSpelling(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		spellings := []string{"ann@bücher.example", "\u200eAnn@XN--BCHER-KVA.example"}
		ann := w.hire(spellings[0], staff.Owner)
		for _, stored := range []string{"ann@bücher.example", "ann@xn--bcher-kva.example"} {
			testkit.Get(0, sqldb.Transact(t.Context(), w.Store.DB(), sqldb.Write, func(tx sqldb.Tx) error {
				return second(tx.Exec(t.Context(), "UPDATE staff SET email = $1", stored))
			}))
			for _, typed := range spellings {
				testkit.Get(w.signIn(typed, password, "home"))
				testkit.Get(w.Staff.Recover(t.Context(), typed, staff.ResetPassword))
				w.refused(fault.Invalid, second(w.Staff.Invite(t.Context(), ann, staff.Member{Name: "Ann", Email: typed, Role: staff.Door})))
			}
		}
	})
}
