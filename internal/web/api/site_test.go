package api_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/web/api"
)

// site is one server with the cinema Regal. Every answer that it gives is checked against the OpenAPI document.
type site struct {
	*testapp.App
	mux *http.ServeMux
	// evening and matinee are the paths of the two shows.
	evening, matinee string
	// public has no credential, and staff a key with every right.
	public, staff client
}

func newSite(t *testing.T, db, venueKeys string, c app.Config) *site {
	s := site{}.serve(testapp.Setup{Settings: venueKeys, Config: c}.Open(t, db))
	s.evening, s.matinee = "/v1/shows/"+s.Evening.String(), "/v1/shows/"+s.Matinee.String()
	s.staff = s.key(keys.Scope{})
	return s
}

// start returns a further server on the same database, with the same clients.
func (s *site) start() *site { return s.serve(s.AnotherWith(app.Config{})) }

func (s site) serve(a *testapp.App) *site {
	s.App, s.mux = a, http.NewServeMux()
	api.Register(s.mux, s.App.App)
	s.public.site, s.staff.site = &s, &s
	return &s
}

func (s *site) key(scope keys.Scope) client {
	s.Helper()
	secret, err := s.Keys.Create(s.Context(), rand.Text(), scope)
	if err != nil {
		s.Fatal(err)
	}
	return s.bearer(secret)
}

func (s *site) bearer(secret string) client { return s.public.with("Authorization", "Bearer "+secret) }

func (s *site) guest() client {
	s.Helper()
	return s.bearer(s.public.post("/v1/sessions", "").is(201).at("token"))
}

// client makes requests with some headers.
type client struct {
	site   *site
	header http.Header
}

func (c client) with(name, value string) client {
	c.header = c.header.Clone()
	if c.header == nil {
		c.header = http.Header{}
	}
	c.header.Add(name, value)
	return c
}

func (c client) buyer(reference string) client { return c.with("Usher-Buyer", reference) }
func (c client) keyed(key string) client       { return c.with("Idempotency-Key", key) }
func (c client) get(target string) answer      { return c.do("GET", target, "") }
func (c client) post(target, body string) answer {
	return c.do("POST", target, body)
}

func (c client) do(method, target, body string) answer {
	return c.send(method, target, strings.NewReader(body))
}

func (c client) send(method, target string, body io.Reader) answer {
	t := c.site.TB
	request, recorder := httptest.NewRequestWithContext(t.Context(), method, target, body), httptest.NewRecorder()
	if c.header != nil {
		request.Header = c.header
	}
	c.site.mux.ServeHTTP(recorder, request)
	a := answer{recorder, t, method + " " + target}
	if err := conforms(request, recorder); err != nil {
		t.Errorf("%s: %v", a, err)
	}
	return a
}

// hold takes seats, separated by spaces, and returns the booking's path.
func (c client) hold(show, seats string) string {
	c.site.Helper()
	return "/v1/bookings/" + c.post(show+"/bookings", seatsBody(seats)).is(201).at("id")
}

// pay confirms a booking as staff.
func (s *site) pay(booking string) {
	s.Helper()
	s.staff.post(booking+"/confirm", paymentBody(rand.Text(), "success", s.staff.get(booking).at("total"))).is(200).has("status", "confirmed")
}

func seatsBody(seats string) string {
	return `{"seats": ["` + strings.ReplaceAll(seats, " ", `", "`) + `"]}`
}

func paymentBody(id, status, amount string) string {
	return fmt.Sprintf(`{"payment": {"id": %q, "status": %q, "amount": %s}}`, id, status, amount)
}

type answer struct {
	*httptest.ResponseRecorder
	t       testing.TB
	request string
}

func (a answer) String() string {
	return fmt.Sprintf("%.100s gave %d %.600s", a.request, a.Code, a.Body)
}

func (a answer) is(status int) answer {
	a.t.Helper()
	if a.Code != status {
		a.t.Fatalf("%s; want %d", a, status)
	}
	return a
}

// refused wants a problem of this name.
func (a answer) refused(status int, name string) answer {
	a.t.Helper()
	if a.Code != status || path.Base(a.at("type")) != name || a.at("status") != strconv.Itoa(status) {
		a.t.Errorf("%s; want %d %s", a, status, name)
	}
	return a
}

func (a answer) saying(words string) {
	a.t.Helper()
	if !strings.Contains(a.at("detail"), words) {
		a.t.Errorf("%s; want it to say %q", a, words)
	}
}

func (a answer) has(member, want string) answer {
	a.t.Helper()
	if got := a.at(member); got != want {
		a.t.Errorf("%s: %s is %q, want %q", a, member, got, want)
	}
	return a
}

// at prints a member of the JSON body, or "" for none. In a path such as "items.0.id",
// "*" stands for every item of a list, and the results are joined by spaces.
func (a answer) at(member string) string {
	var body any
	decoder := json.NewDecoder(strings.NewReader(a.Body.String()))
	if decoder.UseNumber(); decoder.Decode(&body) != nil {
		return ""
	}
	return strings.Join(pick(body, strings.Split(member, ".")), " ")
}

func pick(value any, steps []string) (found []string) {
	if len(steps) == 0 && value != nil {
		return []string{fmt.Sprint(value)}
	}
	switch value := value.(type) {
	case map[string]any:
		return pick(value[steps[0]], steps[1:])
	case []any:
		for i, item := range value {
			if steps[0] == "*" || steps[0] == strconv.Itoa(i) {
				found = append(found, pick(item, steps[1:])...)
			}
		}
	}
	return found
}
