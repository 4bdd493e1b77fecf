package pretend

import (
	"errors"
	"path"

	"github.com/usher-cinema/usher/payment"
)

var errFinished = errors.New("pretend: the page takes no more payments")

// Pay pays a page in full. Like the buyer's other actions, it takes the page's id or its URL.
func (p *Provider) Pay(ref string) error {
	return p.act(ref, func(pg *page) { pg.status, pg.paid = payment.PageClosed, true })
}

// Decline declines a card, and the page stays open.
func (p *Provider) Decline(ref string) error {
	return p.act(ref, func(pg *page) { pg.declined = true })
}

// Fail makes the payment fail for good.
func (p *Provider) Fail(ref string) error {
	return p.act(ref, func(pg *page) { pg.status = payment.PageFailed })
}

// PayLate starts a payment whose money arrives only when the page is closed.
func (p *Provider) PayLate(ref string) error {
	return p.act(ref, func(pg *page) { pg.late = true })
}

func (p *Provider) act(ref string, action func(*page)) error {
	return p.with(path.Base(ref), func(pg *page) error {
		if !pg.payable() {
			return errFinished
		}
		action(pg)
		return nil
	})
}

func (pg *page) payable() bool { return pg.status == payment.PageOpen && !pg.late }
