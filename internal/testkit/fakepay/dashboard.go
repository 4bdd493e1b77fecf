package fakepay

import (
	"fmt"
	"slices"
)

// DashboardRefund refunds some of a page's first charge, as somebody at the service would.
func (f *Fake) DashboardRefund(url string, amount int64) error {
	return f.atCharge(url, func(t *try) error {
		amount := f.toService(t.page, amount)
		if why := t.refusal(amount); why != "" {
			return fmt.Errorf("fakepay: the refund is refused: %s", why)
		}
		f.addRefund(&refund{try: t, amount: amount})
		return nil
	})
}

// RefuseRefunds makes the service reject every further refund of a page's money.
func (f *Fake) RefuseRefunds(url string) error {
	return f.at(url, func(p *page) error {
		p.refusesRefunds = true
		return nil
	})
}

// FailRefund makes a page's latest refund that is paid or pending fail. The money is the cinema's again.
func (f *Fake) FailRefund(url string) error {
	return f.at(url, func(p *page) error {
		for _, t := range slices.Backward(p.tries) {
			for _, r := range slices.Backward(t.refunds) {
				if r.status != failed {
					f.setRefund(r, failed)
					return nil
				}
			}
		}
		return ErrNotFound
	})
}

// SettleRefunds pays all refunds that are pending.
func (f *Fake) SettleRefunds() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, r := range f.pending {
		if r.status == pending {
			f.setRefund(r, paid)
		}
	}
	f.pending = nil
}

// Dispute has the bank take back what is left of a page's first charge. Until it is won, refunds are refused.
func (f *Fake) Dispute(url string) error {
	return f.atCharge(url, func(t *try) error {
		left := t.amount - t.refunded() - t.disputed()
		if left <= 0 {
			return ErrNotFound
		}
		d := &dispute{id: f.newID(f.service.idPrefix("dispute")), try: t, amount: left, created: f.now()}
		t.disputes, f.disputes = append(t.disputes, d), append(f.disputes, d)
		f.setDispute(d, open)
		return nil
	})
}

// WinDispute ends a page's open dispute, and the cinema gets the money back.
func (f *Fake) WinDispute(url string) error { return f.endDispute(url, won) }

// LoseDispute ends a page's open dispute, and the buyer keeps the money.
func (f *Fake) LoseDispute(url string) error { return f.endDispute(url, lost) }

func (f *Fake) endDispute(url string, outcome status) error {
	return f.at(url, func(p *page) error {
		for _, t := range p.tries {
			for _, d := range t.disputes {
				if d.status == open {
					f.setDispute(d, outcome)
					return nil
				}
			}
		}
		return ErrNotFound
	})
}

func (f *Fake) atCharge(url string, action func(*try) error) error {
	return f.at(url, func(p *page) error {
		if t := p.firstPaid(); t != nil {
			return action(t)
		}
		return ErrNotFound
	})
}
