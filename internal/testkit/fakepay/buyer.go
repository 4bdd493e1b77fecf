package fakepay

import "errors"

// Pay pays an open page in full. If a payment was submitted, it is that one that succeeds.
func (f *Fake) Pay(url string) error {
	return f.at(url, func(p *page) error {
		if t := p.last(pending); t != nil {
			f.setTry(t, paid)
			return nil
		}
		return f.try(p, p.amount, paid)
	})
}

// PayAmount pays an open page with an amount other than the one that it asks for.
func (f *Fake) PayAmount(url string, amount int64) error {
	return f.at(url, func(p *page) error { return f.try(p, f.toService(p, amount), paid) })
}

// PayWithFee pays an open page, and the service's fee on top. Only Razorpay has that.
func (f *Fake) PayWithFee(url string, fee int64) error {
	return f.at(url, func(p *page) error {
		if !f.service.approvesLate() {
			return errors.ErrUnsupported
		}
		if err := f.try(p, p.amount+fee, paid); err != nil {
			return err
		}
		p.last(paid).fee = fee
		return nil
	})
}

// Decline declines a card. The page stays open.
func (f *Fake) Decline(url string) error {
	return f.at(url, func(p *page) error { return f.try(p, p.amount, failed) })
}

// Submit starts a payment that the bank has yet to answer. [Fake.Pay] or [Fake.Fail] gives the answer.
func (f *Fake) Submit(url string) error {
	return f.at(url, func(p *page) error { return f.try(p, p.amount, pending) })
}

// Fail makes a completed payment fail for good. Only Stripe has that.
func (f *Fake) Fail(url string) error {
	return f.at(url, func(p *page) error {
		if f.service.approvesLate() {
			return errors.ErrUnsupported
		}
		if p.last(pending) == nil {
			if err := f.try(p, p.amount, pending); err != nil {
				return err
			}
		}
		p.status = failed
		f.setTry(p.last(pending), failed)
		return nil
	})
}

// PayLate starts a payment whose money arrives when Usher closes the page. At Razorpay
// it is a declined try that the bank then approves, and on a closed page that happens at once.
func (f *Fake) PayLate(url string) error {
	return f.at(url, func(p *page) error {
		meanwhile := pending
		if f.service.approvesLate() {
			meanwhile = failed
			if p.status != open {
				f.setTry(f.addTry(p, p.amount, failed), paid)
				return nil
			}
		}
		if err := f.try(p, p.amount, meanwhile); err != nil {
			return err
		}
		p.late = p.last(meanwhile)
		return nil
	})
}

// PayTwice pays an open page, and then the bank approves an earlier try as well. Only Razorpay has that.
func (f *Fake) PayTwice(url string) error {
	return f.at(url, func(p *page) error {
		if !f.service.approvesLate() {
			return errors.ErrUnsupported
		}
		if err := f.try(p, p.amount, failed); err != nil {
			return err
		}
		f.addTry(p, p.amount, paid)
		f.setTry(p.last(failed), paid)
		return nil
	})
}

// Authorize reserves the money without capturing it, on an open page or a closed one. Only Razorpay has that.
func (f *Fake) Authorize(url string) error {
	return f.at(url, func(p *page) error {
		if !f.service.approvesLate() {
			return errors.ErrUnsupported
		}
		f.addTry(p, p.amount, authorized)
		return nil
	})
}

func (f *Fake) try(p *page, amount int64, outcome status) error {
	if p.status != open || f.isCompleted(p) {
		return ErrNotOpen
	}
	f.addTry(p, amount, outcome)
	return nil
}
