package sales_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var orderSteps = flag.Int("steps", 200, "how many steps the simulation of orders takes on each database")

// orderSimulation is two servers that sell baskets over two shows, and the model of the orders.
type orderSimulation struct {
	*rand.Rand
	// server is the one that takes the present step.
	server
	orders modelOrders
	codes  []string
	steps  []string
	seen   map[string]bool
}

func TestOrdersAgreeWithTheModelOnTwoServers(t *testing.T) {
	onBoth(t, `add_ons = [{ name = "Popcorn", price = "100", tax = 5 }]`, func(t *testing.T, s server) {
		sim := &orderSimulation{Rand: rand.New(rand.NewPCG(1, 0)), seen: map[string]bool{}}
		servers := []server{s, s.another()}
		for range *orderSteps {
			sim.server = servers[sim.IntN(2)]
			sim.Clock.Advance(time.Millisecond)
			sim.step()
			sim.server = servers[sim.IntN(2)]
			sim.compareCardsAndSeats()
		}
		sim.letAllLapse()
		sim.compareLedger()
		for _, what := range []string{
			"a card pays all", "a card pays part", "a card is refused", "a card is refilled", "a part payment lapses",
			"an exchange waits", "an exchange is paid for", "an exchange refunds", "a basket is released",
		} {
			if !sim.seen[what] {
				t.Errorf("it never happened that %s", what)
			}
		}
	})
}

func (sim *orderSimulation) step() {
	open := slices.DeleteFunc(slices.Clone(sim.orders), func(o *modelOrder) bool { return !o.unpaid() && len(o.having(booking.Confirmed)) == 0 })
	if sim.IntN(30) == 0 {
		sim.letAllLapse()
		return
	}
	if len(open) < 2 || len(open) < 6 && sim.IntN(4) == 0 {
		sim.compare(sim.place())
		return
	}
	o := open[sim.IntN(len(open))]
	switch roll := sim.IntN(10); {
	case o.unpaid() && roll < 4 && sim.codes != nil:
		sim.payByCard(o)
	case o.unpaid() && roll < 8:
		sim.payCash(o)
	case o.status == booking.Pending, o.unpaid() && roll == 8:
		sim.release(o)
	case !o.unpaid() && roll < 6:
		sim.exchange(o)
	default:
		sim.cancel(o)
	}
	sim.compare(o)
}

// do makes a request under a key, and now and then again.
func (sim *orderSimulation) do(what string, want fault.Code, request func(access.Caller) error) {
	sim.steps = append(sim.steps, what)
	caller := keyed(first, fmt.Sprint(len(sim.steps)))
	for range 1 + sim.IntN(4)/3 {
		if err := request(caller); fault.CodeOf(err) != want || want == "" && err != nil {
			sim.agree("the refusal", err, want)
		}
	}
}

// freeSeat is in row A or the dearer B. At most a few orders are open, so there is always one.
func (sim *orderSimulation) freeSeat() *modelSeat {
	for {
		s := &modelSeat{show: []catalog.ID{sim.Evening, sim.Matinee}[sim.IntN(2)], seat: modelSeats[sim.IntN(16)], status: booking.Pending}
		if sim.orders.holder(s.show, s.seat) == nil {
			return s
		}
	}
}

func (sim *orderSimulation) place() *modelOrder {
	o, r := &modelOrder{status: booking.Pending}, &booking.OrderRequest{}
	sim.orders = append(sim.orders, o)
	for range sim.IntN(3) {
		s := sim.freeSeat()
		s.id = sim.selling(s.show).hold(first, s.seat).is(booking.Pending).ID
		o.seats, r.Bookings = append(o.seats, s), append(r.Bookings, s.id)
	}
	if sim.IntN(2) == 0 {
		o.popcorn, r.AddOns = popcornPrice, map[string]int64{"popcorn": 1}
	}
	if o.seats == nil || sim.IntN(4) == 0 {
		o.card, r.GiftCards = cardPrice, []int64{cardPrice}
	}
	sim.do(fmt.Sprint("place ", r.Bookings, r.AddOns, r.GiftCards), "", func(c access.Caller) error {
		placed, err := sim.Sales.Place(sim.Context(), c, sim.Cinema, r)
		if err == nil {
			o.id = placed.ID
		}
		return err
	})
	return o
}

func (sim *orderSimulation) payCash(o *modelOrder) {
	cash := sales.Tendered{Method: booking.Cash, Amount: o.balance(), Balance: o.balance()}
	if sim.IntN(3) == 0 {
		cash.Amount = min(cash.Amount, 70_00)
	}
	sim.note("an exchange is paid for", o.status == booking.Confirmed && cash.Amount == cash.Balance)
	o.pay("", cash.Amount)
	sim.do(fmt.Sprint("pay ", cash, " for ", o.id), "", func(c access.Caller) error {
		_, err := sim.Sales.Take(sim.Context(), c, access.Order(o.id), cash)
		return err
	})
}

func (sim *orderSimulation) payByCard(o *modelOrder) {
	code := sim.recentCodes()[sim.IntN(len(sim.recentCodes()))]
	refusal := sim.orders.payByCard(o, code)
	sim.note("a card is refused", refusal != "")
	sim.note("a card pays part", refusal == "" && o.unpaid())
	sim.note("a card pays all", !o.unpaid())
	sim.do(fmt.Sprint("spend ", code, " on ", o.id), refusal, func(c access.Caller) error {
		_, err := sim.Payments.Start(sim.Context(), c, access.Order(o.id), booking.Checkout{GiftCard: code})
		return err
	})
}

func (sim *orderSimulation) recentCodes() []string { return sim.codes[max(0, len(sim.codes)-3):] }

func (sim *orderSimulation) release(o *modelOrder) {
	sim.note("a basket is released", len(o.having(booking.Pending)) > 1)
	o.lapse(booking.Cancelled)
	sim.do(fmt.Sprint("release ", o.id), "", func(c access.Caller) error {
		_, err := sim.Sales.CancelOrder(sim.Context(), c, o.id, booking.OrderCancellation{HoldOnly: true})
		return err
	})
}

func (sim *orderSimulation) ticketOf(o *modelOrder) *modelSeat {
	tickets := o.having(booking.Confirmed)
	return tickets[sim.IntN(len(tickets))]
}

func (sim *orderSimulation) cancel(o *modelOrder) {
	s := sim.ticketOf(o)
	_, before := o.paid()
	o.cancel(s)
	_, after := o.paid()
	sim.note("a card is refilled", after < before)
	sim.do(fmt.Sprint("cancel ", s.id, " of ", o.id), "", func(c access.Caller) error {
		_, err := sim.Sales.Cancel(sim.Context(), c, s.id, booking.Cancellation{})
		return err
	})
}

func (sim *orderSimulation) exchange(o *modelOrder) {
	s := sim.freeSeat()
	s.replaces = sim.ticketOf(o)
	o.exchange(s)
	sim.note("an exchange waits", o.unpaid())
	sim.note("an exchange refunds", s.price() < s.replaces.price())
	sim.do(fmt.Sprint("exchange ", s.replaces.id, " of ", o.id, " for ", s.seat), "", func(c access.Caller) error {
		b, err := sim.Sales.Exchange(sim.Context(), c, s.replaces.id, booking.Swap{Show: s.show, To: []string{s.seat}})
		if err == nil {
			s.id = b.ID
		}
		return err
	})
}

// letAllLapse runs no worker, so the cards and seats must be free without one.
func (sim *orderSimulation) letAllLapse() {
	sim.steps = append(sim.steps, "wait")
	sim.Clock.Advance(15 * time.Minute)
	for _, o := range sim.orders {
		sim.note("a part payment lapses", slices.ContainsFunc(o.tenders, func(t *modelTender) bool { return t.part }))
		o.lapse(booking.Expired)
	}
}

func (sim *orderSimulation) note(what string, happened bool) {
	sim.seen[what] = sim.seen[what] || happened
}

func (sim *orderSimulation) compare(o *modelOrder) {
	got, err := sim.Sales.Order(sim.Context(), first, access.Order(o.id))
	sim.Must(err)
	if o.code == "" && got.Status == booking.Confirmed && o.card > 0 {
		o.code = got.GiftCards[0].Code
		sim.codes = append(sim.codes, o.code)
	}
	var tickets []booking.ID
	for _, b := range got.Bookings {
		if b.Status == booking.Confirmed {
			tickets = append(tickets, b.ID)
		}
	}
	var paid, byCard int64
	for _, p := range got.Payments {
		paid += got.Refundable(&p)
		if p.Provider == booking.Gift {
			byCard += got.Refundable(&p)
		}
	}
	sim.agree("the order "+o.id.String(), describeOrder(got.Status, tickets, got.BalanceDue, paid, byCard), o.String())
}

func (sim *orderSimulation) compareCards(codes []string) {
	for _, code := range codes {
		card, err := sim.GiftCards.Check(sim.Context(), staff, code)
		sim.Must(err)
		sim.agree("the card "+code, card.Balance, sim.orders.left(code))
	}
}

func (sim *orderSimulation) compareCardsAndSeats() {
	sim.compareCards(sim.recentCodes())
	show := []catalog.ID{sim.Evening, sim.Matinee}[sim.IntN(2)]
	var taken []string
	for _, seat := range modelSeats {
		if s := sim.orders.holder(show, seat); s != nil {
			taken = append(taken, seat+map[booking.Status]string{booking.Pending: ":held", booking.Confirmed: ":booked"}[s.status])
		}
	}
	sim.agree("the seats of "+show.String(), sim.selling(show).seatMap(), strings.Join(taken, " "))
}

// compareLedger first lets the workers run. Cash that is owed back is still in the ledger, since nobody has paid it out.
func (sim *orderSimulation) compareLedger() {
	sim.Wait(0)
	sim.compareCards(sim.codes)
	var paid, byCard int64
	for _, o := range sim.orders {
		sim.compare(o)
		all, card := o.paid()
		paid, byCard = paid+all, byCard+card
	}
	sum := func(rows string) (amount int64) {
		_, err := sqldb.Get(sim.Context(), sim.Store.DB(), []any{&amount}, "SELECT CAST(coalesce(sum(amount), 0) AS BIGINT) FROM "+rows)
		sim.Must(err)
		return amount
	}
	sim.agree("what cards have paid", sum("ledger WHERE method = 'gift-card'"), byCard)
	sim.agree("the cash", sum("ledger WHERE method = 'cash'")-sum("refunds WHERE status = 'due'"), paid-byCard)
}

func (sim *orderSimulation) agree(what string, got, want any) {
	sim.Helper()
	if got != want {
		sim.Fatalf("after\n%s\n%s is %v, and the model says %v", strings.Join(sim.steps[max(0, len(sim.steps)-20):], "\n"), what, got, want)
	}
}
