package fakepay

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// The fake's webhooks are of a newer release than the library, as a newly made endpoint's are.
const stripeWebhookVersion = "2026-09-30.endive"

// session renders a page. Like Stripe, it gives only the id of what is not on the path to expand.
func (s stripe) session(p *page, expand string) object {
	session := object{
		"id": p.id, "object": "checkout.session", "mode": "payment", "livemode": !s.testMode,
		"client_reference_id": orNull(p.attempt), "metadata": p.notes,
		"amount_total": p.amount, "currency": strings.ToLower(p.currency),
		"created": p.created.Unix(), "expires_at": p.expires.Unix(),
		"success_url": p.returnURL, "customer_details": object{"email": orNull(p.email)},
		"status": "complete", "payment_status": "unpaid", "url": nil, "payment_intent": nil,
	}
	switch {
	case p.status == paid:
		session["payment_status"] = "paid"
	case p.status == expired:
		session["status"] = "expired"
	case p.status == open && !s.isCompleted(p):
		session["status"], session["url"] = "open", p.url
	}
	if len(p.tries) > 0 {
		session["payment_intent"] = intentID(p)
		if rest, found := strings.CutPrefix(expand, "payment_intent"); found {
			session["payment_intent"] = stripeIntent(p, rest)
		}
	}
	return session
}

func intentID(p *page) string { return "pi_" + p.id[len("cs_live_"):] }

func stripeIntent(p *page, expand string) object {
	t := p.tries[len(p.tries)-1]
	intent := object{
		"id": intentID(p), "object": "payment_intent", "metadata": p.tryNotes,
		"amount": t.amount, "currency": strings.ToLower(p.currency), "latest_charge": t.id,
		"status": map[status]string{pending: "processing", paid: "succeeded", failed: "requires_payment_method"}[t.status],
	}
	if p.status == expired {
		intent["status"] = "canceled"
	}
	if rest, found := strings.CutPrefix(expand, ".latest_charge"); found {
		intent["latest_charge"] = stripeCharge(t, rest)
	}
	return intent
}

func stripeCharge(t *try, expand string) object {
	charge := object{
		"id": t.id, "object": "charge", "payment_intent": intentID(t.page), "metadata": t.page.tryNotes,
		"amount": t.amount, "amount_captured": 0, "amount_refunded": t.refunded(),
		"currency": strings.ToLower(t.page.currency), "created": t.created.Unix(),
		"status": stripeOutcomes[t.status], "captured": t.status == paid, "disputed": len(t.disputes) > 0,
	}
	if t.status == paid {
		charge["amount_captured"] = t.amount
	}
	if expand == ".refunds" {
		charge["refunds"] = stripeList(t.refunds, nil, stripeRefund)
	}
	return charge
}

var stripeOutcomes = map[status]string{pending: "pending", paid: "succeeded", failed: "failed"}

func stripeRefund(r *refund) object {
	metadata := r.notes
	if metadata == nil {
		metadata = map[string]string{}
	}
	return object{
		"id": r.id, "object": "refund", "charge": r.try.id, "payment_intent": intentID(r.try.page),
		"amount": r.amount, "currency": strings.ToLower(r.try.page.currency),
		"metadata": metadata, "status": stripeOutcomes[r.status],
	}
}

func stripeDispute(d *dispute) object {
	return object{
		"id": d.id, "object": "dispute", "charge": d.try.id, "payment_intent": intentID(d.try.page),
		"amount": d.amount, "currency": strings.ToLower(d.try.page.currency), "created": d.created.Unix(),
		"status": map[status]string{open: "needs_response", won: "won", lost: "lost"}[d.status],
	}
}

func (s stripe) events(c change) []event {
	switch {
	case c.dispute != nil && c.dispute.status == open:
		return []event{s.event("charge.dispute.created", stripeDispute(c.dispute))}
	case c.dispute != nil:
		return []event{s.event("charge.dispute.closed", stripeDispute(c.dispute))}
	case c.refund != nil && c.refund.status == failed:
		return []event{s.event("refund.failed", stripeRefund(c.refund))}
	case c.refund != nil && c.refund.announced:
		return []event{s.event("refund.updated", stripeRefund(c.refund))}
	case c.refund != nil:
		return []event{s.event("refund.created", stripeRefund(c.refund)), s.event("charge.refunded", stripeCharge(c.try, ""))}
	case c.try != nil:
		return s.tryEvents(c.try)
	default:
		return []event{s.event("checkout.session.expired", s.session(c.page, ""))}
	}
}

func (s stripe) tryEvents(t *try) []event {
	session, intent := s.session(t.page, ""), stripeIntent(t.page, "")
	switch {
	case t.status == pending:
		return []event{s.event("checkout.session.completed", session)}
	case t.status == paid && t.announced:
		return []event{s.event("payment_intent.succeeded", intent), s.event("checkout.session.async_payment_succeeded", session)}
	case t.status == paid:
		return []event{s.event("payment_intent.succeeded", intent), s.event("checkout.session.completed", session)}
	case t.announced:
		return []event{s.event("payment_intent.payment_failed", intent), s.event("checkout.session.async_payment_failed", session)}
	default:
		return []event{s.event("payment_intent.payment_failed", intent)}
	}
}

func (s stripe) event(kind string, about object) event {
	id := s.newID("evt_")
	return event{id: id, body: encode(object{
		"id": id, "object": "event", "type": kind, "api_version": stripeWebhookVersion,
		"created": s.now().Unix(), "livemode": !s.testMode, "data": object{"object": about},
	})}
}

func (stripe) sign(header http.Header, e event, secret string) {
	now := strconv.FormatInt(time.Now().Unix(), 10)
	header.Set("Stripe-Signature", fmt.Sprintf("t=%s,v1=%s", now, signature(secret, now+"."+string(e.body))))
}
