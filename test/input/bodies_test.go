package input

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/web/api"
)

// endless never ends, and counts what is taken of it.
type endless struct{ taken int64 }

func (e *endless) Read(into []byte) (int, error) {
	e.taken += int64(copy(into, filler))
	return min(len(into), len(filler)), nil
}

var filler = strings.Repeat("a", 4096)

func TestABodyPastALimitIsRefusedInLittleMemory(t *testing.T) {
	a, show := open(t)
	mux, key := http.NewServeMux(), testkit.Get(a.Keys.Create(t.Context(), "all", keys.Scope{}))
	api.Register(mux, a.App)
	send := func(route string, body io.Reader, length int64) *httptest.ResponseRecorder {
		method, path, _ := strings.Cut(route, " ")
		request, answer := httptest.NewRequestWithContext(t.Context(), method, path, body), httptest.NewRecorder()
		request.ContentLength, request.Header = length, http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}}
		mux.ServeHTTP(answer, request)
		return answer
	}
	hold := "POST /v1/shows/" + show.String() + "/bookings"
	for route, limit := range map[string]int64{
		hold: 64 << 10, "PUT /v1/brand/logo": 2 * megabyte, "POST /v1/providers/stripe/webhook": megabyte, "POST /v1/imports": 32 * megabyte,
	} {
		for length, mayRead := range map[int64]int64{limit + 1: 0, -1: limit} {
			if mayRead > 2*megabyte {
				continue // slow under the race detector, and the same code
			}
			body := new(endless)
			within(t, uint64(1+6*mayRead/megabyte), func() {
				answer := send(route, io.MultiReader(strings.NewReader(`{"name":"`), body), length)
				if answer.Code != http.StatusRequestEntityTooLarge || body.taken > mayRead {
					t.Errorf("%s of length %d: read %d bytes, and got %d %s", route, length, body.taken, answer.Code, answer.Body)
				}
			})
		}
	}
	within(t, 2, func() {
		if answer := send(hold, strings.NewReader(strings.Repeat("[", 60_000)), -1); !strings.Contains(answer.Body.String(), "exceeded max depth") {
			t.Errorf("deep JSON: got %d %s", answer.Code, answer.Body)
		}
	})
}
