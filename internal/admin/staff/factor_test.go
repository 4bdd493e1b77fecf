package staff_test

import (
	"path"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/testkit"
)

// phone is a member's authenticator, with their recovery codes and the session in which they enrolled.
type phone struct {
	w        *world
	secret   string
	recovery []string
	staff.Session
}

func (p phone) code(offset time.Duration) string {
	return testkit.Get(totp.GenerateCode(p.secret, p.w.Now().Add(offset)))
}

func (w *world) visit(session staff.Session) staff.Visit {
	return testkit.Get(w.Staff.Visit(w.Context(), session.Token))
}

// enrol leaves the clock at a code that is unused.
func (w *world) enrol(session staff.Session) phone {
	p := phone{w: w, secret: testkit.Get(w.Staff.NewAuthenticator(w.visit(session), "Regal")).Secret, Session: session}
	p.recovery = testkit.Get(w.Staff.Enrol(w.Context(), w.visit(session), p.code(0)))
	w.refused(fault.Unauthorized, second(w.signInWith(w.visit(session).Member.Email, p.code(0))))
	w.Clock.Advance(2 * time.Minute)
	return p
}

func (w *world) signInWith(email, code string) (staff.Session, error) {
	challenge := testkit.Get(w.signIn(email, password, "home")).Challenge
	return w.Staff.AnswerChallenge(w.Context(), challenge, staff.Credentials{Code: code})
}

func TestACodeWorksOnceAndGuessesAreCountedAcrossServers(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		w.hire("owner", staff.Owner)
		w.hire("door", staff.Door)
		before, own := testkit.Get(w.signIn("owner", password, "till")), testkit.Get(w.signIn("owner", password, "home"))
		w.refused(fault.Unauthorized, second(w.Staff.Enrol(ctx, w.visit(own), "")))
		stale := w.visit(before)
		p := w.enrol(own)
		w.refused(fault.Unauthorized, second(w.Staff.Authenticate(ctx, before.Token)))
		w.refused(fault.Unauthorized, w.Staff.RemoveFactor(ctx, stale))

		half := testkit.Get(w.signIn("owner", password, "home"))
		w.Equal("what the password alone gives", half.Token+half.Device, "")
		w.refused(fault.Unauthorized, second(w.Staff.Authenticate(ctx, half.Challenge)))
		answer := func(n int, code string) map[fault.Code]int {
			return w.race(n, func(_ int, s *staff.Service) error {
				return second(s.AnswerChallenge(ctx, half.Challenge, staff.Credentials{Code: code}))
			})
		}
		w.Equal("sign-ins by a code that is a minute old", answer(1, p.code(-time.Minute))[""], 0)
		w.Equal("sign-ins by a slow phone's code", answer(1, p.code(-30*time.Second))[""], 1)
		w.Equal("sign-ins by one code", answer(3, p.code(0))[""], 1)
		arabic := strings.NewReplacer("1", "١", "2", "٢", "3", "٣", "4", "٤", "-", " ").Replace(p.recovery[3])
		w.Equal("sign-ins by one recovery code", answer(3, arabic)[""], 1)
		w.Equal("recovery codes left", w.visit(own).RecoveryCodesLeft(), 9)
		w.Equal("slips that are no guess", answer(12, "12345")[fault.Invalid], 12)

		// Six of the ten tries have gone on the refusals so far.
		w.Equal("guesses that are checked", answer(12, "0000-0000-0000")[fault.Unauthorized], 4)
		w.refused(fault.RateLimited, second(w.signInWith("owner", p.recovery[0])))
		testkit.Get(w.Staff.AnswerChallenge(ctx, half.Challenge, staff.Credentials{Code: p.recovery[0], Device: own.Device}))

		w.Clock.Advance(15 * time.Minute)
		fresh := testkit.Get(w.signIn("owner", password, "home")).Challenge
		for _, dead := range []string{half.Challenge, "", "-", fresh + "x", strings.Replace(fresh, "-", "-9", 1)} {
			w.Equal("the answer to "+dead, second(w.Staff.AnswerChallenge(ctx, dead, staff.Credentials{Code: p.code(0)})), error(staff.ErrDeadChallenge))
		}
		replaced := testkit.Get(w.Staff.NewRecoveryCodes(ctx, w.visit(own)))
		testkit.Get(w.signInWith("owner", replaced[0]))
		testkit.Get(w.Staff.ChangePassword(ctx, staff.Credentials{Email: "owner", Password: password}, password))
		w.refused(fault.Unauthorized, second(w.Staff.AnswerChallenge(ctx, fresh, staff.Credentials{Code: p.code(0)})))
		w.refused(fault.Unauthorized, second(w.signInWith("owner", p.recovery[1])))
		testkit.Get(w.signInWith("owner", p.code(0)))
		w.Equal("secrets in the clear", w.Count("staff WHERE factor LIKE '%"+strings.ReplaceAll(replaced[1], "-", "")+"%'"), 0)
	})
}

func TestOnlyALinkForALostPhoneGetsPastTheSecondFactorAndARequiredOneComesBack(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		owner, local := w.hire("owner", staff.Owner), w.hire("local", staff.Owner, w.north)
		cashier := w.hire("cashier", staff.Cashier, w.south)
		w.hire("door", staff.Door)
		session := func(name string) staff.Session { return testkit.Get(w.signIn(name, password, "till")) }
		atTill, atDoor := session("cashier"), session("door")

		w.refused(fault.Invalid, w.Staff.RequireFactor(ctx, owner, staff.Cashier))
		owners := w.enrol(session("owner"))
		w.refused(fault.Forbidden, w.Staff.RequireFactor(ctx, local, ""))
		w.refused(fault.Invalid, w.Staff.RequireFactor(ctx, owner, "boss"))
		w.Must(w.servers[1].RequireFactor(ctx, owner, staff.Cashier))
		w.refused(fault.Unauthorized, second(w.Staff.Authenticate(ctx, atTill.Token)))
		testkit.Get(w.Staff.Authenticate(ctx, atDoor.Token))
		lost := w.enrol(atTill)
		testkit.Get(w.Staff.Authenticate(ctx, atTill.Token))
		w.refused(fault.Invalid, w.Staff.RemoveFactor(ctx, w.visit(atTill)))

		const another = "some other words"
		use := func(link staff.Link, code string) (staff.Session, error) {
			return w.Staff.UseLink(ctx, path.Base(link.URL), "", staff.Credentials{Password: another, Code: code})
		}
		for p, link := range map[*phone]staff.Link{
			&lost:   testkit.Get(w.Staff.NewLink(ctx, owner, cashier.ID, staff.ResetPassword)),
			&owners: testkit.Get(w.Staff.Recover(ctx, "", staff.ResetPassword)),
		} {
			w.refused(fault.Invalid, second(use(link, "")))
			w.refused(fault.Unauthorized, second(use(link, p.code(time.Hour))))
			w.refused(fault.Unauthorized, second(w.signIn(link.Member.Email, another, "till")))
			w.Equal("the factor stays", w.visit(testkit.Get(use(link, p.code(0)))).Member.HasFactor, true)
			half := testkit.Get(w.signIn(link.Member.Email, another, "till"))
			w.refused(fault.Unauthorized, second(w.Staff.AnswerChallenge(ctx, half.Challenge, staff.Credentials{Code: p.code(0)})))
		}

		w.refused(fault.NotFound, second(w.Staff.NewLink(ctx, local, cashier.ID, staff.ResetFactor)))
		w.refused(fault.Forbidden, second(w.Staff.NewLink(ctx, owner, owner.ID, staff.ResetFactor)))
		for _, link := range []staff.Link{
			testkit.Get(w.Staff.NewLink(ctx, owner, cashier.ID, staff.ResetFactor)), testkit.Get(w.Staff.Recover(ctx, "", staff.ResetFactor)),
		} {
			w.Equal("a session by the password, until the link is used", testkit.Get(w.signIn(link.Member.Email, another, "till")).Token, "")
			back := testkit.Get(w.use(link, password))
			w.Equal("they must enrol", w.visit(back).MustEnrol(), true)
			unused := testkit.Get(w.Staff.Recover(ctx, link.Member.Email, staff.ResetFactor))
			p := w.enrol(back)
			w.refused(fault.NotFound, second(w.use(unused, password)))
			w.refused(fault.Unauthorized, second(w.signInWith(link.Member.Email, lost.recovery[0])))
			testkit.Get(w.signInWith(link.Member.Email, p.code(0)))
		}

		first := w.enrol(atDoor)
		w.Must(w.Staff.RemoveFactor(ctx, w.visit(atDoor)))
		w.Equal("the same secret comes again", testkit.Get(w.Staff.NewAuthenticator(w.visit(atDoor), "Regal")).Secret == first.secret, false)
		w.Equal("another offer", session("door").OfferFactor, false)

		// A member's sessions are their own to end, and to confirm.
		theirs := testkit.Get(w.Staff.Sessions(ctx, w.visit(atDoor)))
		w.Equal("the sessions", len(theirs), 2)
		w.Must(w.Staff.EndSession(ctx, w.visit(session("local")), theirs[1].ID))
		other := session("door")
		w.Must(w.Staff.Confirm(ctx, w.visit(atDoor), password))
		w.Equal("confirmed here and elsewhere", [2]bool{w.visit(atDoor).Confirmed, w.visit(other).Confirmed}, [2]bool{true, false})
		w.Must(w.Staff.EndSession(ctx, w.visit(other), theirs[1].ID))
		w.refused(fault.Unauthorized, second(w.Staff.Visit(ctx, atDoor.Token)))
	})
}
