package faults

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/usher-cinema/usher/payment"
)

// provider takes payments in memory. Unlike those of package fakepay, its books can be put back.
type provider struct {
	mu sync.Mutex
	books
}

// books are by page, whose id is also that of its attempt and of its charge.
type books map[string]page

type page struct {
	amount       int64
	paid, closed bool
	refunds      []payment.Refund
}

func (p *provider) copyBooks() books {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.books)
}

func (p *provider) edit(id string, change func(*page)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edited := p.books[id]
	change(&edited)
	p.books[id] = edited
}

func (p *provider) Open(_ context.Context, a payment.Attempt) (payment.Page, error) {
	p.edit(a.ID, func(page *page) { page.amount = a.Amount })
	return payment.Page{ID: a.ID, URL: "https://pay.example.com/" + a.ID}, nil
}

func (p *provider) Close(_ context.Context, id string) error {
	p.edit(id, func(page *page) { page.closed = true })
	return nil
}

func (p *provider) Check(_ context.Context, id string) (payment.State, error) {
	switch page := p.copyBooks()[id]; {
	case page.paid:
		return payment.State{Status: payment.PageClosed, Charges: []payment.Charge{{ID: id, Amount: page.amount, Currency: "INR", Refunds: page.refunds}}}, nil
	case page.closed:
		return payment.State{Status: payment.PageClosed}, nil
	}
	return payment.State{Status: payment.PageOpen}, nil
}

func (p *provider) Refund(_ context.Context, order payment.RefundOrder) (payment.Refund, error) {
	refund := payment.Refund{ID: "back-" + order.ID, Order: order.ID, Amount: order.Amount, Status: payment.RefundPaid}
	p.edit(order.Charge, func(page *page) {
		if !slices.Contains(page.refunds, refund) {
			page.refunds = append(slices.Clip(page.refunds), refund)
		}
	})
	return refund, nil
}

func (p *provider) Notice(_ http.Header, body []byte) (payment.Notice, error) {
	return payment.Notice{ID: "notice", Type: "paid", Page: string(body)}, nil
}
