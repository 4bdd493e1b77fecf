package baseline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync"

	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

// seatMap answers with as many bytes as Usher's map of a show that is half sold, which it has encoded beforehand.
func seatMap() http.HandlerFunc {
	seats := make([]booking.Seat, len(load.Seats))
	for i, id := range load.Seats {
		row, column := i/load.Standard.SeatsPerRow, i%load.Standard.SeatsPerRow
		seats[i] = booking.Seat{Status: booking.Held, Price: seatPrice, Seat: catalog.Seat{
			ID: id, Row: load.RowName(row), Number: column + 1, X: float64(column), Y: float64(row),
			Class: "regular", Kind: catalog.Standard, Joined: column%(load.Standard.SeatsPerRow/2) > 0,
		}}
	}
	// With every seat held, it is never behind the sale.
	encoded, _ := json.Marshal(seats) // cannot fail
	encoded = append(encoded, bytes.Repeat([]byte(" "), len(seats)/2*(len(booking.Available)-len(booking.Held)))...)

	var answers sync.Map
	return func(w http.ResponseWriter, r *http.Request) {
		show := r.PathValue("id")
		answer, known := answers.Load(show)
		if !known {
			answer = fmt.Appendf(nil, `{"show":%q,"currency":"INR","seats":%s}`, show, encoded)
			answers.Store(show, answer)
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(answer.([]byte))))
		_, _ = w.Write(answer.([]byte)) // a client that has gone cannot be told
	}
}
