package payment_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/payment"
)

// persist repeats a call as Usher does, until it has an answer.
func persist[T any](call func() (T, error)) (result T, err error) {
	for range 500 {
		result, err = call()
		if err == nil || errors.Is(err, payment.ErrRefused) {
			break
		}
	}
	return result, err
}

func TestChecksAgreeWithTheServicesBooksDespiteFaults(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		const buyers, purchasesEach = 4, 40
		received := a.listen(a)
		a.fake.SetFaults(fakepay.Faults{
			DropRequest: 0.08, LoseReply: 0.08, RateLimit: 0.08, ServerError: 0.08, DelayRefund: 0.3,
			LoseWebhook: 0.2, DuplicateWebhook: 0.2, ReorderWebhook: 0.2, ForgeWebhook: 0.2,
		})
		var all sync.WaitGroup
		for range buyers {
			all.Go(func() {
				for i := range purchasesEach {
					attempt := a.attempt()
					attempt.Amount += int64(i)
					got, err := purchase(a, attempt, i)
					if want := a.fake.Books(attempt.ID); err != nil || got != want {
						t.Errorf("purchase %d: got %+v and %v, want %+v", i, got, err, want)
					}
				}
			})
		}
		all.Wait()
		received()
		totals, stats := a.fake.Totals(), a.fake.Flush()
		if totals.Refunded == 0 || totals.RefundPending == 0 || totals.Disputed == 0 || len(a.fake.AllBooks()) != buyers*purchasesEach {
			t.Errorf("the totals are %+v", totals)
		}
		if stats.Delivered == 0 || stats.Waiting != 0 || stats.ForgeriesAccepted != 0 {
			t.Errorf("the webhooks are %+v", stats)
		}
	})
}

// purchase plays one of several stories, and returns the books as the provider reports them.
func purchase(a *account, attempt payment.Attempt, story int) (books fakepay.Books, err error) {
	ctx := a.t.Context()
	page, err := persist(func() (payment.Page, error) { return a.Open(ctx, attempt) })
	if err != nil {
		return books, err
	}
	check := func() (payment.State, error) { return a.Check(ctx, page.ID) }
	stories := [][]func(string) error{
		{a.fake.Decline}, {a.fake.Decline, a.fake.Pay}, {a.fake.PayLate}, {a.fake.Pay, a.fake.Dispute}, {a.fake.PayTwice}, {a.fake.Fail},
	}
	for _, act := range stories[story%len(stories)] {
		if err := act(page.URL); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return books, err
		}
	}
	if _, err := persist(func() (any, error) { return nil, a.Close(ctx, page.ID) }); err != nil {
		return books, err
	}
	state, err := persist(check)
	if err != nil {
		return books, err
	}
	for _, charge := range state.Charges {
		order := payment.RefundOrder{ID: newID(60), Charge: charge.ID, Amount: charge.Amount / 3, Currency: charge.Currency}
		if _, err := persist(func() (payment.Refund, error) { return a.Refund(ctx, order) }); (err != nil) != (charge.Disputed > 0) {
			return books, errors.Join(errors.New("only a disputed charge should refuse its refund"), err)
		}
		books.Received += charge.Amount
		books.Disputed += charge.Disputed
	}
	state, err = persist(check)
	for _, charge := range state.Charges {
		if len(charge.Refunds) > 1 {
			return books, errors.New("one order made several refunds")
		}
		for _, refund := range charge.Refunds {
			if refund.Status == payment.RefundPaid {
				books.Refunded += refund.Amount
			} else {
				books.RefundPending += refund.Amount
			}
		}
	}
	books.Pages = 1
	return books, err
}
