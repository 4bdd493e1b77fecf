package payment_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/payment"
)

func TestFaultsAreNotFinalAndARetryMendsThem(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		for _, faults := range []fakepay.Faults{{DropRequest: 1}, {LoseReply: 1}, {RateLimit: 1}, {ServerError: 1}} {
			faults.SpareReads = true
			failOnce := func(call func() error) {
				t.Helper()
				a.fake.SetFaults(faults)
				wantPassing(t, call())
				a.fake.SetFaults(fakepay.Faults{})
				a.advance(time.Minute)
				a.must(call())
			}
			attempt := a.attempt()
			var page payment.Page
			failOnce(func() (err error) { page, err = a.Open(t.Context(), attempt); return err })
			a.must(a.fake.PayLate(page.URL))
			failOnce(func() error { return a.Close(t.Context(), page.ID) })
			order := a.order(page, 1000)
			failOnce(func() error { _, err := a.Refund(t.Context(), order); return err })
			if got, want := a.fake.Books(attempt.ID), (fakepay.Books{Received: price, Refunded: 1000, Pages: 1}); got != want {
				t.Errorf("with %+v the books are %+v, want %+v", faults, got, want)
			}
		}
	})
}

func TestAFirstCallThatGetsThroughLateStillOpensAPage(t *testing.T) {
	eachService(t, func(_ *testing.T, a *account) {
		attempt := a.attempt()
		a.advance(attempt.Deadline.Sub(attempt.StartedAt))
		a.expect(a.open(attempt), payment.PageOpen, 0)
	})
}

func TestAPageOutlivesItsHoldAndThenExpires(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		attempt := a.attempt()
		attempt.Deadline = attempt.StartedAt.Add(3 * time.Hour)
		page := a.open(attempt)
		a.advance(3*time.Hour - time.Second)
		a.expect(page, payment.PageOpen, 0)
		a.advance(time.Hour)
		a.expect(page, payment.PageClosed, 0)
		a.must(a.Close(t.Context(), page.ID))

		a.advance(48 * time.Hour)
		if again, err := a.Open(t.Context(), attempt); err == nil && again != page || a.fake.Books(attempt.ID).Pages != 1 {
			t.Errorf("two days later the attempt got a second page: %+v", again)
		}
	})
}

func TestMoneyOnItsWayKeepsAPageOpen(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		page := a.open(a.attempt())
		a.must(a.fake.Submit(page.URL))
		a.must(a.Close(t.Context(), page.ID))
		a.expect(page, payment.PageOpen, 0)
		a.must(a.fake.Pay(page.URL))
		a.expect(page, payment.PageClosed, 1)
	})
}

func TestAnAmountUnderTheMinimumIsRefused(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		attempt := a.attempt()
		attempt.Amount = 10
		if _, err := a.Open(t.Context(), attempt); !errors.Is(err, payment.ErrRefused) {
			t.Errorf("got %v, want a refusal", err)
		}
	})
}

func TestAChargeIsWhatWasTakenAndNotWhatWasAsked(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		page := a.open(a.attempt())
		a.must(a.fake.PayAmount(page.URL, 777))
		if c := a.charge(page); c.Amount != 777 {
			t.Errorf("the charge is %+v", c)
		}
	})
}

func TestARefundRepeatedAfterItsKeyIsForgottenSendsNothing(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		page := a.paidPage()
		order := a.order(page, 1000)
		first := a.refund(order)
		for range 120 { // they push it off the list's first page
			a.must(a.fake.DashboardRefund(page.URL, 100))
		}
		a.advance(30 * 24 * time.Hour)
		if again := a.refund(order); again != first {
			t.Errorf("got %+v, want %+v", again, first)
		}
		refunds := a.charge(page).Refunds
		if len(refunds) != 121 || refunds[0] != first || refunds[120].Order != "" || refunds[120].Amount != 100 {
			t.Errorf("the refunds are %+v", refunds)
		}
	})
}

func TestARefundGoesFromPendingToPaidToFailed(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		page := a.paidPage()
		order := a.order(page, price)
		expect := func(status payment.RefundStatus) {
			t.Helper()
			answer, listed := a.refund(order), a.charge(page).Refunds
			if answer.Status != status || len(listed) != 1 || listed[0] != answer {
				t.Fatalf("the answer is %+v and the refunds are %+v, want one that is %s", answer, listed, status)
			}
		}
		a.fake.SetFaults(fakepay.Faults{DelayRefund: 1})
		expect(payment.RefundPending)
		a.fake.SettleRefunds()
		expect(payment.RefundPaid)
		a.advance(20 * 24 * time.Hour)
		a.must(a.fake.FailRefund(page.URL))
		expect(payment.RefundFailed)
	})
}

func TestARejectedRefundIsFinal(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		refundAll := func(url string) error { return a.fake.DashboardRefund(url, price) }
		for _, obstacle := range []func(string) error{a.fake.RefuseRefunds, a.fake.Dispute, refundAll} {
			page := a.paidPage()
			a.must(obstacle(page.URL))
			if _, err := a.Refund(t.Context(), a.order(page, price)); !errors.Is(err, payment.ErrRefused) {
				t.Errorf("got %v, want a refusal", err)
			}
		}
	})
}

func TestAnIdempotencyClashIsNotFinal(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		first, second := a.order(a.paidPage(), price), a.order(a.paidPage(), price)
		a.refund(first)
		second.ID = first.ID
		_, err := a.Refund(t.Context(), second)
		wantPassing(t, err)
	})
}

func TestOpenAndLostDisputesCount(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		page, undisputed := a.paidPage(), a.paidPage()
		a.must(a.fake.DashboardRefund(page.URL, 10000))
		expect := func(page payment.Page, want int64) {
			t.Helper()
			if got := a.charge(page).Disputed; got != want {
				t.Errorf("%d is disputed, want %d", got, want)
			}
		}
		a.must(a.fake.Dispute(page.URL))
		expect(page, price-10000)
		a.must(a.fake.WinDispute(page.URL))
		expect(page, 0)
		a.must(a.fake.Dispute(page.URL))
		a.must(a.fake.LoseDispute(page.URL))
		for range 110 { // they push it off the first page of Razorpay's list
			a.advance(time.Minute)
			a.must(a.fake.Dispute(a.paidPage().URL))
		}
		expect(page, price-10000)
		expect(undisputed, 0)
	})
}

func TestABadKeyIsNotFinalAndIsNotEchoed(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		order := a.order(a.paidPage(), price)
		stranger := a.connect(credentials{keySuffix: "6789"})
		_, openErr := stranger.Open(t.Context(), a.attempt())
		_, refundErr := stranger.Refund(t.Context(), order)
		for _, err := range []error{openErr, refundErr} {
			wantPassing(t, err)
			if err != nil && strings.Contains(err.Error(), "*6789") {
				t.Errorf("%q has part of the key", err)
			}
		}
	})
}

func TestACancelledCallSaysSo(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := a.Open(ctx, a.attempt()); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the context's error", err)
		}
	})
}
