package payment_test

import (
	"errors"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/usher-cinema/usher/payment"
)

func TestAnAttemptHasOnePage(t *testing.T) {
	eachProvider(t, func(t *testing.T, a *account) {
		attempt := a.attempt()
		page := a.open(attempt)
		if page.ID == "" || page.URL == "" || page == a.open(a.attempt()) {
			t.Fatalf("the page %+v is not one of its own", page)
		}
		a.expect(page, payment.PageOpen, 0)
		a.advance(attempt.Deadline.Sub(attempt.StartedAt))
		if again := a.open(attempt); again != page {
			t.Errorf("a retry gave %+v, want %+v", again, page)
		}
		a.must(a.buyer.Pay(page.URL))
		if again := a.open(attempt); again != page {
			t.Errorf("a retry after paying gave %+v, want %+v", again, page)
		}
	})
}

func TestNothingToPayIsRefused(t *testing.T) {
	eachProvider(t, func(t *testing.T, a *account) {
		attempt := a.attempt()
		attempt.Amount = 0
		if _, err := a.Open(t.Context(), attempt); !errors.Is(err, payment.ErrRefused) {
			t.Errorf("got %v, want a refusal", err)
		}
	})
}

func TestADeclinedBuyerCanTryAgain(t *testing.T) {
	eachProvider(t, func(t *testing.T, a *account) {
		page := a.open(a.attempt())
		a.must(a.buyer.Decline(page.URL))
		a.expect(page, payment.PageOpen, 0)
		a.must(a.buyer.Pay(page.URL))
		c := a.charge(page)
		if c.ID == "" || c.Amount != price || c.Currency != "INR" || len(c.Refunds) != 0 || c.Disputed != 0 {
			t.Errorf("the charge is %+v", c)
		}
	})
}

func TestAClosedPageTakesNoMoney(t *testing.T) {
	eachProvider(t, func(t *testing.T, a *account) {
		page := a.open(a.attempt())
		a.must(a.buyer.Decline(page.URL))
		a.must(a.Close(t.Context(), page.ID))
		a.must(a.Close(t.Context(), page.ID))
		if a.buyer.Pay(page.URL) == nil {
			t.Error("a closed page was paid")
		}
		a.expect(page, payment.PageClosed, 0)
	})
}

func TestClosingAPaidPageChangesNothing(t *testing.T) {
	eachProvider(t, func(t *testing.T, a *account) {
		page := a.paidPage()
		a.must(a.Close(t.Context(), page.ID))
		a.expect(page, payment.PageClosed, 1)
	})
}

func TestAFinalFailureStaysOne(t *testing.T) {
	eachProvider(t, func(t *testing.T, a *account) {
		page := a.open(a.attempt())
		err := a.buyer.Fail(page.URL)
		if errors.Is(err, errors.ErrUnsupported) {
			return // no failure is final at Razorpay
		}
		a.must(err)
		a.expect(page, payment.PageFailed, 0)
		a.must(a.Close(t.Context(), page.ID))
		a.expect(page, payment.PageFailed, 0)
	})
}

func TestLateMoneyIsSeenAndRefunded(t *testing.T) {
	eachProvider(t, func(t *testing.T, a *account) {
		page := a.open(a.attempt())
		a.must(a.buyer.PayLate(page.URL))
		a.expect(page, payment.PageOpen, 0)
		a.must(a.Close(t.Context(), page.ID))
		if refund := a.refund(a.order(page, price)); refund.Status != payment.RefundPaid || refund.Amount != price {
			t.Errorf("the refund is %+v", refund)
		}
		if c := a.charge(page); c.Amount != price {
			t.Errorf("after its refund the charge is %+v", c)
		}
	})
}

func TestARefundOrderHasOneEffect(t *testing.T) {
	eachProvider(t, func(t *testing.T, a *account) {
		page := a.paidPage()
		first, second := a.order(page, 20000), a.order(page, 20000)
		answers := make([]payment.Refund, 8)
		var callers sync.WaitGroup
		for i := range answers {
			callers.Go(func() {
				var err error
				answers[i], err = a.Refund(t.Context(), first)
				if err != nil {
					t.Error(err)
				}
			})
		}
		callers.Wait()
		want := append(slices.Compact(answers), a.refund(second))
		if len(want) != 2 || want[0].Order != first.ID || want[1].Order != second.ID || want[0].Amount != 20000 {
			t.Fatalf("the answers are %+v", want)
		}
		if got := a.charge(page).Refunds; !slices.Equal(got, want) {
			t.Errorf("the refunds are %+v, want %+v", got, want)
		}
	})
}

func TestRefundsNeverExceedTheCharge(t *testing.T) {
	eachProvider(t, func(t *testing.T, a *account) {
		page := a.paidPage()
		a.refund(a.order(page, price-1000))
		for _, amount := range []int64{1001, 0, -1000} {
			if _, err := a.Refund(t.Context(), a.order(page, amount)); !errors.Is(err, payment.ErrRefused) {
				t.Errorf("refunding %d: got %v, want a refusal", amount, err)
			}
		}
		if refunds := a.charge(page).Refunds; len(refunds) != 1 {
			t.Errorf("the refunds are %+v", refunds)
		}
	})
}

// An id that the service does not know may mean a key for the wrong account, which an operator can mend.
func TestUnknownIDsAreErrorsButNotFinal(t *testing.T) {
	eachProvider(t, func(t *testing.T, a *account) {
		_, checkErr := a.Check(t.Context(), "unknown")
		_, refundErr := a.Refund(t.Context(), payment.RefundOrder{ID: "r1", Charge: "unknown", Amount: price, Currency: "INR"})
		for _, err := range []error{checkErr, refundErr, a.Close(t.Context(), "unknown")} {
			wantPassing(t, err)
		}
	})
}

func TestAnUnsignedWebhookIsRefused(t *testing.T) {
	eachProvider(t, func(t *testing.T, a *account) {
		if notice, err := a.Notice(http.Header{}, []byte("{}")); err == nil {
			t.Errorf("got %+v, want an error", notice)
		}
	})
}

func wantPassing(t *testing.T, err error) {
	t.Helper()
	if err == nil || errors.Is(err, payment.ErrRefused) {
		t.Errorf("got %v, want an error that is not final", err)
	}
}
