//go:build linux

package soak

import (
	"fmt"
	"net/http"
	"syscall"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

func holdOne(show catalog.ID, key string) request {
	return request{"POST", fmt.Sprintf("/v1/shows/%s/bookings", show), key, &booking.Request{Count: 1, Name: new(key)}}
}

// expect makes one attempt, which must succeed.
func expect[T any](t *testing.T, c *client, to *server, r request) (answer T) {
	t.Helper()
	if outcome := c.send(patience, to, r, &answer); outcome != done {
		t.Fatalf("%s %s on %s: %s", r.method, r.path, to.name, outcome)
	}
	return answer
}

func TestThreeServersThatStartTogetherOnAnEmptyDatabaseActAsOne(t *testing.T) {
	t.Parallel()
	s := onPostgres(t, 2)

	t.Run("any server answers any request", func(t *testing.T) {
		show := takeShow(&s.roomy)
		for i := range s.servers {
			first, second, third := s.servers[i], s.servers[(i+1)%3], s.servers[(i+2)%3]
			buyer := &client{http: s.client.http}
			buyer.key = expect[struct{ Token string }](t, &s.client, first, request{method: "POST", path: "/v1/sessions"}).Token
			b := expect[booking.Booking](t, buyer, second, holdOne(show, "tap"))
			if again := expect[booking.Booking](t, buyer, third, holdOne(show, "tap")); again.ID != b.ID {
				t.Fatalf("one key made %s and %s", b.ID, again.ID)
			}
			path := "/v1/bookings/" + b.ID.String()
			must(t, s.provider.Pay(expect[booking.Started](t, buyer, first, request{method: "POST", path: path + "/payments"}).URL))
			await(t, "the booking was confirmed", func() bool {
				return expect[booking.Booking](t, buyer, second, request{method: "POST", path: path + "/payments/check"}).Status == booking.Confirmed
			})
			codes := map[string]bool{}
			for _, each := range s.servers {
				codes[expect[catalog.Page[booking.Ticket]](t, buyer, each, request{method: "GET", path: path + "/tickets"}).Items[0].Code] = true
			}
			b = expect[booking.Booking](t, buyer, third, request{method: "POST", path: path + "/cancel"})
			if len(codes) != 1 || stageOf(&b) != refunded {
				t.Fatalf("the ticket has the codes %v, and its booking ends %s", codes, stageOf(&b))
			}
		}
	})

	t.Run("a shutdown finishes the work that was accepted", func(t *testing.T) {
		_, err := s.checkMoney(backlog) // after which the next commit is this test's
		must(t, err)
		leaving, outcome := s.servers[0], make(chan fault.Code, 1)
		var b booking.Booking
		take := holdOne(takeShow(&s.roomy), "last")
		release := leaving.proxy.catchAfter(t, beforeWrites, func() { outcome <- s.client.send(patience, leaving, take, &b) })
		leaving.signal(syscall.SIGTERM)
		await(t, "the server turned newcomers away", func() bool {
			status := leaving.probe("/readyz")
			return status != http.StatusOK
		})
		release(false)
		if got := <-outcome; got != done {
			t.Fatalf("the hold that was under way: %s", got)
		}
		must(t, leaving.wait())
		expect[booking.Booking](t, &s.client, s.servers[1], request{method: "GET", path: "/v1/bookings/" + b.ID.String()})
	})

	t.Run("a server whose clock is put back still ends holds and sends messages", func(t *testing.T) {
		for _, other := range s.servers[:2] {
			if other.running() {
				must(t, other.stop(syscall.SIGTERM))
			}
		}
		alone := s.servers[2]
		b := expect[booking.Booking](t, &s.client, alone, holdOne(takeShow(&s.contested), "lapses"))
		alone.setClock(-time.Hour)
		await(t, "the hold's end was announced", func() bool { return s.hasHeard(message{b.ID, booking.EventExpired}) })
	})
}
