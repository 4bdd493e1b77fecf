package backups_test

import (
	"bytes"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/payment/razorpay"
	"github.com/usher-cinema/usher/payment/stripe"
)

func TestAfterARestoreStaffRefundOrRebookWhatWasLostAndTheOwnerReviewsWhoCameBack(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		ctx, clock := t.Context(), new(testapp.Clock)
		fakes := map[string]*fakepay.Fake{
			"stripe": fakepay.NewStripe(fakepay.Config{Now: clock.Now}), "razorpay": fakepay.NewRazorpay(fakepay.Config{Now: clock.Now}),
		}
		serve := func(account string) string {
			server := httptest.NewServer(fakes[account])
			t.Cleanup(server.Close)
			return server.URL
		}
		config := app.Config{Providers: map[string]payment.Provider{
			"stripe": testkit.Get(stripe.New(stripe.Config{Key: fakepay.StripeKey, BaseURL: serve("stripe"), RequestsPerSecond: 1e6})),
			"razorpay": testkit.Get(razorpay.New(razorpay.Config{
				KeyID: fakepay.RazorpayKeyID, KeySecret: fakepay.RazorpayKeySecret, BaseURL: serve("razorpay"), RequestsPerSecond: 1e6,
			})),
		}}
		lost := testapp.Open(t, testdb.SQLite(t), clock, config)
		lost.Regal(`fee = { amount = "10" }`)
		testkit.Get(lost.Keys.Create(ctx, "kiosk", keys.Scope{}))
		start := func(account string, seats ...string) string {
			hold := testkit.Get(lost.TryHold(access.System(), lost.Evening, booking.Request{Seats: seats, Email: new("buyer@example.com")}))
			return testkit.Get(lost.Payments.Start(ctx, access.System(), access.OrderOf(hold.ID), booking.Checkout{Provider: account})).URL
		}
		pay := func(account string, seats ...string) string {
			page := start(account, seats...)
			lost.Must(fakes[account].Pay(page))
			lost.Wait(time.Minute)
			return page
		}
		pay("stripe", "C5")
		open := start("stripe", "C6")
		var file bytes.Buffer
		lost.Must(lost.Backups.Write(ctx, &file))
		lost.Must(fakes["stripe"].Pay(open))
		pay("stripe", "A1", "A2")
		pay("razorpay", "B1", "B2")
		pay("stripe", "A3")
		pay("razorpay", "A4")
		lost.Must(fakes["stripe"].DashboardRefund(pay("stripe", "A5"), 210_00))
		lost.Must(fakes["razorpay"].Decline(start("razorpay", "A6")))
		other := testkit.Get(config.Providers["razorpay"].Open(ctx, payment.Attempt{
			ID: "other-program", Amount: 999_00, Currency: "INR", ReturnURL: "https://example.com", StartedAt: clock.Now(),
		}))
		lost.Must(fakes["razorpay"].Pay(other.URL))

		testkit.Get(backup.Restore(ctx, location, bytes.NewReader(file.Bytes()), clock.Now(), nil))
		o := testsite.Open(t, location, config)
		o.Clock.Set(clock.Now())
		owner, manager := o.Browser(o.Hire(staff.Owner)), o.Browser(o.Hire(staff.Manager))
		const restorePage = "/office/restore"
		o.Must(o.SearchAfterRestore(ctx))
		manager.Get(o.URL+restorePage).Says("asked once this data is confirmed", "!A1 A2", "!kiosk")
		o.Must(o.Integrations.Resume(ctx))
		fakes["stripe"].SetFaults(fakepay.Faults{ServerError: 1})
		if o.SearchAfterRestore(ctx) == nil {
			t.Fatal("a search worked while Stripe was down")
		}
		manager.Get(o.URL+restorePage).Says("may be incomplete", "B1 B2", "!A1 A2")
		fakes["stripe"].SetFaults(fakepay.Faults{})
		o.Clock.Advance(5 * time.Minute)
		o.Must(o.SearchAfterRestore(ctx))
		list := manager.Get(o.URL+"/office/account").Says("!Review the keys").Follow("Buyers may have paid").
			Says("A1 A2", "B1 B2", "A3", "A4", "!A5", "!A6", "!C5", "!C6", "!999", "!incomplete")
		list.Follow("Dealt with").Says("A5", "Refunded", "!999")

		// A rebooked payment is the order's own, so cancelling that refunds it.
		first := list.Follow("11:31").Says("buyer@example.com", "Monsoon Café")
		first.Press("Rebook", "seats", "A1").Says("The order costs").Press("Rebook").Says("The order costs")
		first.Press("Rebook").Says("A1")
		first.Press("Rebook", "seats", "A2, A3").Says("now pays for order")
		first.Press("Rebook", "seats", "A7 A8").Says("dealt with already")
		first.Press("Refund ₹").Says("dealt with already")
		list.Follow("11:32").Press("Rebook").Says("now pays for order")
		o.Work()
		o.Equal("the seats", o.Seats(lost.Evening, booking.Booked), "A2 A3 B1 B2 C5 C6")
		testkit.Get(o.Sales.CancelShow(ctx, access.Program(), lost.Evening))
		o.Work()
		o.Equal("Razorpay's refunds", fakes["razorpay"].Totals().Refunded, int64(710_00))

		third := list.Follow("11:33")
		third.Press("Set it aside").Says("is set aside").Follow("Dealt with").Follow("11:33").Press("Put it back").Says("back on the list")
		otherTab := owner.Get(third.URL.String())
		third.Press("Refund ₹").Says("is refunded")
		otherTab.Press("Refund ₹").Says("dealt with already")
		list.Follow("11:34").Press("Refund ₹").Says("is refunded")
		o.Equal("what Stripe keeps", fakes["stripe"].Totals().Received-fakes["stripe"].Totals().Refunded, int64(0))
		o.Equal("what Razorpay keeps", fakes["razorpay"].Totals().Received-fakes["razorpay"].Totals().Refunded, int64(999_00))

		list.Press("Ask the providers again").Says("are being asked")
		o.Must(o.SearchAfterRestore(ctx))
		owner.Get(o.URL+path).Says("!Buyers may have paid").Follow("Review the keys and staff").Says("kiosk", "The manager").
			Press("I have reviewed them").Says("!kiosk")
		owner.Get(o.URL + path).Says("!Review the keys")
		o.Audit()
	})
}

func TestAStoreIsRefusedWithTheCauseAndNothingIsSaved(t *testing.T) {
	t.Parallel()
	o := testsite.Open(t, testdb.SQLite(t), app.Config{})
	own := httptest.NewServer(nil)
	defer own.Close()
	page := o.Browser(o.Hire(staff.Owner)).Get(o.URL + path)
	local := "https://" + own.Listener.Addr().String()
	for _, c := range [][3]string{
		{own.URL, "backups", "--backup-allow-private"}, {local, "backups", "--backup-allow-private"},
		{local + "/backups", "backups", "without the bucket’s name"}, {local, "a b", "A bucket’s name"},
	} {
		page.Press("Try and save the store", "endpoint", c[0], "bucket", c[1], "access_key", "key", "secret_key", "hush").
			Says(c[2], "!hush", "!recovery kit")
	}
}
