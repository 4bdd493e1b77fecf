package giftcards_test

import (
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

func TestStaffIssueImportLookUpAndFreezeAndTheLogHasNoCode(t *testing.T) {
	const code = "K7QM-2XWD-9RTA"
	o := testsite.Setup{}.One(t)
	start := o.Browser(o.Hire(staff.Manager)).Get(o.URL + "/office").Follow("Gift cards")
	start.Press("Issue", "amount", "lots").Says("is not an amount")
	issued := start.Follow("Gift cards").Press("Issue", "amount", "1,000").Says("Issued the gift card", "₹1,000.00")
	if pdf := issued.Press("Download", "name", "Mum").Source; !strings.HasPrefix(pdf, "%PDF") {
		t.Errorf("the printed card is %.200s", pdf)
	}

	upload := func(text string) *testbrowser.Page {
		return start.Follow("Import balances").Upload("Preview", "files", "old.csv", []byte("Code;Balance;Name\n"+text))
	}
	upload(code+";250;\n17;x;\n").Says("old.csv:3", "!Add these")
	good := code + ";250;Asha\n17;50;\n"
	upload(good).Says("2 gift cards, worth ₹300.00", "1 card will pay only at the counter", `"Name" was not read`).
		Upload("Add these", "", "", nil).Says("Imported 2 gift cards", "The latest cards")
	upload(good).Says("nothing to add")
	testkit.Get(o.Payments.Start(t.Context(), access.Program(), access.OrderOf(o.Hold("A1").ID), booking.Checkout{GiftCard: code}))

	counter := o.Browser(o.Hire(staff.Cashier)).Get(start.URL.String()).Says("!Issue a card", "!latest")
	counter.Press("Look up", "code", "nonsense").Says("no gift card with this code")
	frozen := counter.Follow("Gift cards").Press("Look up", "code", strings.ToLower(code)).Says("₹50.00", "₹200.00", "!Download").
		Press("Freeze").Says("is frozen", "!Unfreeze")

	owed := start.Follow("What is owed").Says("₹1,100.00")
	if csv := owed.Follow("CSV").Source; !strings.Contains(csv, "Regal,INR,3,0.00,1300.00,200.00,0.00,1100.00,50.00") {
		t.Errorf("the report is %s", csv)
	}
	o.Browser(o.Hire(staff.Owner)).Get(frozen.URL.String()).Press("Unfreeze").Says("!is frozen").
		Follow("Activity").Says("Froze the gift card …9RTA", "Printed the gift card", "!2XWD", "!2xwd", "!nonsense")
}
