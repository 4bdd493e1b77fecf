// Package baseline holds the other ways to sell a seat that Usher is measured against.
//
// They get Usher's HTTP stack, requests and key check, and are spared the rest of its work:
// they look up no retry, keep no event log and charge one price for every seat.
package baseline

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/bench/load"
)

const (
	holdTime  = 5 * time.Minute
	seatPrice = 24000
	maxBody   = 64 << 10
)

// Seller is one way to sell seats.
type Seller interface {
	// Hold takes all of a booking's seats, or takes none and names those that others have.
	Hold(ctx context.Context, b *Booking) (taken []string, err error)
	// Confirm pays for the hold with the booking's id, and fills in its show and seats.
	Confirm(ctx context.Context, b *Booking, p Payment) error
	// Audit counts what is stored, and fails if that contradicts itself.
	Audit(ctx context.Context) (load.Totals, error)
	Close() error
}

// Booking has the fields of Usher's answer.
type Booking struct {
	ID          int64     `json:"id,string"`
	Show        int64     `json:"show,string"`
	Status      string    `json:"status"`
	Seats       []string  `json:"seats"`
	Total       int64     `json:"total"`
	Currency    string    `json:"currency"`
	CreatedAt   time.Time `json:"created_at"`
	ExpiresAt   time.Time `json:"expires_at"`
	RefundTotal int64     `json:"refund_total"`
	RefundDue   int64     `json:"refund_due"`
	Lines       []line    `json:"lines"`
	Payments    []Payment `json:"payments,omitempty"`
}

type line struct {
	Kind  string `json:"kind"`
	Seat  string `json:"seat"`
	Price int64  `json:"price"`
}

func (b *Booking) itemised() *Booking {
	b.Lines = make([]line, len(b.Seats))
	for i, seat := range b.Seats {
		b.Lines[i] = line{Kind: "ticket", Seat: seat, Price: seatPrice}
	}
	return b
}

// Payment is money that the caller has taken.
type Payment struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Amount int64  `json:"amount"`
}

type problem struct {
	Type   string   `json:"type"`
	Title  string   `json:"title"`
	Status int      `json:"status"`
	Detail string   `json:"detail"`
	Seats  []string `json:"seats,omitempty"`
}

var (
	errTaken      = errors.New("seats are taken")
	errNotPayable = errors.New("no live hold has this id and total")
)

// ShowIDs names shows 1 to n, which are those that a baseline sells.
func ShowIDs(n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = strconv.Itoa(i + 1)
	}
	return ids
}

type handler struct {
	seller Seller
	lastID atomic.Int64
}

// Handler serves Usher's hold and confirm routes from a seller, a poll and a seat map that look nothing up,
// and the totals at GET /audit.
func Handler(seller Seller, authenticate func(ctx context.Context, key string) error) http.Handler {
	h := &handler{seller: seller}
	mux := http.NewServeMux()
	route := func(pattern string, serve func(*http.Request) (int, any)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			var status int
			var answer any
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			if err := authenticate(r.Context(), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")); err != nil {
				status, answer = failure(http.StatusUnauthorized, err)
			} else {
				status, answer = serve(r)
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(answer) // a client that has gone cannot be told
		})
	}
	route("POST /v1/shows/{id}/bookings", h.hold)
	route("POST /v1/bookings/{id}/confirm", h.confirm)
	route("GET /v1/shows/{id}/queue/{token}", poll)
	route("GET /audit", h.audit)
	mux.HandleFunc("GET /v1/shows/{id}/seats", seatMap())
	mux.HandleFunc("GET /readyz", func(http.ResponseWriter, *http.Request) {})
	return mux
}

func (h *handler) hold(r *http.Request) (int, any) {
	var body struct {
		Seats []string `json:"seats"`
	}
	show, err := decode(r, &body)
	if err != nil {
		return failure(http.StatusBadRequest, err)
	}
	now := time.Now()
	booking := &Booking{
		ID: h.lastID.Add(1), Show: show, Status: "pending", Seats: body.Seats,
		Total: seatPrice * int64(len(body.Seats)), Currency: "INR", CreatedAt: now, ExpiresAt: now.Add(holdTime),
	}
	taken, err := h.seller.Hold(withoutCancel(r), booking)
	switch {
	case err != nil:
		return failure(http.StatusInternalServerError, err)
	case len(taken) > 0:
		return http.StatusConflict, problem{
			Type: "/problems/seats-taken", Title: "Seats taken", Status: http.StatusConflict,
			Detail: "these seats are taken: " + strings.Join(taken, ", "), Seats: taken,
		}
	}
	return http.StatusCreated, booking.itemised()
}

func (h *handler) confirm(r *http.Request) (int, any) {
	var body struct {
		Payment Payment `json:"payment"`
	}
	id, err := decode(r, &body)
	if err != nil {
		return failure(http.StatusBadRequest, err)
	}
	booking := &Booking{ID: id, Status: "confirmed", Total: body.Payment.Amount, Currency: "INR", Payments: []Payment{body.Payment}}
	if err := h.seller.Confirm(withoutCancel(r), booking, body.Payment); err != nil {
		return failure(http.StatusInternalServerError, err)
	}
	return http.StatusOK, booking.itemised()
}

func poll(r *http.Request) (int, any) {
	return http.StatusOK, struct {
		Status    string `json:"status"`
		Token     string `json:"token"`
		PollAfter int    `json:"poll_after"`
		Turn      int    `json:"turn"`
		Position  int    `json:"position"`
		Wait      int    `json:"wait"`
		SeatsFree int    `json:"seats_free"`
	}{"waiting", r.PathValue("token"), 10, 7200, 7000, 1050, 400}
}

func (h *handler) audit(r *http.Request) (int, any) {
	totals, err := h.seller.Audit(r.Context())
	if err != nil {
		return failure(http.StatusInternalServerError, err)
	}
	return http.StatusOK, totals
}

func decode(r *http.Request, body any) (id int64, err error) {
	if err := json.NewDecoder(r.Body).Decode(body); err != nil {
		return 0, err
	}
	return strconv.ParseInt(r.PathValue("id"), 10, 64)
}

// withoutCancel spares the drivers from watching for cancellation, which costs them on every statement.
func withoutCancel(r *http.Request) context.Context { return context.WithoutCancel(r.Context()) }

func failure(status int, err error) (int, any) {
	return status, problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: err.Error()}
}

// Empty grants every request and stores nothing. It shows what HTTP alone costs.
type Empty struct{}

// Hold implements [Seller].
func (Empty) Hold(context.Context, *Booking) ([]string, error) { return nil, nil }

// Confirm implements [Seller].
func (Empty) Confirm(context.Context, *Booking, Payment) error { return nil }

// Audit implements [Seller].
func (Empty) Audit(context.Context) (load.Totals, error) { return load.Totals{}, nil }

// Close implements [Seller].
func (Empty) Close() error { return nil }
