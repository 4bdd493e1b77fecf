package baseline

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

// A seatReader is a seller that has a row for each seat.
type seatReader interface {
	readSeats(ctx context.Context, show int64, each func(seat string, heldUntil int64)) error
}

// seatMap queries and encodes a show's seats for each request. The plan is in memory, so only their states are read.
func seatMap(seller seatReader) http.HandlerFunc {
	plan, place := make([]booking.Seat, len(load.Seats)), map[string]int{}
	for i, id := range load.Seats {
		row, column := i/load.Standard.SeatsPerRow, i%load.Standard.SeatsPerRow
		place[id], plan[i] = i, booking.Seat{Price: seatPrice, Seat: catalog.Seat{
			ID: id, Row: load.RowName(row), Number: column + 1, X: float64(column), Y: float64(row),
			Class: "regular", Kind: catalog.Standard, Joined: column%(load.Standard.SeatsPerRow/2) > 0,
		}}
	}
	type scratch struct {
		seats []booking.Seat
		body  bytes.Buffer
	}
	spare := sync.Pool{New: func() any { return new(scratch) }}
	return func(w http.ResponseWriter, r *http.Request) {
		s := spare.Get().(*scratch)
		defer spare.Put(s)
		s.seats = append(s.seats[:0], plan...)
		s.body.Reset()

		show, _ := strconv.ParseInt(r.PathValue("id"), 10, 64) // what is no id has no seats
		now := time.Now().UnixMicro()
		err := seller.readSeats(withoutCancel(r), show, func(seat string, heldUntil int64) {
			status := booking.Available
			if heldUntil == math.MaxInt64 {
				status = booking.Booked
			} else if heldUntil > now {
				status = booking.Held
			}
			s.seats[place[seat]].Status = status
		})
		if err == nil {
			err = json.NewEncoder(&s.body).Encode(struct {
				Show     int64          `json:"show,string"`
				Currency string         `json:"currency"`
				Seats    []booking.Seat `json:"seats"`
			}{show, "INR", s.seats})
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(s.body.Len()))
		_, _ = w.Write(s.body.Bytes()) // a client that has gone cannot be told
	}
}
