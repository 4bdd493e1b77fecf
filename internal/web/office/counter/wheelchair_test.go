package counter_test

import (
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestStaffSeeWhichSeatIsTheWheelchairSpace(t *testing.T) {
	t.Parallel()
	c := open(t, testdb.SQLite(t))
	const marked = "C1 (wheelchair space)"
	sold := c.order(c.Matinee, "C1", "C2").Says(marked, "!C2 (").Press("Cash", "name", "Ann").Says(marked, "!C2 (")
	sold.Follow("Print tickets").Says("C1 Wheelchair space", "C2 Companion seat")
	c.order(c.Evening, "A1").Press("Cash", "name", "Anna")
	c.cashier.Get(c.cinema+"/bookings").Press("Find", "q", "ann").Says(marked + ", C2")
	c.Browser(c.Hire(staff.Manager)).Get(c.URL + "/office/shows/" + c.Matinee.String()).Says(marked + ", C2")

	c.Clock.Advance(30 * time.Minute)
	page, err := c.Sales.Bookings(t.Context(), c.member.Caller(), c.Matinee, "")
	if err != nil {
		t.Fatal(err)
	}
	door := c.cashier.Get(c.cinema + "/door")
	tickets := c.Tickets.Tickets(page.Items[0])
	door.Press("Check", "code", tickets[0].Code).Says("Wheelchair space").
		Press("Check", "code", tickets[1].Code).Says("C2", "!Wheelchair space")
}

func TestARenamedSnackStaysInAnOrderAtTheCounter(t *testing.T) {
	t.Parallel()
	c := open(t, testdb.SQLite(t))
	order := c.order(c.Evening, "A3").Press("Update the total", "add:popcorn", "2")
	c.Regal(strings.ReplaceAll(terms, "popcorn", "nachos"))
	order.Press("Update the total").Press("Update the total", "add:nachos", "1").Says("2 × Popcorn", "1 × Nachos", "₹650.00")
}
