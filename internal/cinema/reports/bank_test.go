package reports_test

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"

	"github.com/usher-cinema/usher/payment"
)

// bank is a provider whose pages are paid as soon as they are opened, and whose refunds as soon as they are ordered.
type bank struct {
	sync.Mutex
	charges map[string]*payment.Charge
}

func (b *bank) Open(_ context.Context, a payment.Attempt) (payment.Page, error) {
	b.Lock()
	defer b.Unlock()
	b.charges[a.ID] = &payment.Charge{ID: a.ID, Amount: a.Amount, Currency: a.Currency}
	return payment.Page{ID: a.ID, URL: "https://bank.example.com/" + a.ID}, nil
}

func (*bank) Close(context.Context, string) error { return nil }

func (b *bank) Check(_ context.Context, page string) (payment.State, error) {
	b.Lock()
	defer b.Unlock()
	return payment.State{Status: payment.PageClosed, Charges: []payment.Charge{*b.charges[page]}}, nil
}

func (b *bank) Refund(_ context.Context, order payment.RefundOrder) (payment.Refund, error) {
	b.Lock()
	defer b.Unlock()
	refund, charge := payment.Refund{ID: order.ID, Order: order.ID, Amount: order.Amount, Status: payment.RefundPaid}, b.charges[order.Charge]
	charge.Refunds = append(charge.Refunds, refund)
	return refund, nil
}

func (*bank) Notice(_ http.Header, page []byte) (payment.Notice, error) {
	return payment.Notice{ID: rand.Text(), Attempt: string(page), Page: string(page)}, nil
}
