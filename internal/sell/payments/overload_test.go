package payments_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
	"github.com/usher-cinema/usher/internal/web/api"
)

func TestAFullQueueTurnsThePublicAwayAndLetsMoneyGoFirst(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		const room = 4
		c = c.server(func(config *app.Config) {
			config.Engine.MaxQueue, config.Engine.MaxBatch, config.Engine.Lanes = room, 1, 1
		})
		c.listen()
		mux := http.NewServeMux()
		api.Register(mux, c.App.App)
		key, err := c.Keys.Create(c.Context(), "till", keys.Scope{})
		c.Must(err)
		guest := c.Customers.Guest()
		send := func(ctx context.Context, secret, route, body string) *httptest.ResponseRecorder {
			method, path, _ := strings.Cut(route, " ")
			request, answer := httptest.NewRequestWithContext(ctx, method, path, strings.NewReader(body)), httptest.NewRecorder()
			request.Header.Set("Authorization", "Bearer "+secret)
			mux.ServeHTTP(answer, request)
			return answer
		}
		atTill, online := c.holdFor(guest.Buyer, booking.Request{Seats: []string{"A1"}}), c.Hold("A2")
		page := c.checkout(online)
		own, holds := "/v1/bookings/"+atTill.ID.String(), "POST /v1/shows/"+c.Evening.String()+"/bookings"

		var answers [room + 1]*httptest.ResponseRecorder
		var calls []func(context.Context)
		for i := range room {
			calls = append(calls, func(ctx context.Context) { answers[i] = send(ctx, guest.Token, "GET "+own, "") })
		}
		// The engine stands still, so whatever is answered in here has not waited for it.
		calls = append(calls, func(context.Context) {
			for _, route := range []string{holds, "GET " + own, "PATCH " + own, "POST " + own + "/payments"} {
				if a := send(c.Context(), guest.Token, route, ""); a.Code != http.StatusServiceUnavailable || a.Header().Get("Retry-After") == "" {
					c.Errorf("%s gave %d %s", route, a.Code, a.Body)
				}
			}
			if err := c.Pay(page); err != nil {
				c.Error(err)
			}
			c.Flush()
		}, func(ctx context.Context) {
			payment := fmt.Sprintf(`{"payment": {"id": "p", "status": "success", "amount": %d}}`, atTill.Total)
			answers[room] = send(ctx, key, "POST "+own+"/confirm", payment)
		})
		testengine.Together(c.Context(), c.Engine, c.Evening, calls...)

		// The reads came first, and yet they all saw the confirmation.
		for i, a := range answers {
			if a.Code != http.StatusOK || !strings.Contains(a.Body.String(), `"status":"confirmed"`) {
				c.Errorf("request %d gave %d %s", i, a.Code, a.Body)
			}
		}

		// The webhook was taken meanwhile, so its work is due although the clock stands still. A flood cannot stop that.
		flooding, stop := context.WithCancel(c.Context())
		var flood sync.WaitGroup
		for range 4 * room {
			flood.Go(func() {
				for flooding.Err() == nil {
					_, _ = c.TryHold(staff.For("bot"), c.Evening, booking.Request{Seats: []string{"A1"}}) // refused one way or another
					runtime.Gosched()
				}
			})
		}
		c.Work()
		stop()
		flood.Wait()
		c.expect(online, "confirmed | success")
	})
}
