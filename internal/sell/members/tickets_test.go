package members_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/text/names"
)

func TestAStrangerNeverGetsAMembersTicket(t *testing.T) {
	c := club{setup.One(t)}
	ann, guest := booking.Member("ann@example.com"), access.Public("client").For(names.GuestRef("g"))
	c.join(ann, "Five films")
	typed := request("pass", "A1")
	typed.Email = new("ann@example.com")
	for _, caller := range []access.Caller{access.Program(), as("bob"), guest, access.Staff(1, access.AllCinemas())} {
		_, err := c.TryHold(caller, c.Evening, typed)
		c.Refused(err, fault.MembershipRequired, "Five films")
	}
	c.Refused(c.try(ann, c.Evening, "friend", "A1"), fault.MembershipRequired, "Friend")

	for _, buyer := range []string{"bob", ann} {
		b, err := c.TryHold(as(buyer), c.Evening, booking.Request{Count: 1})
		c.Must(err)
		c.Equal("the default type", b.Lines[0].Name, "adult")
	}
	bobs := c.hold("bob", c.Evening, "adult", "A1")
	_, err := c.Sales.Change(c.Context(), access.Program(), bobs.ID, new(request("pass", "A1")))
	c.Refused(err, fault.MembershipRequired)
	anns := c.hold(ann, c.Evening, "pass", "A2")
	_, err = c.Sales.Transfer(c.Context(), as(ann), access.OrderOf(anns.ID), "bob")
	c.Refused(err, fault.MembershipRequired)

	_, err = c.Sales.Place(c.Context(), guest, c.Cinema, &booking.OrderRequest{Memberships: []string{"Friend"}, Email: typed.Email})
	c.Refused(err, fault.SignInRequired)
	_, err = c.Sales.Place(c.Context(), access.Program(), c.Cinema, &booking.OrderRequest{Memberships: []string{"Friend"}})
	c.Refused(err, fault.Invalid, "must be somebody's")
	_, err = c.Sales.Place(c.Context(), as("bob"), c.Cinema, &booking.OrderRequest{Memberships: []string{"Friend"}})
	c.Must(err)
	c.Refused(c.try("bob", c.Evening, "friend", "B1"), fault.MembershipRequired) // not paid for
	c.Audit()
}

func TestWhereOnlyMembersCanBuyThereIsNoDefaultForOthers(t *testing.T) {
	c := club{testapp.Setup{Settings: `
ticket_types = [{ name = "pass", price = "0", requires = "Festival" }]
memberships = [{ name = "Festival", price = "900", days = 7 }]`}.One(t)}
	_, err := c.TryHold(as("ann"), c.Evening, booking.Request{Count: 2})
	c.Refused(err, fault.MembershipRequired)
	_, err = c.Sales.Join(c.Context(), as("ann"), c.Evening, booking.Wish{Count: 2})
	c.Refused(err, fault.MembershipRequired, "no waitlist")
	c.join("ann", "festival")
	b, err := c.TryHold(as("ann"), c.Evening, booking.Request{Count: 2})
	c.Must(err)
	c.Equal("the total", c.Confirm(b).Total, 0)
	c.Equal("the number of tickets", c.of("ann")[0].TicketsLeft, nil)
}

func TestAPassGetsItsUsesBack(t *testing.T) {
	setup.Each(t, func(a *testapp.App) {
		c := club{a}
		c.join("ann", "Five films")
		hold := c.hold("ann", c.Evening, "pass", "A1", "A2", "A3")
		c.Refused(c.try("ann", c.Matinee, "pass", "A1", "A2", "A3"), fault.MembershipRequired, "only 2 tickets left")
		c.Change(hold, request("pass", "A3", "A4", "A5", "A6"))
		c.left("ann", "1")
		c.Clock.Advance(time.Hour) // and nothing expires the hold
		c.left("ann", "5")

		paid := c.Confirm(c.hold("ann", c.Matinee, "pass", "A1", "A2", "A3", "A4", "A5"))
		c.Refused(c.try("ann", c.Evening, "pass", "B1"), fault.MembershipRequired, "no tickets left")
		c.Cancel(paid, "A5")
		c.Cancel(c.hold("ann", c.Evening, "pass", "B1"))
		c.left("ann", "1")
		c.Confirm(c.hold("ann", c.Evening, "pass", "B1"))

		_, err := c.Sales.CancelShow(c.Context(), access.Program(), c.Matinee)
		c.Must(err)
		c.Work()
		c.left("ann", "4")
	})
}

func TestAPassIsExactUnderARaceOnTwoServers(t *testing.T) {
	setup.Each(t, func(a *testapp.App) {
		servers := []club{{a}, {a.Another()}}
		servers[0].join("ann", "Five films")
		var sold atomic.Int64
		var racers sync.WaitGroup
		for i := range 32 {
			racers.Go(func() {
				c, show := servers[i%2], []catalog.ID{a.Evening, a.Matinee}[i/2%2]
				b, err := c.TryHold(as("ann"), show, request("pass", fmt.Sprintf("A%d", 1+i/4)))
				if err == nil {
					_, err = servers[1-i%2].TryConfirm(b)
				}
				switch code := fault.CodeOf(err); {
				case err == nil:
					sold.Add(1)
				case code != fault.MembershipRequired && code != fault.SeatsTaken:
					a.Error(err)
				}
			})
		}
		racers.Wait()
		a.Equal("the tickets sold", sold.Load(), 5)
		servers[1].left("ann", "0")
	})
}

func TestAnExchangeCarriesAPassesUses(t *testing.T) {
	setup.Each(t, func(a *testapp.App) {
		c := club{a}
		c.join("ann", "Five films")
		late := c.showAt("2031-05-01 19:00", "")
		exchange := func(b *booking.Booking, swap booking.Swap) (*booking.Booking, error) {
			return c.Sales.Exchange(c.Context(), as("ann"), b.ID, swap)
		}
		b := c.Confirm(c.hold("ann", c.Evening, "upgrade", "A1", "A2", "A3", "A4", "A5"))
		_, err := exchange(b, booking.Swap{Show: late, To: b.Seats})
		c.Refused(err, fault.MembershipRequired, "until 19 Apr 2031", "on 1 May 2031")

		moved, err := exchange(b, booking.Swap{Seats: []string{"A1", "A2"}, Show: c.Matinee, To: []string{"A1", "A2"}})
		c.Must(err)
		c.left("ann", "0")
		dearer, err := exchange(moved, booking.Swap{To: []string{"B1", "B2"}})
		c.Must(err)
		c.Equal("the exchange", dearer.Status, booking.Pending)
		c.left("ann", "0")
		o, err := c.Sales.Order(c.Context(), as("ann"), access.OrderOf(dearer.ID))
		c.Must(err)
		c.pay(o)
		c.left("ann", "0")

		c.join("ann", "Five films")
		_, err = exchange(b, booking.Swap{Show: late, To: []string{"A3", "A4", "A5"}})
		c.Must(err)
		c.left("ann", "3 2") // only the renewal is good for that day
		c.Cancel(dearer)
		c.left("ann", "5 2")
	})
}

func TestMembersHaveTheirPricesTheirFreeTicketAndTheirHeadStart(t *testing.T) {
	c := club{setup.One(t)}
	premiere := c.showAt("2031-02-01 19:00", "2031-01-23 10:00")
	o := c.join("ann", "Friend")
	c.Equal("the tax", o.Lines[0].Tax, 18000)
	c.join("bob", "Five films")

	c.Equal("the members' price", c.Confirm(c.hold("ann", c.Evening, "friend", "A1", "A2")).Total, 30000)
	c.left("ann", "1")
	c.Confirm(c.hold("ann", c.Evening, "treat", "B1"))
	c.Refused(c.try("ann", c.Evening, "treat", "B2"), fault.MembershipRequired, "no tickets left")
	c.Refused(c.try("ann", c.showAt("2032-01-20 19:00", ""), "friend", "A1"), fault.MembershipRequired, "until 19 Jan 2032")
	c.hold("ann", c.showAt("2032-01-20 00:30", ""), "friend", "A1") // the night of the last day

	c.Refused(c.try("ann", premiere, "adult", "A1"), fault.NotOnSale)
	c.Wait(23 * time.Hour)
	c.Confirm(c.hold("ann", premiere, "adult", "A1"))
	c.Refused(c.try("bob", premiere, "adult", "A2"), fault.NotOnSale)
	c.Refused(c.try("", premiere, "adult", "A2"), fault.NotOnSale)
	c.Audit()
}

func TestTheAuditFindsAPassThatIsCountedWrongly(t *testing.T) {
	setup.Each(t, func(a *testapp.App) {
		c := club{a}
		c.join("ann", "Five films")
		c.Confirm(c.hold("ann", c.Evening, "pass", "A1", "A2"))
		for _, planted := range []struct{ fault, repair, says string }{
			{"UPDATE allowances SET spent = 1", "UPDATE allowances SET spent = 2", "counts 1 as spent, but orders have spent 2"},
			{"UPDATE memberships SET tickets = 1", "UPDATE memberships SET tickets = 5", "has been used for 2 tickets, but is good for 1"},
			{"UPDATE memberships SET days = 91", "UPDATE memberships SET days = 90", "its membership has 91"},
			{
				`UPDATE bookings SET details = replace(details, '"claims"', '"lost"')`,
				`UPDATE bookings SET details = replace(details, '"lost"', '"claims"')`, "from passes, but is counted for",
			},
		} {
			c.Exec(planted.fault)
			testkit.Contains(c, strings.Join(testkit.Get(c.App.App.Audit(c.Context())), "\n"), planted.says)
			c.Exec(planted.repair)
		}
	})
}

// Each change follows a commit by which the first server has cached the pass.
func TestAServerThatRemembersAPassSeesEveryChange(t *testing.T) {
	setup.Each(t, func(a *testapp.App) {
		here, there, ctx := club{a}, club{a.Another()}, a.Context()
		bought := here.join("ann", "Five films")
		refused := func(phrase string, seats ...string) {
			a.Helper()
			a.Refused(here.try("ann", a.Matinee, "pass", seats...), fault.MembershipRequired, phrase)
		}
		remember := func() { here.Cancel(here.hold("ann", a.Matinee, "pass", "B1")) }

		remember()
		remember()
		elsewhere := there.hold("ann", a.Evening, "pass", "A1", "A2", "A3", "A4")
		refused("only 1 ticket", "A1", "A2")
		remember()
		there.Cancel(elsewhere)
		all := here.hold("ann", a.Matinee, "pass", "A1", "A2", "A3", "A4", "A5")
		refused("no tickets", "B1")
		here.Cancel(all)

		term := here.of("ann")[0].ID
		_, err := there.Members.SetEnded(ctx, access.Program(), term, true)
		a.Must(err)
		refused("need the membership", "A1")
		_, err = there.Members.SetEnded(ctx, access.Program(), term, false)
		a.Must(err)

		remember()
		_, err = there.grant(
			booking.MembershipGrant{Buyer: "ann", Name: "Five films"}, booking.MembershipGrant{Buyer: "annie", Name: "Five films"})
		a.Must(err)
		here.hold("ann", a.Evening, "pass", "A1", "A2", "A3", "A4", "A5", "A6")
		there.hold("annie", a.Evening, "pass", "A7", "A8")

		remember()
		records := customerstore.New(there.Store)
		both, err := records.Known(ctx, []string{"ann", "annie"})
		a.Must(err)
		a.Must(records.Merge(ctx, both[0].ID, both[1].ID))
		refused("only 7 tickets", "A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8")

		a.Clock.Advance(time.Hour)
		remember()
		_, err = here.Sales.CancelOrder(ctx, access.Program(), bought.ID, booking.OrderCancellation{})
		a.Must(err)
		here.hold("ann", a.Evening, "pass", "A1", "A2", "A3", "A4", "A5", "A6")
		refused("only 4 tickets", "A1", "A2", "A3", "A4", "A5")
	})
}
