package routes_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/routes"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
	"github.com/usher-cinema/usher/notify/sms"
	"github.com/usher-cinema/usher/notify/webhook"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/payment/razorpay"
	"github.com/usher-cinema/usher/payment/stripe"
)

// Every credential in these tests has password in it.
const password, buyer, phone = "hunter2", "patron+films@example.com", "9876543210"

// server logs everything, as JSON.
type server struct {
	*testapp.App
	mux       *http.ServeMux
	key, show string
	logFile   string
}

func newServer(t *testing.T, db string, c app.Config) *server {
	s := &server{logFile: filepath.Join(t.TempDir(), "log")}
	log := testkit.Get(os.Create(s.logFile))
	t.Cleanup(func() { log.Close() })
	c.Engine = engine.Options{Logger: slog.New(slog.NewJSONHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))}
	s.App = testapp.Setup{Config: c}.Open(t, db)
	s.mux, s.show, s.key = routes.All(s.App.App), "/v1/shows/"+s.Evening.String(), testkit.Get(s.Keys.Create(t.Context(), "test", keys.Scope{}))
	return s
}

func (s *server) log() string { return string(testkit.Get(os.ReadFile(s.logFile))) }

type answer struct {
	*httptest.ResponseRecorder
	ID, Request, Link string
	Items             []struct{ Code string }
}

func (s *server) do(want int, method, target, body string, header ...string) answer {
	s.Helper()
	r, a := httptest.NewRequest(method, target, strings.NewReader(body)), answer{ResponseRecorder: httptest.NewRecorder()}
	r.Header.Set("Authorization", "Bearer "+s.key)
	if header != nil {
		r.Header.Set(header[0], header[1])
	}
	if s.mux.ServeHTTP(a, r); a.Code != want {
		s.Fatalf("%s %s: got %d, want %d: %s", method, target, a.Code, want, a.Body)
	}
	_ = json.Unmarshal(a.Body.Bytes(), &a) // a page has none of the fields
	return a
}

func (s *server) hold(want int, seat string) string {
	s.Helper()
	body := fmt.Sprintf(`{"seats": [%q], "email": %q, "phone": "+91%s"}`, seat, buyer, phone)
	return "/v1/bookings/" + s.do(want, "POST", s.show+"/bookings", body).ID
}

func (s *server) confirm(booking string) {
	s.do(200, "POST", booking+"/confirm", `{"payment": {"id": "`+path.Base(booking)+`", "status": "success", "amount": 20000}}`)
}

func (s *server) logged(parts ...string) {
	s.Helper()
	for line := range strings.Lines(s.log()) {
		found := true
		for _, part := range parts {
			found = found && strings.Contains(line, part)
		}
		if found {
			return
		}
	}
	s.Errorf("no line has %q:\n%s", parts, s.log())
}

// echo refuses every request in the manner of all the services at once, and repeats all that it was sent.
func echo(w http.ResponseWriter, r *http.Request) {
	body := string(testkit.Get(io.ReadAll(r.Body)))
	if form, err := url.ParseQuery(body); err == nil && form.Has("customer_email") {
		body = form.Get("customer_email") + " " + form.Get("success_url") + " " + r.Header.Get("Authorization")
	}
	w.WriteHeader(http.StatusBadRequest)
	_ = json.NewEncoder(w).Encode(map[string]any{"code": 21211, "message": body, "error": map[string]string{ // the caller may have gone
		"type": "invalid_request_error", "message": "Invalid: " + body, "description": "Invalid: " + body,
	}})
}

func failingServices(t *testing.T) app.Config {
	refuser, inbox := httptest.NewServer(http.HandlerFunc(echo)), testmail.StartWith(t, testmail.Options{})
	cutter := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(refuser.Close)
	t.Cleanup(cutter.Close)
	inbox.Refuse(testmail.AtRecipient, 550, 5, 1, 1)
	secret := "whsec_" + strings.Repeat(password, 4) + "AAAA"
	return app.Config{
		Redis: "unix://:" + password + "@" + t.TempDir() + "/none", SeatLocks: true,
		Providers: map[string]payment.Provider{
			"stripe":   testkit.Get(stripe.New(stripe.Config{Key: "sk_live_" + password, BaseURL: refuser.URL})),
			"razorpay": testkit.Get(razorpay.New(razorpay.Config{KeyID: "id", KeySecret: password, WebhookSecret: password, BaseURL: refuser.URL})),
			"own":      panicking{},
		},
		Observers: map[string]notify.Observer{
			"email":   testkit.Get(email.New(email.Config{URL: inbox.URL, From: "tickets@example.com"})),
			"sms":     testkit.Get(sms.New(sms.Config{AccountSID: "AC1", AuthToken: password, From: "Regal", BaseURL: refuser.URL})),
			"webhook": testkit.Get(webhook.New(webhook.Config{URL: cutter.URL + "/" + password, Secret: secret, AllowPrivate: true})),
			"careless": notify.ObserverFunc(func(_ context.Context, n notify.Notice) error {
				panic(fmt.Sprintln(n.Booking.Email, n.Booking.Phone, n.Link, "amqp://user:"+password+"@queue.example.com"))
			}),
		},
	}
}

type panicking struct{ payment.Provider }

func (panicking) Open(_ context.Context, a payment.Attempt) (payment.Page, error) {
	panic(fmt.Sprintf("%+v", a))
}

func TestTheLogOfPurchasesWithFailingServicesHasNoSecretLinkOrContact(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newServer(t, db, failingServices(t))
		paid := s.hold(201, "A1")
		s.confirm(paid)
		tickets := s.do(200, "GET", paid+"/tickets", "")
		private := []string{password, "patron", phone, s.key, tickets.Items[0].Code, path.Base(tickets.Link), "192.0.2.1"}
		s.Work()

		for i, provider := range []string{"stripe", "razorpay", "own"} {
			held := s.hold(201, fmt.Sprint("A", i+2))
			s.do([]int{502, 502, 500}[i], "POST", held+"/payments", `{"provider": "`+provider+`"}`)
			s.confirm(held)
			private = append(private, path.Base(s.do(200, "GET", held+"/tickets", "").Link))
		}
		s.do(400, "POST", s.show+"/bookings", `{"seats": ["A8"], "email": "patron at example.com"}`)

		// PostgreSQL's account of a refused row has all of its values.
		damage := "ALTER TABLE bookings ADD CHECK (total = 20000)"
		if s.Store.DB().Dialect().Name == "sqlite" {
			damage = "CREATE TRIGGER damage BEFORE INSERT ON bookings BEGIN SELECT RAISE(ABORT, new.details); END"
		}
		s.exec(damage)
		s.hold(503, "B1")
		s.exec("ALTER TABLE show_heads RENAME TO lost")
		s.do(503, "GET", tickets.Link, "")

		for _, want := range [][]string{
			{"given up", `"email"`, "550"}, {"given up", `"sms"`, "21211"}, {`"webhook"`, "calling the endpoint"},
			{`"careless"`, "[email] [phone] https://tickets.example.com/… amqp://queue.example.com"},
			{"stripe: ", "[email]"}, {"razorpay: ", "Invalid"}, {"panic: ", "log_test.go"}, {"does not answer"},
			{"was refused", "invalid-request"}, {"a batch could not be stored"}, {"GET /tickets/{token}"},
		} {
			s.logged(want...)
		}
		for line := range strings.Lines(s.log()) {
			for _, secret := range private {
				// A provider's words are cut short, so the beginning of a secret counts.
				if strings.Contains(line, secret[:min(len(secret), 32)]) {
					t.Errorf("%s is in the log: %s", secret, line)
				}
			}
		}
	})
}

func (s *server) exec(sql string) {
	err := sqldb.Transact(s.Context(), s.Store.DB(), sqldb.Write, func(tx sqldb.Tx) error {
		_, err := tx.Exec(s.Context(), sql)
		return err
	})
	if err != nil {
		s.Fatal(err)
	}
}

func TestAFailedRequestHasOneIdInItsHeaderItsBodyAndTheLog(t *testing.T) {
	t.Parallel()
	s := newServer(t, testdb.SQLite(t), app.Config{Providers: map[string]payment.Provider{"own": panicking{}}})
	problem := s.do(500, "POST", s.hold(201, "A1")+"/payments", "")
	if id := problem.Header().Get("X-Request-Id"); id == "" || id != problem.Request {
		t.Errorf("the header has %q, and the problem %q", id, problem.Request)
	}
	s.logged("ERROR", problem.Request, "POST /v1/bookings/{id}/payments")
	if id := s.do(200, "GET", "/healthz", "").Header().Get("X-Request-Id"); id != "" {
		t.Errorf("a success has the id %s", id)
	}

	s.mux = http.NewServeMux()
	site := web.NewSite(s.mux, s.App.App)
	site.Public("GET /early", func(*web.Call) error { panic("early") })
	site.Public("GET /late", func(c *web.Call) error { panic(c.Send("text/csv", []byte("half"))) })
	page := s.do(500, "GET", "/early", "")
	id := page.Header().Get("X-Request-Id")
	if id == "" || !strings.Contains(page.Body.String(), "quote the reference "+id) {
		t.Errorf("the page with the id %q is %s", id, page.Body)
	}
	s.logged("ERROR", id, "panic: early")

	defer func() {
		if cause := recover(); cause != any(http.ErrAbortHandler) {
			t.Errorf("an answer that had begun was not cut off: %v", cause)
		}
		s.logged("ERROR", "GET /late")
	}()
	s.do(200, "GET", "/late", "")
}

func TestOverloadDoesNotFloodTheLogAndEveryIdGivenOutIsInIt(t *testing.T) {
	t.Parallel()
	s := newServer(t, testdb.SQLite(t), app.Config{})
	s.Drain()
	const requests = 2000
	var ids []string
	for range requests {
		if id := s.do(503, "GET", "/readyz", "").Request; id != "" {
			ids = append(ids, id)
		}
	}
	if lines := strings.Count(s.log(), "\n"); lines != len(ids) || lines < 100 || lines > requests/2 {
		t.Fatalf("%d requests gave %d lines and %d ids", requests, lines, len(ids))
	}
	s.logged("WARN", ids[len(ids)-1])
	s.measured(fmt.Sprint(`usher_request_failures_total{cause="unavailable"} `, requests))
}

func TestAWebhookAboutAnAttemptThatIsOursAndUnknownIsLogged(t *testing.T) {
	t.Parallel()
	s := newServer(t, testdb.SQLite(t), failingServices(t))
	for _, attempt := range []string{"another program's", "a1-b2-c3"} {
		body := `{"event": "payment_link.paid", "payload": {"payment_link": {"entity": {"id": "plink_1", "notes": {"usher_attempt": "` + attempt + `"}}}}}`
		mac := hmac.New(sha256.New, []byte(password))
		mac.Write([]byte(body))
		s.do(204, "POST", "/v1/providers/razorpay/webhook", body, "X-Razorpay-Signature", fmt.Sprintf("%x", mac.Sum(nil)))
	}
	s.logged("ERROR", "not in this database", "a1-b2-c3", "plink_1")
	s.measured(`usher_log_lines_total{level="error"} 1`)
}
