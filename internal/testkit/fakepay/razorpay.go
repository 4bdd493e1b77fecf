package fakepay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"time"
)

type razorpay struct{ *Fake }

// NewRazorpay returns a fake of Razorpay's Payment Links, payments, refunds and disputes.
// It accepts [RazorpayKeyID] with [RazorpayKeySecret].
func NewRazorpay(config Config) *Fake {
	f := newFake(config)
	z := razorpay{f}
	f.service = z
	clash := razorpayRejection("Different request with the same idempotency key has already been processed.")
	f.handle("POST /v1/payment_links", z.createLink)
	f.handle("GET /v1/payment_links", z.findLinks)
	f.handle("GET /v1/payment_links/{id}", z.onLink(z.getLink))
	f.handle("POST /v1/payment_links/{id}/cancel", z.onLink(z.cancelLink))
	f.handle("GET /v1/orders/{id}/payments", z.listPayments)
	f.handle("GET /v1/payments", z.listAllPayments)
	f.handle("GET /v1/payments/{id}", z.onPayment(z.getPayment))
	f.handle("POST /v1/payments/{id}/capture", z.onPayment(z.capture))
	f.handle("POST /v1/payments/{id}/refund", f.idempotent("X-Refund-Idempotency", true, clash, z.onPayment(z.createRefund)))
	f.handle("GET /v1/payments/{id}/refunds", z.onPayment(z.listRefunds))
	f.handle("GET /v1/disputes", z.listDisputes)
	return f
}

func (z razorpay) authorized(r *http.Request) bool {
	id, secret, _ := r.BasicAuth()
	return id == z.byMode(RazorpayKeyID, RazorpayTestKeyID) && secret == RazorpayKeySecret
}

func (razorpay) approvesLate() bool { return true }

func (razorpay) idPrefix(kind string) string {
	return map[string]string{"page": "plink_", "try": "pay_", "refund": "rfnd_", "dispute": "disp_"}[kind]
}

func (razorpay) scale(string) (ours, theirs int64) { return 1, 1 }

// problem gives a wrong key and an unknown id the status 400, as Razorpay can.
func (razorpay) problem(status int) reply {
	switch status {
	case http.StatusUnauthorized:
		return razorpayRejection("The api key provided is invalid")
	case http.StatusNotFound:
		return razorpayRejection("The id provided does not exist")
	case http.StatusTooManyRequests:
		return reply{status, razorpayRejection("Too many requests").body}
	default:
		return reply{status, object{"error": object{"code": "SERVER_ERROR", "description": "Something went wrong."}}}
	}
}

func razorpayRejection(description string) reply {
	return reply{http.StatusBadRequest, object{"error": object{"code": "BAD_REQUEST_ERROR", "description": description}}}
}

// decodes is strict, because Razorpay rejects a field that it does not know.
func decodes(body []byte, params any) bool {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(params) == nil
}

func (z razorpay) createLink(r *http.Request, body []byte) reply {
	var params struct {
		Amount         int64             `json:"amount"`
		Currency       string            `json:"currency"`
		AcceptPartial  bool              `json:"accept_partial"`
		Description    string            `json:"description"`
		ReferenceID    string            `json:"reference_id"`
		ExpireBy       int64             `json:"expire_by"`
		CallbackURL    string            `json:"callback_url"`
		CallbackMethod string            `json:"callback_method"`
		Notify         map[string]bool   `json:"notify"`
		ReminderEnable bool              `json:"reminder_enable"`
		Notes          map[string]string `json:"notes"`
		Customer       map[string]string `json:"customer"`
		Options        map[string]any    `json:"options"`
	}
	if !decodes(body, &params) || len(params.ReferenceID) > 40 || (params.CallbackURL != "") != (params.CallbackMethod == "get") {
		return razorpayRejection("wrong input fields sent.")
	}
	expires := time.Unix(cmp.Or(params.ExpireBy, z.now().AddDate(0, 6, 0).Unix()), 0)
	switch {
	case expires.Sub(z.now()) < 15*time.Minute:
		return razorpayRejection("timestamp must be atleast 15 minutes in future")
	case params.Amount < 100:
		return razorpayRejection("The amount must be at least INR 1.00.")
	case params.ReferenceID != "" && z.byAttempt[params.ReferenceID] != nil:
		return razorpayRejection("payment link creation with reference ID already attempted")
	}
	p := &page{
		attempt: params.ReferenceID, amount: params.Amount, currency: cmp.Or(params.Currency, "INR"),
		notes: params.Notes, tryNotes: params.Notes, expires: expires, returnURL: params.CallbackURL,
		description: params.Description, email: params.Customer["email"],
	}
	z.addPage(r, p)
	return ok(razorpayLink(p))
}

func (z razorpay) findLinks(r *http.Request, _ []byte) reply {
	links := z.byAttempt[r.URL.Query().Get("reference_id")]
	if t := z.tries[r.URL.Query().Get("payment_id")]; t != nil {
		links = []*page{t.page}
	}
	return ok(object{"payment_links": newest(links, 0, 10, razorpayLink)})
}

func (z razorpay) onLink(serve func(*page) reply) endpoint {
	return func(r *http.Request, _ []byte) reply {
		if p := z.page(r.PathValue("id")); p != nil {
			return serve(p)
		}
		return z.problem(http.StatusNotFound)
	}
}

func (razorpay) getLink(p *page) reply { return ok(razorpayLink(p)) }

func (z razorpay) cancelLink(p *page) reply {
	if !z.closePage(p, cancelled) {
		return razorpayRejection("cannot cancel or expire a link that is paid, expired or cancelled")
	}
	return ok(razorpayLink(p))
}

func (z razorpay) listPayments(r *http.Request, _ []byte) reply {
	p := z.page(strings.Replace(r.PathValue("id"), "order_", "plink_", 1))
	if p == nil {
		return z.problem(http.StatusNotFound)
	}
	return razorpayCollection(newest(p.tries, 0, len(p.tries), razorpayPayment))
}

func (z razorpay) onPayment(serve func(*try, *http.Request, []byte) reply) endpoint {
	return func(r *http.Request, body []byte) reply {
		if t := z.tries[r.PathValue("id")]; t != nil {
			return serve(t, r, body)
		}
		return z.problem(http.StatusNotFound)
	}
}

func (razorpay) getPayment(t *try, _ *http.Request, _ []byte) reply { return ok(razorpayPayment(t)) }

func (z razorpay) capture(t *try, _ *http.Request, body []byte) reply {
	var params struct {
		Amount   int64  `json:"amount"`
		Currency string `json:"currency"`
	}
	if !decodes(body, &params) || params.Amount != t.amount || params.Currency != t.page.currency {
		return razorpayRejection("Capture amount must be equal to the amount authorized")
	}
	if t.status != authorized {
		return razorpayRejection("Only an authorized payment can be captured")
	}
	z.setTry(t, paid)
	return ok(razorpayPayment(t))
}

var refundKeyFormat = regexp.MustCompile(`^([\w-]{10,})?$`)

func (z razorpay) createRefund(t *try, r *http.Request, body []byte) reply {
	var params struct {
		Amount  int64             `json:"amount"`
		Speed   string            `json:"speed"`
		Receipt string            `json:"receipt"`
		Notes   map[string]string `json:"notes"`
	}
	if !decodes(body, &params) || len(params.Receipt) > 40 || !refundKeyFormat.MatchString(r.Header.Get("X-Refund-Idempotency")) {
		return razorpayRejection("wrong input fields sent.")
	}
	amount := cmp.Or(params.Amount, t.amount-t.refunded())
	if why := t.refusal(amount); why != "" {
		return razorpayRejection(map[refusal]string{
			notRefundable:   "Refund is not supported for this payment.",
			alreadyRefunded: "The payment has been fully refunded already.",
			underDispute:    "Refunds are blocked on a payment under dispute.",
			tooMuch:         "The refund amount provided is greater than amount captured.",
		}[why])
	}
	if amount < 100 {
		return razorpayRejection("The amount must be at least INR 1.00.")
	}
	return ok(razorpayRefund(z.addRefund(&refund{try: t, amount: amount, receipt: params.Receipt, notes: params.Notes})))
}

func (razorpay) listRefunds(t *try, r *http.Request, _ []byte) reply {
	return razorpayPage(t.refunds, r, razorpayRefund)
}

func (z razorpay) listDisputes(r *http.Request, _ []byte) reply {
	return razorpayPage(z.disputes, r, razorpayDispute)
}

func razorpayPage[T any](items []T, r *http.Request, render func(T) object) reply {
	query := r.URL.Query()
	return razorpayCollection(newest(items, int(number(query, "skip")), pageSize(query.Get("count")), render))
}

func razorpayCollection(items []object) reply {
	return ok(object{"entity": "collection", "count": len(items), "items": items})
}
