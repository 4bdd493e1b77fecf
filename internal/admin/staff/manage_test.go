package staff_test

import (
	"context"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/testkit"
)

func at(m staff.Member, cinemas ...catalog.ID) staff.Member {
	m.Cinemas = cinemas
	return m
}

// replace makes the member with m's id what m describes.
func replace(ctx context.Context, s *staff.Service, by, m staff.Member) (staff.Link, error) {
	return s.Change(ctx, by, m.ID, func(stored *staff.Member) error {
		*stored = m
		return nil
	})
}

func TestALimitedOwnerNeverReachesBeyondTheirCinemas(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx, s := t.Context(), w.Staff
		chief, local := w.hire("chief", staff.Owner), w.hire("local", staff.Owner, w.north)
		cashier, roving := w.hire("cashier", staff.Cashier, w.north), w.hire("roving", staff.Door, w.north, w.south)
		newcomer := staff.Member{Name: "The newcomer", Email: "new", Role: staff.Owner}

		for _, wider := range [][]catalog.ID{nil, {w.south}, {w.north, w.south}} {
			w.refused(fault.Forbidden, second(s.Invite(ctx, local, at(newcomer, wider...))))
			w.refused(fault.Forbidden, second(replace(ctx, s, local, at(cashier, wider...))))
			w.refused(fault.Forbidden, second(replace(ctx, s, local, at(local, wider...))))
		}
		for _, wider := range []staff.Member{chief, roving} {
			w.refused(fault.NotFound, second(s.NewLink(ctx, local, wider.ID, staff.ResetPassword)))
			w.refused(fault.NotFound, second(replace(ctx, s, local, at(wider, w.north))))
			w.refused(fault.NotFound, second(s.Disable(ctx, local, wider.ID, true)))
		}
		if listed := testkit.Get(s.List(ctx, local.Access())); len(listed) != 2 {
			t.Errorf("they see %+v", listed)
		}
		w.refused(fault.Forbidden, second(s.NewLink(ctx, cashier, local.ID, staff.ResetPassword)))

		// A link that they kept is no way into a member who has since been widened, nor any once they are demoted.
		kept, other := testkit.Get(s.NewLink(ctx, local, cashier.ID, staff.ResetPassword)), testkit.Get(s.Invite(ctx, local, at(newcomer, w.north)))
		testkit.Get(replace(ctx, s, chief, at(cashier)))
		w.refused(fault.NotFound, second(w.use(kept, password)))
		demoted := local
		demoted.Role = staff.Door
		testkit.Get(replace(ctx, s, chief, demoted))
		w.refused(fault.NotFound, second(w.use(other, password)))
		w.refused(fault.Forbidden, second(s.NewLink(ctx, local, other.Member.ID, staff.ResetPassword)))
	})
}

func TestAPasswordThatALimitedOwnerMayKnowGoesNoFurtherThanTheirCinemas(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx, s := t.Context(), w.Staff
		chief, local := w.hire("chief", staff.Owner), w.hire("local", staff.Owner, w.north)
		invited := testkit.Get(s.Invite(ctx, local, staff.Member{Name: "The newcomer", Email: "new", Role: staff.Door, Cinemas: local.Cinemas}))
		testkit.Get(w.use(invited, "the words that came first"))
		session := testkit.Get(s.ChangePassword(ctx, staff.Credentials{Email: "new", Password: "the words that came first"}, password))
		m := invited.Member
		m.Role = staff.Manager
		keeps := func(m staff.Member) {
			t.Helper()
			if link := testkit.Get(replace(ctx, s, chief, m)); link.URL != "" {
				t.Errorf("%s has a new link", m.Name)
			}
			testkit.Get(w.signIn(m.Email, password, "till"))
		}
		keeps(m)

		link := testkit.Get(replace(ctx, s, chief, at(m, w.north, w.south)))
		w.refused(fault.Unauthorized, second(s.Authenticate(ctx, session.Token)))
		w.refused(fault.Unauthorized, second(w.signIn("new", password, "till")))
		testkit.Get(w.use(link, password))
		keeps(at(m))
		keeps(at(local))
	})
}

func TestAMembersDetailsAreChecked(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		owner := w.hire("owner", staff.Owner)
		for _, m := range []staff.Member{
			{Name: " ", Email: "door", Role: staff.Door},
			{Name: "a\x00", Email: "door", Role: staff.Door},
			{Name: "a", Email: "two words", Role: staff.Door},
			{Name: "a", Email: "door@", Role: staff.Door},
			{Name: "a", Email: "OWNER", Role: staff.Door},
			{Name: "a", Email: "door", Role: "projectionist"},
			{Name: "a", Email: "door", Role: staff.Door, Cinemas: []catalog.ID{w.north, 1}},
		} {
			w.refused(fault.Invalid, second(w.Staff.Invite(t.Context(), owner, m)))
		}
	})
}

func TestOneOwnerAlwaysStaysInCharge(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx, s := t.Context(), w.Staff
		first := w.hire("first", staff.Owner)
		w.hire("local", staff.Owner, w.north)
		testkit.Get(s.Invite(ctx, first, staff.Member{Name: "Invited", Email: "invited", Role: staff.Owner}))
		w.refused(fault.Invalid, second(s.Disable(ctx, first, first.ID, true)))
		w.refused(fault.Invalid, second(replace(ctx, s, first, at(first, w.north))))

		owners := []staff.Member{first, w.hire("second", staff.Owner), w.hire("third", staff.Owner), w.hire("fourth", staff.Owner)}
		w.refused(fault.Invalid, second(s.Recover(ctx, "", staff.ResetPassword)))
		for range 5 {
			outcomes := w.race(len(owners), func(i int, s *staff.Service) error {
				stepDown := owners[i]
				stepDown.Role = staff.Manager
				return second(replace(ctx, s, owners[i], stepDown))
			})
			if outcomes[""] != 3 || outcomes[fault.Invalid] != 1 {
				t.Fatalf("stepping down together gave %v", outcomes)
			}
			last := testkit.Get(s.Recover(ctx, "", staff.ResetPassword)).Member
			for _, owner := range owners {
				testkit.Get(replace(ctx, s, last, owner))
			}
		}
	})
}

func TestDisablingSignsOutForGood(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		owner, door := w.hire("owner", staff.Owner), w.hire("door", staff.Door)
		session, link := testkit.Get(w.signIn("door", password, "till")), testkit.Get(w.Staff.NewLink(ctx, owner, door.ID, staff.ResetPassword))
		testkit.Get(w.Staff.Disable(ctx, owner, door.ID, true))
		w.refused(fault.Unauthorized, second(w.signIn("door", password, "till")))
		w.refused(fault.Invalid, second(w.Staff.NewLink(ctx, owner, door.ID, staff.ResetPassword)))
		testkit.Get(w.Staff.Disable(ctx, owner, door.ID, false))
		w.refused(fault.Unauthorized, second(w.Staff.Authenticate(ctx, session.Token)))
		w.refused(fault.NotFound, second(w.use(link, password)))
		testkit.Get(w.signIn("door", password, "till"))
	})
}
