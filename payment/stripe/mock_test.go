package stripe

import (
	"bufio"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"

	sdk "github.com/stripe/stripe-go/v85"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/payment"
)

// startMock returns the URL of a stripe-mock that runs until the test ends.
func startMock(t *testing.T) string {
	t.Helper()
	program := testdb.Need(t, "USHER_TEST_STRIPE_MOCK", "stripe-mock")
	// Without an address of its own, its HTTPS port would be open on every interface.
	mock := exec.CommandContext(t.Context(), program, "-http-addr", "127.0.0.1:0", "-https-addr", "127.0.0.1:0")
	output, err := mock.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, mock.Start())
	t.Cleanup(func() { _ = mock.Wait() }) // the end of the test's context has killed it
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "Listening for HTTP at address: "); found {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return "http://" + address
		}
	}
	t.Fatal("stripe-mock ended before it listened")
	return ""
}

func TestStripeMockAcceptsEveryRequest(t *testing.T) {
	p, err := New(Config{Key: "sk_test_123", BaseURL: startMock(t)})
	testkit.Must(t, err)
	ctx := t.Context()

	page, err := p.Open(ctx, attempt(2400, "EUR"))
	testkit.Must(t, err)
	if !strings.HasPrefix(page.ID, "cs_") {
		t.Errorf("the page is %+v", page)
	}
	_, err = p.Check(ctx, page.ID)
	testkit.Must(t, err)
	testkit.Must(t, p.Close(ctx, page.ID))

	refund, err := p.Refund(ctx, payment.RefundOrder{ID: "r1", Charge: "ch_1", Amount: 1200, Currency: "EUR"})
	testkit.Must(t, err)
	if refund.ID == "" || refund.Amount != 1200 {
		t.Errorf("the refund is %+v", refund)
	}

	// The mock's fixed session never leads to these two.
	_, _, err = p.disputed(ctx, &sdk.Charge{ID: "ch_1", Currency: "eur"})
	testkit.Must(t, err)
	_, err = p.api.V1CheckoutSessions.Retrieve(ctx, page.ID, nil)
	testkit.Must(t, err)

	for _, err := range p.Charges(ctx, time.Unix(1, 0), time.Unix(2, 0)) {
		testkit.Must(t, err)
	}
	_, err = p.Trace(ctx, "ch_1")
	testkit.Must(t, err)
	if p.description(ctx, page.ID) == "" {
		t.Error("a session's line items cannot be read")
	}

	// All of the above would mean nothing if the mock accepted anything.
	params := &sdk.CheckoutSessionRetrieveParams{}
	params.AddExtra("no_such_parameter", "1")
	if _, err := p.api.V1CheckoutSessions.Retrieve(ctx, page.ID, params); err == nil {
		t.Error("stripe-mock accepted a parameter that does not exist")
	}
}
