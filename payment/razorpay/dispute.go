package razorpay

import "context"

type dispute struct {
	ID        string `json:"id"`
	PaymentID string `json:"payment_id"`
	Amount    int64  `json:"amount"`
	Status    string `json:"status"`
	Phase     string `json:"phase"`
	CreatedAt int64  `json:"created_at"`
}

// claimsMoney leaves out fraud alerts and requests for information, unless they were lost.
func (d dispute) claimsMoney() bool {
	inquiry := d.Phase == "fraud" || d.Phase == "retrieval"
	return d.Status == "lost" || !inquiry && (d.Status == "open" || d.Status == "under_review")
}

// disputed reads the account's disputes back to the time of the payment, since Razorpay
// documents no way to ask for those of one payment.
func (p *Provider) disputed(ctx context.Context, t try) (total, lost int64, err error) {
	counted := map[string]bool{}
	for d, err := range list[dispute](ctx, p, "/disputes") {
		if err != nil {
			return 0, 0, err
		}
		if d.CreatedAt < t.CreatedAt {
			break
		}
		if d.PaymentID != t.ID || !d.claimsMoney() || counted[d.ID] {
			continue
		}
		counted[d.ID] = true
		total += d.Amount
		if d.Status == "lost" {
			lost += d.Amount
		}
	}
	return total, lost, nil
}
