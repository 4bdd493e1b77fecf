package sales_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

// The model says in the plainest way what one show should answer. It shares no code with the rules,
// and keeps nothing that it can work out: who has a seat is found by looking through the bookings.

// modelBlocks is the room, by the stretches between its aisles.
var modelBlocks = []string{"A1 A2", "A3 A4 A5 A6", "A7 A8", "B1 B2", "B3 B4 B5 B6", "B7 B8", "C3 C4 C5 C6", "C7 C8"}

var modelSeats = strings.Fields(strings.Join(modelBlocks, " "))

type modelShow struct {
	// changedAt is the time of the last change, and now that of the present command.
	changedAt, now time.Time
	bookings       []*modelBooking
	keys           map[string]modelKey
	// payments has those of every show.
	payments map[string]*modelPayment
}

type modelBooking struct {
	id             booking.ID
	buyer          string
	status         booking.Status
	seats          []string
	total, owed    int64
	made, deadline time.Time
	open           int // pending payments
}

type modelPayment struct {
	of      *modelBooking
	status  booking.PaymentStatus
	amount  int64
	refusal fault.Code
}

type modelKey struct {
	request string
	answer  *modelBooking
	at      time.Time
}

// verdict is a booking or else a refusal. Only money and failed payments are both refused and recorded.
type verdict struct {
	booking  *modelBooking
	refusal  fault.Code
	recorded bool
}

func priceOf(seats []string) (total int64) {
	for _, seat := range seats {
		total += map[byte]int64{'A': 20000, 'B': 35000, 'C': 20000}[seat[0]]
	}
	return total
}

func (m *modelShow) settle(clock time.Time) {
	m.now = clock
	if clock.Before(m.changedAt) {
		m.now = m.changedAt
	}
	for _, b := range m.bookings {
		if b.status == booking.Pending && !m.now.Before(b.deadline) {
			b.status, m.changedAt = booking.Expired, m.now
		}
	}
}

// decide applies a rule under an idempotency key, which may be empty.
func (m *modelShow) decide(key, request string, rule func() verdict) verdict {
	known, seen := m.keys[key]
	seen = seen && m.now.Sub(known.at) <= 7*24*time.Hour
	switch {
	case seen && known.request != request:
		return verdict{refusal: fault.IdempotencyMismatch}
	case seen && known.answer != nil:
		return verdict{booking: known.answer}
	}
	v := rule()
	if key != "" && !seen && (v.recorded || v.booking != nil) {
		m.keys[key], v.recorded = modelKey{request, v.booking, m.now}, true
	}
	if v.recorded {
		m.changedAt = m.now
	}
	return v
}

func (m *modelShow) ownerOf(seat string) *modelBooking {
	for _, b := range m.bookings {
		if (b.status == booking.Pending || b.status == booking.Confirmed) && slices.Contains(b.seats, seat) {
			return b
		}
	}
	return nil
}

func (m *modelShow) free(seats []string, own *modelBooking) bool {
	return !slices.ContainsFunc(seats, func(seat string) bool { return m.ownerOf(seat) != nil && m.ownerOf(seat) != own })
}

func (m *modelShow) seatMap() string {
	var taken []string
	for _, seat := range modelSeats {
		if b := m.ownerOf(seat); b != nil {
			taken = append(taken, seat+map[booking.Status]string{booking.Pending: ":held", booking.Confirmed: ":booked"}[b.status])
		}
	}
	return strings.Join(taken, " ")
}

// choose gives the seats for a request. For best available it takes the engine's choice, if that is a block that fits.
func (m *modelShow) choose(r booking.Request, own *modelBooking, chosen []string) (seats []string, refusal fault.Code) {
	if r.Count == 0 {
		if !m.free(r.Seats, own) {
			return nil, fault.SeatsTaken
		}
		return slices.Sorted(slices.Values(r.Seats)), ""
	}
	refusal = fault.NoSeatsTogether
	for _, text := range modelBlocks {
		for block := strings.Fields(text); len(block) >= r.Count; block = block[1:] {
			if m.free(block[:r.Count], own) && (seats == nil || slices.Equal(block[:r.Count], chosen)) {
				seats, refusal = block[:r.Count], ""
			}
		}
	}
	return seats, refusal
}

func (m *modelShow) hold(buyer string, r booking.Request, chosen []string) verdict {
	seats, refusal := m.choose(r, nil, chosen)
	if refusal != "" {
		return verdict{refusal: refusal}
	}
	b := &modelBooking{buyer: buyer, status: booking.Pending, seats: seats, total: priceOf(seats), made: m.now, deadline: m.now.Add(5 * time.Minute)}
	m.bookings = append(m.bookings, b)
	return verdict{booking: b, recorded: true}
}

func (b *modelBooking) whyNotHeld() fault.Code {
	return map[booking.Status]fault.Code{
		booking.Confirmed: fault.AlreadyPaid, booking.Expired: fault.HoldExpired, booking.Cancelled: fault.BookingCancelled,
	}[b.status]
}

func (m *modelShow) change(b *modelBooking, r booking.Request, chosen []string) verdict {
	if b.status != booking.Pending {
		return verdict{refusal: b.whyNotHeld()}
	}
	seats, refusal := m.choose(r, b, chosen)
	if refusal != "" {
		return verdict{refusal: refusal}
	}
	moved := !slices.Equal(seats, b.seats)
	b.seats, b.total = seats, priceOf(seats)
	return verdict{booking: b, recorded: moved}
}

// cancel is for the whole booking or, if that is paid for and has it, for one seat.
func (b *modelBooking) cancel(seat string) verdict {
	switch {
	case b.status == booking.Expired, b.status == booking.Cancelled:
		return verdict{booking: b}
	case b.status == booking.Pending:
		b.status = booking.Cancelled
	case seat == "", slices.Equal(b.seats, []string{seat}):
		b.status, b.owed = booking.Cancelled, b.owed+priceOf(b.seats)
	case !slices.Contains(b.seats, seat):
		return verdict{booking: b}
	default:
		b.seats = slices.DeleteFunc(slices.Clone(b.seats), func(s string) bool { return s == seat })
		b.owed += priceOf([]string{seat})
	}
	return verdict{booking: b, recorded: true}
}

func (m *modelShow) report(b *modelBooking, r booking.Report) verdict {
	p, known := m.payments[r.ID]
	if !known {
		p = &modelPayment{of: b}
	}
	news := !known || r.Status != booking.PaymentPending && r.Status != p.status && p.status != booking.PaymentSuccess
	switch {
	case p.of != b, !news && r.Status == booking.PaymentSuccess && r.Amount != p.amount:
		return verdict{refusal: fault.PaymentConflict}
	case news && r.Status == booking.PaymentPending && b.status != booking.Pending:
		return verdict{refusal: b.whyNotHeld()}
	case news:
		m.payments[r.ID] = p
		m.record(b, p, r)
	}
	switch {
	case r.Status == booking.PaymentSuccess && p.refusal != "":
		return verdict{refusal: p.refusal, recorded: news}
	case r.Status != booking.PaymentSuccess && b.status == booking.Expired:
		return verdict{refusal: fault.HoldExpired, recorded: news}
	}
	return verdict{booking: b, recorded: news}
}

func (m *modelShow) record(b *modelBooking, p *modelPayment, r booking.Report) {
	if p.status == booking.PaymentPending {
		b.open--
	}
	p.status, p.amount = r.Status, r.Amount
	switch {
	case r.Status == booking.PaymentPending:
		b.open++
		b.deadline = slices.MinFunc([]time.Time{m.now.Add(10 * time.Minute), b.made.Add(15 * time.Minute)}, time.Time.Compare)
	case r.Status == booking.PaymentFailed:
		if b.status == booking.Pending && b.open == 0 {
			b.status = booking.Cancelled
		}
	case b.status != booking.Pending:
		p.refusal, b.owed = b.whyNotHeld(), b.owed+r.Amount
	case r.Amount != b.total:
		p.refusal, b.owed = fault.WrongAmount, b.owed+r.Amount
	default:
		b.status = booking.Confirmed
	}
}

func (v verdict) String() string {
	if b := v.booking; b != nil {
		return describeBooking(b.id, b.buyer, b.status, b.seats, b.total, b.owed, b.deadline)
	}
	return string(v.refusal)
}

func describeBooking(id booking.ID, buyer string, status booking.Status, seats []string, total, owed int64, deadline time.Time) string {
	if status == booking.Cancelled {
		seats = nil // it lists every seat that it has had
	}
	return fmt.Sprintf("%s of %s: %s %v for %d, owed %d, until %s", id, buyer, status, seats, total, owed, deadline.UTC().Format(time.StampMilli))
}
