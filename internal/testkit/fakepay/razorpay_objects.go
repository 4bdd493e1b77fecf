package fakepay

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

func razorpayLink(p *page) object {
	link := object{
		"id": p.id, "short_url": p.url, "reference_id": p.attempt, "notes": p.notes,
		"description": p.description, "callback_url": p.returnURL,
		"amount": p.amount, "amount_paid": 0, "currency": p.currency, "accept_partial": false,
		"created_at": p.created.Unix(), "expire_by": p.expires.Unix(), "payments": nil,
		"status": map[status]string{open: "created", paid: "paid", cancelled: "cancelled", expired: "expired"}[p.status],
	}
	if len(p.tries) > 0 {
		link["order_id"] = orderID(p)
	}
	// Money that came late or twice shows only on the order, which is the harder case for a client.
	if t := p.firstPaid(); p.status == paid {
		link["amount_paid"] = t.amount
		link["payments"] = []object{{"payment_id": t.id, "plink_id": p.id, "amount": t.amount, "status": "captured"}}
	}
	return link
}

func orderID(p *page) string { return strings.Replace(p.id, "plink_", "order_", 1) }

var razorpayTryStatuses = map[status]string{pending: "created", authorized: "authorized", paid: "captured", failed: "failed"}

func razorpayPayment(t *try) object {
	payment := object{
		"id": t.id, "entity": "payment", "order_id": orderID(t.page), "notes": razorpayNotes(t.page.tryNotes),
		"amount": t.amount, "fee": t.fee, "amount_refunded": t.refunded(), "currency": t.page.currency, "method": "upi",
		"status": razorpayTryStatuses[t.status], "captured": t.status == paid, "created_at": t.created.Unix(),
		"email": t.page.email,
	}
	if t.refunded() == t.amount {
		payment["status"] = "refunded"
	}
	return payment
}

func razorpayRefund(r *refund) object {
	return object{
		"id": r.id, "entity": "refund", "payment_id": r.try.id, "amount": r.amount, "currency": r.try.page.currency,
		"receipt": orNull(r.receipt), "notes": razorpayNotes(r.notes),
		"status": map[status]string{pending: "pending", paid: "processed", failed: "failed"}[r.status],
	}
}

func razorpayDispute(d *dispute) object {
	return object{
		"id": d.id, "entity": "dispute", "payment_id": d.try.id, "amount": d.amount, "currency": d.try.page.currency,
		"status": razorpayDisputeStatuses[d.status], "phase": "chargeback", "created_at": d.created.Unix(),
	}
}

var razorpayDisputeStatuses = map[status]string{open: "open", won: "won", lost: "lost"}

// razorpayNotes writes no notes as an empty array, as Razorpay does.
func razorpayNotes(notes map[string]string) any {
	if len(notes) == 0 {
		return []string{}
	}
	return notes
}

func (z razorpay) events(c change) []event {
	if c.try == nil {
		link := razorpayLink(c.page)
		kind := map[status]string{cancelled: "payment_link.cancelled", expired: "payment_link.expired"}[c.page.status]
		return []event{z.event(kind, object{"payment_link": link})}
	}
	payment := razorpayPayment(c.try)
	switch {
	case c.dispute != nil:
		kind := map[status]string{open: "created", won: "won", lost: "lost"}[c.dispute.status]
		return []event{z.event("payment.dispute."+kind, object{"payment": payment, "dispute": razorpayDispute(c.dispute)})}
	case c.refund != nil:
		kind := map[status]string{pending: "created", paid: "processed", failed: "failed"}[c.refund.status]
		return []event{z.event("refund."+kind, object{"payment": payment, "refund": razorpayRefund(c.refund)})}
	case c.try.status == pending:
		return nil
	}
	events := []event{z.event("payment."+razorpayTryStatuses[c.try.status], object{"payment": payment})}
	if c.page.status == paid && c.try == c.page.firstPaid() {
		events = append(events, z.event("payment_link.paid", object{"payment": payment, "payment_link": razorpayLink(c.page)}))
	}
	return events
}

func (z razorpay) event(kind string, entities object) event {
	payload := object{}
	for name, entity := range entities {
		payload[name] = object{"entity": entity}
	}
	return event{id: z.newID(""), body: encode(object{
		"entity": "event", "account_id": "acc_fakepay", "event": kind,
		"contains": slices.Sorted(maps.Keys(entities)), "payload": payload, "created_at": z.now().Unix(),
	})}
}

func (razorpay) sign(header http.Header, e event, secret string) {
	header.Set("X-Razorpay-Event-Id", e.id)
	header.Set("X-Razorpay-Signature", signature(secret, string(e.body)))
}
