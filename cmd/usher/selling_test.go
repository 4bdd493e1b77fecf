package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const liveKey = "--stripe-key=" + fakepay.StripeKey

// recordPosts starts a server that accepts any request, and passes on its body.
func recordPosts(t *testing.T) (address string, bodies chan string) {
	bodies = make(chan string, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		w.WriteHeader(http.StatusCreated)
	}))
	t.Cleanup(receiver.Close)
	return receiver.URL, bodies
}

func fakeTwilio(t *testing.T) (flags []string, texts chan string) {
	address, texts := recordPosts(t)
	flags = []string{"--twilio-base-url", address, "--twilio-account-sid=AC1", "--twilio-auth-token=secret", "--twilio-from=+15005550006"}
	return flags, texts
}

func TestATestSaleIsMarkedInTextsWebhooksAndTheOffice(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	flags, texts := fakeTwilio(t)
	webhook, events := recordPosts(t)
	c := openCinema(t, "usher.db")
	c.serve(append(flags, "--stripe-key", fakepay.StripeTestKey, "--webhook-url", webhook, "--webhook-types=booking.confirmed",
		"--webhook-secret=whsec_"+strings.Repeat("abcd", 8), "--webhook-allow-private")...)
	owner := c.owner()
	seats := c.seatPage(owner)
	page := seats.Press("Continue", "seat", "A1").Press("₹200.00", "email", "buyer@example.com", "phone", "+919876543210")
	c.pay(owner, c.test, page.URL.String())

	testkit.Eventually(t, "a text and a webhook were sent", func() bool { return len(texts) > 0 && len(events) > 0 })
	if text := <-texts; !strings.Contains(text, url.QueryEscape("TEST, not a real ticket")) {
		t.Errorf("the text is %s", text)
	}
	if event := <-events; !strings.Contains(event, `"test":true`) {
		t.Errorf("the webhook is %s", event)
	}

	show := owner.Get(site+"/office"+seats.URL.Path).Says("Test sale", "!Paid")
	sale := show.Follow("A1").Says("This is a test sale", "!Exchange")
	sale.Follow("Print tickets").Says("TEST: NOT A REAL TICKET")
	code := regexp.MustCompile(`>([0-9A-Z]{8})<`).FindStringSubmatch(c.mail("[TEST] Your ticket").Source)[1]
	show.Follow("Door").Press("Check", "code", code).Says("Test ticket", "!Come in")
}

func TestACinemaGoesFromTestKeysToItsFirstRefundAndWaitlistSale(t *testing.T) {
	testkit.Slow(t)
	testdb.EachEmpty(t, func(t *testing.T, db string) {
		c := openCinema(t, db)
		c.serve()
		owner := c.owner()
		live := owner.Get(site+"/office/going-live").Press("Try and save Stripe", "secret", fakepay.StripeTestKey).
			Press("Confirm", "confirm_password", ownersPassword).Says("are test keys", "!You can sell")
		c.seatPage(c.visitor()).Says("does not take bookings online yet")
		c.pay(owner, c.test, c.startPaying(owner))
		trial := c.mail("[TEST] Your tickets").Says("This is a test sale", "TEST: NOT A REAL TICKET")
		live.Follow("Reports").Follow("Takings").Says("Takings", "!400")

		live.Press("Try and save Stripe", "secret", fakepay.StripeKey).Says("Stripe works")
		c.mail("[TEST] Your tickets are cancelled") // only then are its seats on sale again
		live.Get(site + "/office/going-live").Says("You can sell online")
		trial.Get(trial.URL.String()).Says("no longer valid")
		live.Press("Try and save Stripe", "secret", "sk_live_mistyped").Says("could not be made", "!You can sell")

		buyer := c.visitor()
		c.pay(buyer, c.live, c.startPaying(buyer))
		tickets := c.mail("Your tickets").Says("You’re booked", "!test")
		waiting := c.seatPage(c.visitor()).Follow("Join the waitlist").Press("Join", "email", "patron@example.com", "party", "1").Says("You are number 1")
		tickets.Follow("Cancel A2 only").Press("Cancel 1 ticket")
		c.wantRefunded(200_00)

		offer := waiting.Follow("Check again").Follow("Go to the checkout")
		c.must(c.live.Pay(offer.Press("Pay ₹200.00").URL.String()))
		offer.Get(strings.TrimSuffix(offer.URL.String(), "/checkout"))
		c.mail("Your ticket:").Says("You’re booked", "A2")
		live.Follow("Reports").Follow("Takings").Says("400.00")
		owner.Get(site + "/office/connections/deliveries").Says("None.")
		c.run("audit")
	})
}

func TestLiveKeysAtTheNextStartEndTheTestSales(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	c := openCinema(t, "usher.db")
	c.serve("--stripe-key", fakepay.StripeTestKey)
	owner := c.owner()
	c.pay(owner, c.test, c.startPaying(owner))
	c.mail("[TEST] Your tickets")
	c.must(c.server.Stop())
	c.serve(liveKey)
	c.mail("[TEST] Your tickets are cancelled")
	c.startPaying(c.visitor())
}

func TestAPaymentThatIsFoundAfterItsHoldHasEndedBuysTheSeats(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	c := openCinema(t, "usher.db")
	c.serve(liveKey)
	page := c.startPaying(c.visitor())
	c.must(c.server.Stop())
	c.must(c.live.Pay(page))
	c.sql("UPDATE bookings SET expires_at = expires_at - 3600000000", "UPDATE show_heads SET next_deadline = 1") // an hour passes
	c.serve(liveKey)
	c.mail("Your tickets").Says("You’re booked", "A1", "A2")
	if books := c.live.Totals(); books.Refunded != 0 {
		t.Errorf("the provider's books are %+v", books)
	}
	c.run("audit")
}

func TestACopyWithTheServersFlagsTouchesNoServiceUntilItIsResumed(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	flags, texts := fakeTwilio(t)
	flags = append(flags, liveKey)
	c := openCinema(t, "usher.db")
	c.serve(flags...)
	buyer := c.visitor()
	checkout := c.seatPage(buyer).Press("Continue", "seat", "A1", "seat", "A2")
	c.pay(buyer, c.live, checkout.Press("₹400.00", "email", "buyer@example.com", "phone", "+919876543210").URL.String())
	tickets := c.mail("Your tickets")
	testkit.Eventually(t, "a text was sent", func() bool { return len(texts) > 0 })
	c.must(c.server.Stop())
	content, err := os.ReadFile(filepath.Join(c.folder, "usher.db"))
	c.must(err)
	c.must(os.WriteFile(filepath.Join(c.folder, "copy.db"), content, 0o600))

	sent := len(texts) + len(c.inbox.Messages)
	c.serve(append(flags, "--db=copy.db", "--public-url=https://staging.example.com")...)
	c.server.Await("may be a copy")
	tickets.Follow("Cancel this booking").Press("Cancel 2 tickets").Says("no longer valid")
	if books := c.live.Totals(); books.Refunded != 0 || len(texts)+len(c.inbox.Messages) != sent {
		t.Errorf("the copy has written to the buyer, or the provider's books are %+v", books)
	}
	c.run("resume", "--db=copy.db")
	c.wantRefunded(400_00)
}
