//go:build linux

package soak

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
)

// calm breaks nothing. It times the live map under the round's load.
var calm = failure{name: "none", weight: 1, strike: timeLiveMap}

// timeLiveMap holds seats on one server, and times each from its answer to its arrival at a viewer on the next.
func timeLiveMap(r *round) {
	i := r.random.IntN(len(r.servers))
	seller, watched := r.servers[i], r.servers[(i+1)%len(r.servers)]
	show := takeShow(&r.roomy)
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	defer cancel()
	watch, err := http.NewRequestWithContext(ctx, "GET", fmt.Sprintf("http://%s/v1/shows/%s/events", watched.address, show), nil)
	must(r.t, err)
	stream, err := r.client.http.Do(watch)
	must(r.t, err)
	defer stream.Body.Close()
	lines, version := bufio.NewScanner(stream.Body), int64(-1)
	awaitHeld := func(seat string) {
		for lines.Scan() {
			data, ok := strings.CutPrefix(lines.Text(), "data: ")
			if !ok {
				continue
			}
			var update booking.SeatMap
			must(r.t, json.Unmarshal([]byte(data), &update))
			if update.Version <= version {
				r.t.Fatalf("the live map went from version %d to %d", version, update.Version)
			}
			version = update.Version
			if slices.ContainsFunc(update.Seats, func(s booking.Seat) bool { return s.ID == seat && s.Status == booking.Held }) {
				return
			}
		}
		r.t.Fatalf("the live map never showed %s as held: %v", seat, lines.Err())
	}
	for range 5 {
		time.Sleep(time.Duration(r.random.IntN(100)) * time.Millisecond) // to fall anywhere between two of the server's looks
		var b booking.Booking
		take := request{"POST", fmt.Sprintf("/v1/shows/%s/bookings", show), rand.Text(), &booking.Request{Count: 1}}
		await(r.t, "a seat was held", func() bool { return r.client.send(patience, seller, take, &b) == done })
		answeredAt := time.Now()
		awaitHeld(b.Seats[0])
		r.lags = append(r.lags, time.Since(answeredAt))
	}
}
