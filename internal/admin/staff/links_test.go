package staff_test

import (
	"fmt"
	"path"
	"testing"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestThreeFirstLinksMakeOneOwner(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		old := testkit.Get(w.Staff.FirstLink(ctx))
		w.Clock.Advance(time.Hour)
		w.refused(fault.NotFound, second(w.use(old, password)))

		links := []staff.Link{testkit.Get(w.servers[0].FirstLink(ctx)), testkit.Get(w.servers[1].FirstLink(ctx)), testkit.Get(w.Staff.Recover(ctx, "", staff.ResetPassword))}
		w.refused(fault.Invalid, second(w.use(links[0], "too short")))
		outcomes := w.race(12, func(i int, s *staff.Service) error {
			return second(s.UseLink(ctx, path.Base(links[i%3].URL), "The owner", staff.Credentials{Email: fmt.Sprint("owner", i), Password: password}))
		})
		members := testkit.Get(w.Staff.List(ctx, access.AllCinemas()))
		if outcomes[""] != 1 || outcomes[fault.NotFound] != 11 || len(members) != 1 || !members[0].IsChainOwner() {
			t.Errorf("%v made %+v", outcomes, members)
		}
		if link := testkit.Get(w.Staff.FirstLink(ctx)); link.URL != "" || w.Count("staff_links") != 0 {
			t.Errorf("with an owner there are still links, such as %q", link.URL)
		}
	})
}

func TestALinkWorksOnceAndEndsEveryOtherWayIn(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		owner, door := w.hire("owner", staff.Owner), w.hire("door", staff.Door)
		replaced, link := testkit.Get(w.Staff.NewLink(ctx, owner, door.ID, staff.ResetPassword)), testkit.Get(w.Staff.NewLink(ctx, owner, door.ID, staff.ResetPassword))
		w.refused(fault.NotFound, second(w.use(replaced, password)))
		w.refused(fault.Forbidden, second(w.Staff.NewLink(ctx, owner, owner.ID, staff.ResetPassword)))
		before := testkit.Get(w.signIn("door", password, "till"))

		outcomes := w.race(6, func(_ int, s *staff.Service) error {
			return second(s.UseLink(ctx, path.Base(link.URL), "", staff.Credentials{Password: "some other words"}))
		})
		if outcomes[""] != 1 {
			t.Errorf("the link gave %v", outcomes)
		}
		w.refused(fault.Unauthorized, second(w.Staff.Authenticate(ctx, before.Token)))
		w.refused(fault.Unauthorized, second(w.signIn("door", password, "till")))
		testkit.Get(w.signIn(" DOOR ", "some other words", "till"))
	})
}

func TestWhatHasExpiredIsRefusedAndThenPruned(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		owner := w.hire("owner", staff.Owner)
		link := testkit.Get(w.Staff.Invite(ctx, owner, staff.Member{Name: "The usher", Email: "door", Role: staff.Door}))
		session := testkit.Get(w.signIn("owner", password, "till"))
		w.refused(fault.Unauthorized, second(w.signIn("owner", "wrong", "till")))
		left := func() string {
			if err := w.Staff.Prune(ctx); err != nil {
				t.Fatal(err)
			}
			return fmt.Sprint(w.Count("staff_sessions"), w.Count("staff_links"), w.Count("staff_tries"))
		}
		if got := left(); got != "2 1 3" {
			t.Errorf("at first there are %s", got)
		}
		w.Clock.Advance(72 * time.Hour)
		w.refused(fault.NotFound, second(w.use(link, password)))
		w.refused(fault.Unauthorized, second(w.Staff.Authenticate(ctx, session.Token)))
		if got := left(); got != "0 0 0" {
			t.Errorf("in the end there are %s", got)
		}
	})
}
