package razorpay_test

import (
	"testing"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/payment"
)

func TestAFeeThatTheBuyerBearsIsNoPartOfTheCharge(t *testing.T) {
	p, fake, page := openLink(t)
	testkit.Must(t, fake.PayWithFee(page.URL, 1180))
	charge := expect(t, p, page.ID, payment.PageClosed, 1)[0]
	if charge.Amount != 50000 {
		t.Fatalf("the charge is %d, want the link's 50000", charge.Amount)
	}
	for _, step := range []struct {
		order           string
		amount, inTotal int64
	}{{"first", 20000, 20000}, {"last", 30000, 51180}} {
		_, err := p.Refund(t.Context(), payment.RefundOrder{ID: step.order, Charge: charge.ID, Amount: step.amount, Charged: charge.Amount})
		testkit.Must(t, err)
		refunds := expect(t, p, page.ID, payment.PageClosed, 1)[0].Refunds
		if told, paid := refunds[len(refunds)-1].Amount, fake.Totals().Refunded; told != step.amount || paid != step.inTotal {
			t.Errorf("%+v: the refund is told as %d, and the buyer has got back %d", step, told, paid)
		}
	}
}
