package payments_test

import (
	"cmp"
	"context"
	"net/http/httptest"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/payment"

	razorpaysdk "github.com/usher-cinema/usher/payment/razorpay"

	stripesdk "github.com/usher-cinema/usher/payment/stripe"
)

const (
	stripeNorth = "stripe-north"
	unpaced     = 100_000
)

// accounts are fakes on loopback, by the name of their account.
type accounts map[string]account

type account struct {
	*fakepay.Fake
	url string
}

func openAccounts(t *testing.T, config fakepay.Config) accounts {
	all := accounts{}
	for name, open := range map[string]func(fakepay.Config) *fakepay.Fake{
		stripe: fakepay.NewStripe, stripeNorth: fakepay.NewStripe, razorpay: fakepay.NewRazorpay,
	} {
		fake := open(fakepay.Config{Seed: config.Seed + uint64(len(name)), Now: config.Now})
		server := httptest.NewServer(fake)
		t.Cleanup(server.Close)
		all[name] = account{fake, server.URL}
	}
	return all
}

func (all accounts) providers(t testing.TB) map[string]payment.Provider {
	providers := map[string]payment.Provider{}
	for name, a := range all {
		var err error
		if name == razorpay {
			providers[name], err = razorpaysdk.New(razorpaysdk.Config{
				KeyID: fakepay.RazorpayKeyID, KeySecret: fakepay.RazorpayKeySecret,
				WebhookSecret: fakepay.WebhookSecret, BaseURL: a.url, RequestsPerSecond: unpaced,
			})
		} else {
			providers[name], err = stripesdk.New(stripesdk.Config{
				Key: fakepay.StripeKey, WebhookSecret: fakepay.WebhookSecret, BaseURL: a.url, RequestsPerSecond: unpaced,
			})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return providers
}

// compare checks our books against the fakes', attempt by attempt and in total.
func (all accounts) compare(t *testing.T, a *testapp.App) {
	t.Helper()
	orders := ordersWithPayments(t, a)
	// A provider knows the page of a rebooked hold by the attempt that opened it.
	openedAs := map[string]booking.EntryID{}
	for _, b := range orders {
		for _, p := range b.Payments {
			if private.Of(&p).Rebooked {
				openedAs[private.Of(&p).Page] = p.ID
			}
		}
	}
	for name, fake := range all {
		var total fakepay.Books
		for _, b := range orders {
			for attempt, ours := range booksOf(b, name) {
				theirs := fake.Books(cmp.Or(openedAs[private.Of(b.Payment(attempt)).Page], attempt).String())
				if private.Of(b.Payment(attempt)).Page == "" {
					// The reply with this page was lost. Nobody has its address, and it lapses by itself.
					ours.Pages, ours.OpenPages = min(theirs.Pages, 1), theirs.OpenPages
				}
				if ours != theirs {
					t.Errorf("attempt %s at %s: we have %+v, and they %+v\n%+v", attempt, name, ours, theirs, b)
				}
				total = add(total, ours)
			}
		}
		if total != fake.Totals() {
			t.Errorf("in all at %s: we have %+v, and they %+v", name, total, fake.Totals())
		}
	}
}

// booksOf is what a provider's books should say about each of an order's attempts, once it is all over.
func booksOf(b *booking.Order, account string) map[booking.EntryID]fakepay.Books {
	all := map[booking.EntryID]fakepay.Books{}
	for _, p := range b.Payments {
		if p.Provider != account || private.Of(&p).Rebooked {
			continue
		}
		attempt := p.ID
		if private.Of(&p).Page != "" {
			attempt = rules.Attempt(b.Payments, &p)
		}
		books := all[attempt]
		books.Pages, books.Disputed = 1, books.Disputed+p.Disputed
		if p.Status == booking.PaymentSuccess {
			books.Received += p.Amount
		}
		for _, r := range b.Refunds {
			switch {
			case r.Payment != p.ID, r.ByHand, r.Reason == booking.Exchanged:
			case r.Status == booking.RefundPaid:
				books.Refunded += r.Amount
			case r.Status == booking.RefundDue:
				books.RefundPending += r.Amount
			}
		}
		all[attempt] = books
	}
	return all
}

func add(a, b fakepay.Books) fakepay.Books {
	return fakepay.Books{
		Received: a.Received + b.Received, Refunded: a.Refunded + b.Refunded, RefundPending: a.RefundPending + b.RefundPending,
		Disputed: a.Disputed + b.Disputed, Pages: a.Pages + b.Pages, OpenPages: a.OpenPages + b.OpenPages,
	}
}

func ordersWithPayments(t *testing.T, a *testapp.App) (orders []*booking.Order) {
	t.Helper()
	ids, err := sqldb.List(t.Context(), a.Store.DB(), func(row sqldb.Row, id *booking.ID) error { return row.Scan(&id.Show, &id.Number) },
		"SELECT DISTINCT stream_id, order_number FROM payments WHERE provider LIKE 'stripe%' OR provider LIKE 'razorpay%'")
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range ids {
		o, err := a.Sales.Order(t.Context(), staff, access.Order(id))
		if err != nil {
			t.Fatal(err)
		}
		orders = append(orders, o.Order)
	}
	return orders
}

func allBookings(t *testing.T, a *testapp.App) (all []*booking.Booking) {
	t.Helper()
	for cursor := ""; ; {
		page, err := a.Sales.Bookings(t.Context(), staff, 0, cursor)
		if err != nil {
			t.Fatal(err)
		}
		all, cursor = append(all, page.Items...), page.Next
		if cursor == "" {
			return all
		}
	}
}

// meddler is a provider whose calls a test can get between. A hook that is nil lets its call through.
type meddler struct {
	payment.Provider
	opening   func(payment.Attempt) error
	checked   func(context.Context, *payment.State)
	refunding func()
}

func (m meddler) around(provider payment.Provider) payment.Provider {
	m.Provider = provider
	return m
}

func (m meddler) Open(ctx context.Context, attempt payment.Attempt) (payment.Page, error) {
	if m.opening != nil {
		if err := m.opening(attempt); err != nil {
			return payment.Page{}, err
		}
	}
	return m.Provider.Open(ctx, attempt)
}

func (m meddler) Check(ctx context.Context, page string) (payment.State, error) {
	state, err := m.Provider.Check(ctx, page)
	if m.checked != nil {
		m.checked(ctx, &state)
	}
	return state, err
}

func (m meddler) Refund(ctx context.Context, order payment.RefundOrder) (payment.Refund, error) {
	if m.refunding != nil {
		m.refunding()
	}
	return m.Provider.Refund(ctx, order)
}
