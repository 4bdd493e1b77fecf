// Package pretend is the demo's payment provider. It moves no money and keeps its payments in memory.
//
// It is internal so that only the demo can offer it.
package pretend

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/usher-cinema/usher/payment"
)

// Provider is a [payment.Provider], and the [http.Handler] of its own payment pages.
type Provider struct {
	baseURL string

	mu        sync.Mutex
	pages     map[string]*page
	byAttempt map[string]*page
}

var _ payment.Provider = (*Provider)(nil)

type page struct {
	id       string
	attempt  payment.Attempt
	status   payment.PageStatus
	declined bool
	late     bool // the money comes when the page is closed
	paid     bool
	refunds  []payment.Refund
}

const chargePrefix = "charge-"

var errUnknown = errors.New("pretend: there is no such payment")

// New returns a provider whose pages are under baseURL, where the caller must mount it.
func New(baseURL string) *Provider {
	return &Provider{
		baseURL:   strings.TrimSuffix(baseURL, "/") + "/",
		pages:     map[string]*page{},
		byAttempt: map[string]*page{},
	}
}

// Open implements [payment.Provider].
func (p *Provider) Open(_ context.Context, attempt payment.Attempt) (payment.Page, error) {
	if attempt.Amount <= 0 {
		return payment.Page{}, fmt.Errorf("pretend: %w: there is nothing to pay", payment.ErrRefused)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	opened := p.byAttempt[attempt.ID]
	if opened == nil {
		opened = &page{id: strings.ToLower(rand.Text()), attempt: attempt, status: payment.PageOpen}
		p.pages[opened.id], p.byAttempt[attempt.ID] = opened, opened
	}
	return payment.Page{ID: opened.id, URL: p.baseURL + opened.id}, nil
}

// Close implements [payment.Provider].
func (p *Provider) Close(_ context.Context, id string) error {
	return p.with(id, func(pg *page) error {
		if pg.status == payment.PageOpen {
			pg.status, pg.paid = payment.PageClosed, pg.late
		}
		return nil
	})
}

// Check implements [payment.Provider].
func (p *Provider) Check(_ context.Context, id string) (state payment.State, err error) {
	err = p.with(id, func(pg *page) error {
		state.Status = pg.status
		if pg.paid {
			state.Charges = []payment.Charge{{
				ID:       chargePrefix + pg.id,
				Amount:   pg.attempt.Amount,
				Currency: pg.attempt.Currency,
				Refunds:  slices.Clone(pg.refunds),
			}}
		}
		return nil
	})
	return state, err
}

// Refund implements [payment.Provider]. A refund is paid at once.
func (p *Provider) Refund(_ context.Context, order payment.RefundOrder) (refund payment.Refund, err error) {
	err = p.with(strings.TrimPrefix(order.Charge, chargePrefix), func(pg *page) error {
		left := pg.attempt.Amount
		for _, earlier := range pg.refunds {
			if earlier.Order == order.ID {
				refund = earlier
				return nil
			}
			left -= earlier.Amount
		}
		if !pg.paid || order.Amount <= 0 || order.Amount > left {
			return fmt.Errorf("pretend: %w: it cannot refund %d minor units", payment.ErrRefused, order.Amount)
		}
		refund = payment.Refund{ID: "refund-" + order.ID, Order: order.ID, Amount: order.Amount, Status: payment.RefundPaid}
		pg.refunds = append(pg.refunds, refund)
		return nil
	})
	return refund, err
}

// Notice refuses everything, as this provider sends no webhooks.
func (p *Provider) Notice(http.Header, []byte) (payment.Notice, error) {
	return payment.Notice{}, errors.New("pretend: this provider sends no webhooks")
}

// with runs use on a page, under the lock.
func (p *Provider) with(id string, use func(*page) error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	pg := p.pages[id]
	if pg == nil {
		return errUnknown
	}
	return use(pg)
}
