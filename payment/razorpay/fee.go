package razorpay

import (
	"context"

	"github.com/usher-cinema/usher/payment"
)

// An account can have the buyer bear Razorpay's fee, which is then added to the payment.
// The cinema never gets that money, so it is left out of all that Usher is told.

// withoutFee is what a try paid towards a link's price.
func (t try) withoutFee(price int64) int64 {
	if extra := t.Amount - price; extra > 0 && extra <= t.Fee {
		return price
	}
	return t.Amount
}

// refundsWithin leaves out what the refunds give back beyond a charge's amount.
func refundsWithin(amount int64, refunds []refund) (within []payment.Refund) {
	for _, r := range refunds {
		public := r.public()
		if public.Status == payment.RefundFailed {
			within = append(within, public)
			continue
		}
		public.Amount = min(public.Amount, amount)
		amount -= public.Amount
		if public.Amount > 0 {
			within = append(within, public)
		}
	}
	return within
}

// amountToRefund adds the buyer's fee to the order that returns the last of a charge, as Razorpay's own full refund does.
func (p *Provider) amountToRefund(ctx context.Context, order payment.RefundOrder, earlier []refund) (int64, error) {
	left := order.Charged
	for _, r := range earlier {
		if r.public().Status != payment.RefundFailed {
			left -= r.Amount
		}
	}
	if order.Amount != left {
		return order.Amount, nil
	}
	var t try
	err := p.get(ctx, paymentPath(order.Charge), &t)
	return order.Amount + t.Amount - t.withoutFee(order.Charged), err
}
