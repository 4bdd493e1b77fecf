package counter_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const noMoney = "No payment was recorded"

func TestATypoCostsOnlyItself(t *testing.T) {
	c := open(t, testdb.SQLite(t))
	c.Import("[[coupon]]\ncode = \"TEN\"\npercent = 10", "")
	order := c.order(c.Evening, "A1", "A2").Press("Cash", "type:A2", "child", "add:popcorn", "2", "coupon", "TNE").
		Says("A2 · Child", "2 × Popcorn", "Total ₹600.00", noMoney)
	order = order.Press("Card", "add:popcorn", "1", "coupon", "TEN", "phone", "12").Says("phone number", "Total ₹420.00", noMoney)
	order = order.Press("Cash", "type:A1", "child", "add:popcorn", "two", "phone", "").Says("not a whole number", "Total ₹330.00", noMoney)
	order.Press("Cash").Says("Sold A1, A2 for ₹330.00")
}

func TestTheOrderFollowsToOtherSeats(t *testing.T) {
	atTill(t, func(c till) {
		c.Import("[[coupon]]\ncode = \"TEN\"\npercent = 10\nuses = 1", "")
		seats := c.order(c.Evening, "A1", "A2").Press("Back to the seats", "type:A2", "child", "add:popcorn", "2", "coupon", "TEN", "name", "Patron")
		moved := seats.Press("Continue", "seat", "A1", "seat", "A5").Says("A1 · Adult", "A5 · Child", "2 × Popcorn", "Discount TEN", "Total ₹570.00")
		moved.Press("Back to the seats").Press("Best seats for 2").Says("· Child", "2 × Popcorn", "Discount TEN").Press("Cash").Says("Patron:")
		c.order(c.Evening, "C3").Says("Total ₹200.00")
	})
}

func TestCashIsReadAsItIsPrintedAndARecountKeepsTheFloat(t *testing.T) {
	c := open(t, testdb.SQLite(t))
	order := c.order(c.Evening, "A1")
	for given, want := range map[string]string{
		"2,000": "Change: 1800.00", "₹1,234.50": "Change: 1034.50", "150,5": "Short by 49.50", "": "",
		"2.000": `"2.000" has too many decimals: INR has 2; if it means thousands, write 2000.`,
	} {
		if got := order.Get(order.URL.String() + "/change?" + url.Values{"given": {given}, "total": {"20000"}}.Encode()).Source; got != want {
			t.Errorf("%s gives %.80q", given, got)
		}
	}
	order.Press("Cash")
	blank := c.cashier.Get(c.cinema + "/cash-up")
	counted := blank.Press("Record the count", "float", "1,034.50", "counted", "₹1,234.00").Says("₹0.50 short")
	counted.Press("Record the count", "counted", "1,234.50").Says("Balances", "a float of ₹1,034.50")
	blank.Press("Record the count", "counted", "1,235.50").Says("₹1.00 over")
	counted.Press("Record the count", "float", "0", "counted", "200").Says("Balances", "a float of ₹0.00")
}

func TestEveryRefusalOfMoneySaysThatNoneWasRecorded(t *testing.T) {
	c := open(t, testdb.SQLite(t))
	sold := c.order(c.Matinee, "A1").Press("Cash")
	exchange := sold.Get(sold.URL.String() + "/exchange?quote=1&seat=B2&show=" + c.Evening.String())
	lapsing := c.order(c.Evening, "B2")
	exchange.Press("Card").Says("Already taken", noMoney)
	c.Clock.Advance(time.Hour)
	lapsing.Press("Cash").Says("The hold ended", noMoney)

	order := c.order(c.Evening, "B3")
	order.Plain = c.Browser(c.Hire(staff.Door))
	order.Press("Cash").Says("needs the role Cashier", noMoney)
	c.Clock.Advance(17 * time.Hour)
	order.Press("Cash").Says("signed out", noMoney)
}

func TestAShowThatHasEndedIsSoldOnlyWithAWarning(t *testing.T) {
	const warning = "This show has ended"
	c := open(t, testdb.SQLite(t))
	c.Clock.Advance(4 * time.Hour)
	c.cashier.Get(c.URL + "/office/shows/" + c.Matinee.String() + "/sell").Says(warning).Press("Best seats for 1").Says(warning)
	sold := c.order(c.Evening, "A1").Says("!" + warning).Press("Cash")
	sold.Get(sold.URL.String() + "/exchange?quote=1&seat=B2&show=" + c.Matinee.String()).Says(warning)
}

func TestEveryReceiptShowsWhatWentBack(t *testing.T) {
	c := open(t, testdb.SQLite(t))
	sold := c.order(c.Evening, "A1", "A2").Press("Cash").Says("!Refund due", "!after refunds")
	id, err := booking.ParseID(sold.URL.Path[len("/office/bookings/"):])
	if err != nil {
		t.Fatal(err)
	}
	const due, paid = "Refund due −₹100.00 Paid after refunds ₹300.00", "Refunded −₹100.00 Paid after refunds ₹300.00"
	page := c.Browser(c.Hire(staff.Manager)).Get(sold.URL.String()+"/refund?chosen=1&ticket=A2&percent=50").
		Press("Cancel 1 ticket", "reason", "Ill").Says(due)
	page.Follow("Print tickets").Says(due, "!Refunded")
	page.Get(c.Tickets.Link(id)).Says(due)
	page.Press("Paid back in cash").Says(paid).Get(c.Tickets.Link(id)).Says(paid)
}
