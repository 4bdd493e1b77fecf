package load

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"sync"
	"sync/atomic"
	"time"
)

const (
	webhookSecret = "whsec_bench"
	// paymentPages is only ever read in a redirect.
	paymentPages = "https://pay.example.com/"
)

// provider is as much of Stripe's Checkout as a sale needs. The tests' fake would take a large share of the processor.
type provider struct {
	// sessions are by their ids.
	sessions sync.Map
}

type session struct {
	id, attempt, amount, currency, returnURL string
	paid                                     atomic.Bool
}

func (p *provider) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/checkout/sessions", func(w http.ResponseWriter, r *http.Request) {
		attempt := r.PostFormValue("metadata[usher_attempt]")
		s := &session{
			id: "cs_live_" + attempt, attempt: attempt, returnURL: r.PostFormValue("success_url"),
			amount: r.PostFormValue("line_items[0][price_data][unit_amount]"), currency: r.PostFormValue("line_items[0][price_data][currency]"),
		}
		p.sessions.Store(s.id, s)
		_, _ = w.Write(s.appendJSON(nil, false))
	})
	mux.HandleFunc("GET /v1/checkout/sessions/{id}", func(w http.ResponseWriter, r *http.Request) {
		if s, found := p.sessions.Load(r.PathValue("id")); found {
			_, _ = w.Write(s.(*session).appendJSON(nil, true))
		} else {
			http.Error(w, `{"error":{"type":"invalid_request_error","code":"resource_missing"}}`, http.StatusNotFound)
		}
	})
	return mux
}

func (s *session) appendJSON(out []byte, expand bool) []byte {
	out = fmt.Appendf(out, `{"id":"%s","object":"checkout.session","mode":"payment","livemode":true,"client_reference_id":"%s",`+
		`"metadata":{"usher_attempt":"%[2]s"},"amount_total":%s,"currency":"%s","success_url":"%s",`, s.id, s.attempt, s.amount, s.currency, s.returnURL)
	switch {
	case !s.paid.Load():
		return fmt.Appendf(out, `"status":"open","payment_status":"unpaid","payment_intent":null,"url":"%s%s"}`, paymentPages, s.id)
	case !expand:
		return fmt.Appendf(out, `"status":"complete","payment_status":"paid","payment_intent":"pi_%s"}`, s.attempt)
	}
	return fmt.Appendf(out, `"status":"complete","payment_status":"paid","payment_intent":{"id":"pi_%s","object":"payment_intent",`+
		`"status":"succeeded","amount":%s,"currency":"%s","latest_charge":{"id":"ch_%[1]s","object":"charge","status":"succeeded",`+
		`"amount":%[2]s,"amount_captured":%[2]s,"amount_refunded":0,"currency":"%[3]s","captured":true,"disputed":false,`+
		`"refunds":{"object":"list","data":[],"has_more":false}}}}`, s.attempt, s.amount, s.currency)
}

// pay pays the page at Path, which must ask for the total. It sends the webhook over the buyer's
// connection, and leaves in Path where the buyer is sent back to.
func (p *provider) pay(c *Client, total string) error {
	found, _ := p.sessions.Load(path.Base(string(c.Path)))
	s, _ := found.(*session)
	if s == nil || s.amount != total || s.paid.Swap(true) {
		return fmt.Errorf("%s is no open page for the %s that the buyer was shown", c.Path, total)
	}
	now := time.Now().Unix()
	c.Path = join(c.Path, "/v1/providers/stripe/webhook")
	c.Body = fmt.Appendf(c.Body[:0], `{"id":"evt_%s","object":"event","type":"checkout.session.completed","created":%d,"data":{"object":`,
		s.attempt, now)
	c.Body = append(s.appendJSON(c.Body, false), "}}"...)
	signature := hmac.New(sha256.New, []byte(webhookSecret))
	fmt.Fprintf(signature, "%d.%s", now, c.Body)
	status, answer, err := c.send(fmt.Appendf(c.begin(http.MethodPost, sendsJSON), "Stripe-Signature: t=%d,v1=%x", now, signature.Sum(nil)))
	if err != nil {
		return err
	}
	if status/100 != 2 {
		return unexpected(c, status, answer)
	}
	back, err := url.Parse(s.returnURL)
	if err == nil {
		c.Path = join(c.Path, back.RequestURI())
	}
	return err
}
