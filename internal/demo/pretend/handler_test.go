package pretend_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/payment"
)

const (
	baseURL   = "http://127.0.0.1:8080/pretend/"
	returnURL = "http://127.0.0.1:8080/bookings/1"
)

func open(t *testing.T) (*pretend.Provider, payment.Page) {
	t.Helper()
	p := pretend.New(baseURL)
	page, err := p.Open(t.Context(), payment.Attempt{ID: "a1", Amount: 2450, Currency: "EUR", Description: "<b>Heat</b>", ReturnURL: returnURL})
	if err != nil {
		t.Fatal(err)
	}
	return p, page
}

func request(handler http.Handler, method, url, form string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, url, strings.NewReader(form))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	return w
}

func TestThePageShowsThePurchaseAndNeedsNothingInline(t *testing.T) {
	p, page := open(t)
	for _, handler := range []http.Handler{p, http.StripPrefix("/pretend/", p)} {
		w := request(handler, http.MethodGet, page.URL, "")
		html := w.Body.String()
		for _, want := range []string{"€24.50", "&lt;b&gt;Heat", `href="` + returnURL + `"`, `href="style.css"`} {
			if !strings.Contains(html, want) {
				t.Errorf("the page lacks %s:\n%s", want, html)
			}
		}
		policy := w.Header().Get("Content-Security-Policy")
		if strings.Contains(html, "<script") || strings.Contains(html, "style=") || !strings.Contains(policy, "default-src 'none'") {
			t.Errorf("the policy is %q for:\n%s", policy, html)
		}
		if w := request(handler, http.MethodGet, baseURL+"style.css", ""); !strings.HasPrefix(w.Header().Get("Content-Type"), "text/css") {
			t.Errorf("the stylesheet came with %d and %v", w.Code, w.Header())
		}
	}
}

func TestButtons(t *testing.T) {
	for action, want := range map[string]struct {
		status  payment.PageStatus
		charges int
		message string
		stays   bool
	}{
		"pay":     {payment.PageClosed, 1, "has been paid", false},
		"decline": {payment.PageOpen, 0, "was declined", true},
		"fail":    {payment.PageFailed, 0, "has failed", false},
		"late":    {payment.PageOpen, 0, "on its way", false},
	} {
		p, page := open(t)
		if html := request(p, http.MethodGet, page.URL, "").Body.String(); !strings.Contains(html, `value="`+action+`"`) {
			t.Errorf("%s: there is no such button", action)
		}
		next := returnURL
		if want.stays {
			next = page.URL
		}
		if w := request(p, http.MethodPost, page.URL, "action="+action); w.Code != http.StatusSeeOther || w.Header().Get("Location") != next {
			t.Errorf("%s: got %d and %v", action, w.Code, w.Header())
		}
		if state, err := p.Check(t.Context(), page.ID); state.Status != want.status || len(state.Charges) != want.charges {
			t.Errorf("%s: got %+v and %v", action, state, err)
		}
		html := request(p, http.MethodGet, page.URL, "").Body.String()
		if !strings.Contains(html, want.message) || strings.Contains(html, "<form") != want.stays {
			t.Errorf("%s: the page is now:\n%s", action, html)
		}
	}
}

func TestPayingAClosedPageLeadsToAnExplanation(t *testing.T) {
	p, page := open(t)
	if err := p.Close(t.Context(), page.ID); err != nil {
		t.Fatal(err)
	}
	next := request(p, http.MethodPost, page.URL, "action=pay").Header().Get("Location")
	if html := request(p, http.MethodGet, next, "").Body.String(); !strings.Contains(html, "nothing was paid") {
		t.Errorf("the buyer sees:\n%s", html)
	}
}

func TestBadRequests(t *testing.T) {
	p, page := open(t)
	for want, w := range map[int]*httptest.ResponseRecorder{
		http.StatusNotFound:         request(p, http.MethodGet, baseURL+"page.html", ""),
		http.StatusBadRequest:       request(p, http.MethodPost, page.URL, "action=haggle"),
		http.StatusMethodNotAllowed: request(p, http.MethodDelete, page.URL, ""),
	} {
		if w.Code != want {
			t.Errorf("got %d, want %d", w.Code, want)
		}
	}
}
