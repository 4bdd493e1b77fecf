package api

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/live"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/squeeze"
	"github.com/usher-cinema/usher/internal/web/stall"
)

// stalledAfter is how long a viewer may take to accept one event.
const stalledAfter = 30 * time.Second

func (s server) seatRoutes() []route {
	return group("Seats",
		handleRaw[none, booking.SeatMap](route{
			Method: "GET", Path: "/v1/shows/{id}/seats", ID: "getSeats", Summary: "Get a show's seat map",
			Description: "It is compressed for a client that takes gzip, and answers 304 to an If-None-Match with its ETag.",
		}, web.Load((*call).id, s.seatMap)),
		handleRaw[none, live.Update](route{
			Method: "GET", Path: "/v1/shows/{id}/events", ID: "watchSeats",
			Summary: "Watch a show's seats", Media: "text/event-stream",
			Description: `Server-sent events. A "snapshot" has every seat, and a "change" those that differ. ` +
				"Each event's id is the map's version. With Last-Event-ID, any server carries on from there, " +
				"with a snapshot where it must.",
			Query: []parameter{{"version", "The version of the seat map that the client has, if it sends no Last-Event-ID"}},
		}, web.Load((*call).id, s.watch)),
	)
}

func (s server) seatMap(c *call, id catalog.ID) error {
	seats, err := s.viewedSeats(c, id)
	if err != nil {
		return err
	}
	header := c.w.Header()
	ending := `"`
	if own := seats.For(c.caller.Channel()); own != seats {
		seats, ending = own, `-own"`
	}
	tag := `W/"` + strconv.FormatInt(seats.Version, 10) + "-" + strconv.FormatInt(seats.Clock.UnixMilli(), 10) + ending
	header.Set("ETag", tag)
	header.Set("Cache-Control", "no-cache")
	keepPrivate(c, seats.Show.Visibility)
	header.Set("Vary", "Accept-Encoding")
	if c.Header.Get("If-None-Match") == tag {
		c.w.WriteHeader(http.StatusNotModified)
		return nil
	}
	body, err := seats.Rendered("json", func() ([]byte, error) { return json.Marshal(seats.Map()) })
	if err == nil && squeeze.Accepted(c.Request) {
		header.Set("Content-Encoding", "gzip")
		body, err = seats.Rendered("gzip", func() ([]byte, error) { return squeeze.Append(nil, body), nil })
	}
	if err == nil {
		header.Set("Content-Length", strconv.Itoa(len(body)))
		write(c.w, http.StatusOK, mediaJSON, body)
	}
	return err
}

func (s server) watch(c *call, id catalog.ID) error {
	end, err := s.Limits.Stream(c.caller.Client)
	if err != nil {
		return err
	}
	defer end()
	seats, err := s.viewedSeats(c, id)
	if err != nil {
		return err
	}
	// A version that cannot be parsed counts as none, and gets a snapshot.
	seen, _ := strconv.ParseInt(cmp.Or(c.Header.Get("Last-Event-ID"), c.query("version")), 10, 64)
	viewer, err := s.Live.WatchFrom(c.Context(), c.caller.Channel(), seats, seen)
	if err != nil {
		return err
	}
	defer viewer.Close()
	header := c.w.Header()
	header.Set("Content-Type", "text/event-stream")
	header.Set("Cache-Control", "no-cache")
	header.Set("X-Accel-Buffering", "no") // or nginx holds events back
	// The server's own deadlines would end the stream. Where they cannot be moved, the client reconnects.
	stream := http.NewResponseController(c.w)
	_ = stream.SetReadDeadline(time.Time{})
	_, _ = io.WriteString(c.w, "retry: 2000\n\n") // a failure shows at the flush
	for event := viewer.First; c.Method != http.MethodHead; {
		_ = stream.SetWriteDeadline(time.Now().Add(stalledAfter))
		stall.Write(c.w, event)
		if stream.Flush() != nil {
			break
		}
		event = viewer.Next(c.Context())
		if event == nil {
			break
		}
	}
	return nil
}
