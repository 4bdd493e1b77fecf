package integrations_test

import (
	"bytes"
	"log/slog"
	"net/url"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

func TestARestoredCopyUsesTheStoredServicesOnlyAtTheirOwnAddressOrWhenAnOwnerSaysSo(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, db string) {
		ctx, stripe, clock := t.Context(), newStripe(1), new(testapp.Clock)
		config := app.Config{Network: integrations.Network{BaseURLs: map[string]string{"stripe": serve(t, stripe)}}}
		original := testapp.Open(t, testdb.EmptySQLite(t), clock, config)
		evening, _ := original.Regal("")
		show, err := showstore.New(original.Store).Show(ctx, evening)
		testkit.Must(t, err)
		testkit.Must(t, original.Integrations.SetAccount(ctx, "stripe", integrations.Account{Key: fakepay.StripeKey},
			integrations.Trial{Cinema: show.Cinema, ReturnURL: original.PublicURL, At: clock.Now()}))
		mail, _ := url.Parse(testmail.Start(t).URL)
		password, _ := mail.User.Password()
		testkit.Must(t, original.Integrations.SetMail(ctx, integrations.Mail{
			Host: mail.Hostname(), Port: mail.Port(), User: mail.User.Username(), Password: password, From: "tickets@example.com",
		}, "owner@example.com"))
		sold := hold(t, original, evening, "A1")
		started, err := original.Payments.Start(ctx, access.Program(), access.OrderOf(sold.ID), booking.Checkout{})
		testkit.Must(t, err)
		testkit.Must(t, stripe.Pay(started.URL))
		original.Work()
		_, err = original.Sales.Cancel(ctx, access.Program(), sold.ID, booking.Cancellation{})
		testkit.Must(t, err)
		var file, log bytes.Buffer
		testkit.Must(t, original.Backups.Write(ctx, &file))
		restore := func(into string) string {
			_, err := backup.Restore(ctx, into, bytes.NewReader(file.Bytes()), clock.Now(), nil)
			testkit.Must(t, err)
			return into
		}

		if recovered := testapp.Open(t, restore(testdb.EmptySQLite(t)), clock, config); !recovered.Outbox.Has(integrations.Email) {
			t.Error("a recovery at the same address sends no mail")
		}

		restore(db)
		staging := config
		staging.PublicURL, staging.Engine.Logger = "https://staging.example.com", slog.New(slog.NewTextHandler(&log, nil))
		testapp.Open(t, db, clock, staging)
		again, o := testapp.Open(t, db, clock, staging), testsite.Open(t, db, config)
		for _, rehearsal := range []*testapp.App{again, o.App} {
			if rehearsal.Work(); stripe.Totals().Refunded != 0 || rehearsal.Outbox.Has(integrations.Email) {
				t.Fatalf("a rehearsal at %s has refunded, or sends mail", rehearsal.PublicURL)
			}
		}
		if !strings.Contains(log.String(), "may be a copy") {
			t.Errorf("the log has %q", log.String())
		}
		o.Browser(o.Hire(staff.Cashier)).Get(o.URL + "/office/account").Says("may be a copy")
		o.Browser(o.Hire(staff.Owner)).Get(o.URL+"/office/going-live").
			Press("Try and save Stripe").Says("no outside service is contacted").Press("This is the real one").Says("in use again", "!may be a copy")
		if o.Work(); stripe.Totals().Refunded != sold.Total || !o.Outbox.Has(integrations.Email) {
			t.Errorf("once confirmed, the books are %+v, or no mail is sent", stripe.Totals())
		}
	})
}
