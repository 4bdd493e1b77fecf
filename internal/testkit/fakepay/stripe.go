package fakepay

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

type stripe struct{ *Fake }

// NewStripe returns a fake of Stripe's Checkout Sessions, refunds and disputes. It accepts [StripeKey].
func NewStripe(config Config) *Fake {
	f := newFake(config)
	s := stripe{f}
	f.service = s
	clash := stripeError(http.StatusBadRequest, "idempotency_error", "", "That key was first used with other parameters.")
	f.handle("POST /v1/checkout/sessions", f.idempotent("Idempotency-Key", false, clash, s.createSession))
	f.handle("GET /v1/checkout/sessions/{id}", s.getSession)
	f.handle("POST /v1/checkout/sessions/{id}/expire", s.expireSession)
	f.handle("POST /v1/refunds", f.idempotent("Idempotency-Key", true, clash, s.createRefund))
	f.handle("GET /v1/refunds", s.listRefunds)
	f.handle("GET /v1/charges", s.listCharges)
	f.handle("GET /v1/charges/{id}", s.getCharge)
	f.handle("GET /v1/checkout/sessions", s.findSessions)
	f.handle("GET /v1/checkout/sessions/{id}/line_items", s.listLineItems)
	f.handle("GET /v1/disputes", s.listDisputes)
	return f
}

func (s stripe) authorized(r *http.Request) bool {
	return r.Header.Get("Authorization") == "Bearer "+s.byMode(StripeKey, StripeTestKey)
}

func (stripe) approvesLate() bool { return false }

func (s stripe) idPrefix(kind string) string {
	return map[string]string{"page": s.byMode("cs_live_", "cs_test_"), "try": "ch_", "refund": "re_", "dispute": "du_"}[kind]
}

func (stripe) scale(currency string) (ours, theirs int64) {
	switch currency {
	case "ISK", "UGX":
		return 1, 100
	case "MGA":
		return 100, 1
	default:
		return 1, 1
	}
}

func (stripe) problem(status int) reply {
	switch status {
	case http.StatusUnauthorized:
		return stripeError(status, "invalid_request_error", "", "Invalid API Key provided: sk_test_****6789")
	case http.StatusTooManyRequests:
		return stripeError(status, "invalid_request_error", "rate_limit", "Too many requests.")
	case http.StatusNotFound:
		return stripeError(status, "invalid_request_error", "resource_missing", "No such object.")
	default:
		return stripeError(status, "api_error", "", "Something went wrong.")
	}
}

func stripeError(status int, kind, code, message string) reply {
	return reply{status, object{"error": object{"type": kind, "code": orNull(code), "message": message}}}
}

func stripeRejection(code, message string) reply {
	return stripeError(http.StatusBadRequest, "invalid_request_error", code, message)
}

func (s stripe) createSession(r *http.Request, body []byte) reply {
	form, err := url.ParseQuery(string(body))
	p := &page{
		attempt:  form.Get("client_reference_id"),
		amount:   number(form, "line_items[0][price_data][unit_amount]") * number(form, "line_items[0][quantity]"),
		currency: strings.ToUpper(form.Get("line_items[0][price_data][currency]")),
		notes:    nested(form, "metadata"),
		tryNotes: nested(form, "payment_intent_data[metadata]"),
		expires:  time.Unix(cmp.Or(number(form, "expires_at"), s.now().Add(24*time.Hour).Unix()), 0),
	}
	p.returnURL = form.Get("success_url")
	p.description, p.email = form.Get("line_items[0][price_data][product_data][name]"), form.Get("customer_email")
	_, step := s.scale(p.currency)
	switch lifetime := p.expires.Sub(s.now()); {
	case err != nil || form.Get("mode") != "payment" || p.currency == "" || p.returnURL == "" ||
		p.description == "":
		return stripeRejection("parameter_missing", "A required parameter is missing.")
	case lifetime < 30*time.Minute || lifetime > 24*time.Hour:
		return stripeRejection("", "expires_at must be from 30 minutes to 24 hours ahead.")
	case p.amount < 50:
		return stripeRejection("amount_too_small", "The total is under the minimum.")
	case p.amount%step != 0:
		return stripeRejection("", "The currency has no fractions.")
	}
	s.addPage(r, p)
	return ok(s.session(p, ""))
}

func (s stripe) getSession(r *http.Request, _ []byte) reply {
	p := s.page(r.PathValue("id"))
	if p == nil {
		return s.problem(http.StatusNotFound)
	}
	return ok(s.session(p, r.URL.Query().Get("expand[0]")))
}

func (s stripe) expireSession(r *http.Request, _ []byte) reply {
	p := s.page(r.PathValue("id"))
	if p == nil {
		return s.problem(http.StatusNotFound)
	}
	if !s.closePage(p, expired) {
		return stripeRejection("", "Only an open session can be expired.")
	}
	return ok(s.session(p, ""))
}

func (s stripe) createRefund(_ *http.Request, body []byte) reply {
	form, err := url.ParseQuery(string(body))
	t := s.tries[form.Get("charge")]
	if err != nil || t == nil {
		return s.problem(http.StatusNotFound)
	}
	amount := t.amount - t.refunded()
	if form.Has("amount") {
		amount = number(form, "amount")
	}
	if why := t.refusal(amount); why != "" {
		return stripeRejection(string(why), "The charge cannot be refunded by that amount.")
	}
	if amount <= 0 {
		return stripeRejection("parameter_invalid_integer", "The amount must be positive.")
	}
	return ok(stripeRefund(s.addRefund(&refund{try: t, amount: amount, notes: nested(form, "metadata")})))
}

func (s stripe) listRefunds(r *http.Request, _ []byte) reply {
	t := s.tries[r.URL.Query().Get("charge")]
	if t == nil {
		return s.problem(http.StatusNotFound)
	}
	return ok(stripeList(t.refunds, r.URL.Query(), stripeRefund))
}

func (s stripe) listDisputes(r *http.Request, _ []byte) reply {
	t := s.tries[r.URL.Query().Get("charge")]
	if t == nil {
		return s.problem(http.StatusNotFound)
	}
	return ok(stripeList(t.disputes, r.URL.Query(), stripeDispute))
}

func stripeList[T any](items []T, query url.Values, render func(T) object) object {
	rest := newest(items, 0, len(items), render)
	rest = rest[slices.IndexFunc(rest, func(o object) bool { return o["id"] == query.Get("starting_after") })+1:]
	count := min(len(rest), pageSize(query.Get("limit")))
	return object{"object": "list", "data": rest[:count], "has_more": count < len(rest)}
}

func number(form url.Values, name string) int64 {
	n, _ := strconv.ParseInt(form.Get(name), 10, 64)
	return n
}

// nested collects the parameters that are spelt name[key].
func nested(form url.Values, name string) map[string]string {
	pairs := map[string]string{}
	for parameter := range form {
		if key, found := strings.CutPrefix(parameter, name+"["); found {
			pairs[strings.TrimSuffix(key, "]")] = form.Get(parameter)
		}
	}
	return pairs
}
