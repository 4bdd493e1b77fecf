package api

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/throttle"
)

// The codes that only HTTP has.
const (
	wrongMethod fault.Code = "method-not-allowed"
	internal    fault.Code = "internal-error"
)

// problemPath begins each problem's type, which thus leads to its entry in the docs.
const problemPath = "/docs/problems/"

// problem is an RFC 9457 problem.
type problem struct {
	Type   string   `json:"type" doc:"Ends in the problem's name"`
	Title  string   `json:"title"`
	Status int      `json:"status"`
	Detail string   `json:"detail" doc:"For people; do not parse it"`
	Seats  []string `json:"seats,omitempty" doc:"The seats at fault"`
	// Request is left out unless the log has a line for the request.
	Request string `json:"request,omitempty" doc:"The id of the request in the server's log, also given in X-Request-Id"`
}

type problemKind struct {
	Status int
	Title  string
}

var problemKinds = map[fault.Code]problemKind{
	fault.Invalid:             {http.StatusBadRequest, "The request is not valid"},
	fault.Unauthorized:        {http.StatusUnauthorized, "The request has no valid credential"},
	fault.Forbidden:           {http.StatusForbidden, "The caller may not do this"},
	fault.SignInRequired:      {http.StatusForbidden, "The buyer must first sign in with the booking's email address"},
	fault.NotFound:            {http.StatusNotFound, "There is no such thing, or it is somebody else's"},
	wrongMethod:               {http.StatusMethodNotAllowed, "The route does not take this method"},
	fault.TooLarge:            {http.StatusRequestEntityTooLarge, "The request is too large"},
	fault.UnknownSeat:         {http.StatusUnprocessableEntity, "A seat does not exist"},
	fault.RepeatedSeat:        {http.StatusUnprocessableEntity, "A seat is named twice"},
	fault.TooManySeats:        {http.StatusUnprocessableEntity, "That is more seats than one booking may have"},
	fault.IdempotencyMismatch: {http.StatusUnprocessableEntity, "The idempotency key belongs to another request"},
	fault.SeatsTaken:          {http.StatusConflict, "Some of the seats are taken"},
	fault.NoSeatsTogether:     {http.StatusConflict, "Not enough seats are free side by side"},
	fault.SalesClosed:         {http.StatusConflict, "Sales for the show have ended"},
	fault.ShowBooked:          {http.StatusConflict, "The show has had a booking"},
	fault.ShowCancelled:       {http.StatusConflict, "The show is cancelled"},
	fault.HoldExpired:         {http.StatusConflict, "The hold has ended"},
	fault.BookingCancelled:    {http.StatusConflict, "The booking is cancelled"},
	fault.AlreadyPaid:         {http.StatusConflict, "The booking is paid for already"},
	fault.NotPaid:             {http.StatusConflict, "The booking has no tickets"},
	fault.WrongAmount:         {http.StatusConflict, "The payment is not the booking's total"},
	fault.AmountChanged:       {http.StatusConflict, "The amount is no longer the one that was shown"},
	fault.PaymentConflict:     {http.StatusConflict, "The payment's id was reported otherwise before"},
	fault.CouponRefused:       {http.StatusConflict, "The coupon cannot be used"},
	fault.NotEnoughPoints:     {http.StatusConflict, "The points cannot be spent"},
	fault.CancellationClosed:  {http.StatusConflict, "It is too late to cancel"},
	fault.NotOnSale:           {http.StatusConflict, "The show is not on sale yet"},
	fault.QueueRequired:       {http.StatusConflict, "The buyer needs a pass from the waiting room"},
	fault.LoneSeat:            {http.StatusConflict, "The seats would leave one on its own"},
	fault.CompanionSeat:       {http.StatusConflict, "A companion seat goes with its wheelchair space"},
	fault.AlreadyWaiting:      {http.StatusConflict, "The buyer is on this waitlist already"},
	fault.SeatsFree:           {http.StatusConflict, "There is room for the party, so it need not wait"},
	fault.WaitlistFull:        {http.StatusConflict, "The waitlist is full"},
	fault.ReservationLimit:    {http.StatusConflict, "No more seats can be reserved for the counter, though they can be bought"},
	fault.PreviewOutdated:     {http.StatusConflict, "This needs a preview, or would no longer do what that showed"},
	fault.DoesNotFit:          {http.StatusConflict, "There is no room for some of the bookings"},
	fault.StillInUse:          {http.StatusConflict, "The cinema still needs to reach the buyer"},
	fault.RefundUnderWay:      {http.StatusConflict, "The provider is paying this refund"},
	internal:                  {http.StatusInternalServerError, "Usher failed"},
	fault.OutcomeUnknown:      {http.StatusInternalServerError, "The request may have had its effect"},
	fault.RateLimited:         {http.StatusTooManyRequests, "That is too much at once; try again later"},
	fault.ProviderFailed:      {http.StatusBadGateway, "The payment provider gave no page"},
	fault.Unavailable:         {http.StatusServiceUnavailable, "The request had no effect; try again"},
}

var mediaProblem = []string{"application/problem+json"}

// fail answers with err's problem. The text of an error without a code goes to the log alone.
func (s server) fail(w http.ResponseWriter, r *http.Request, err error) {
	e, ok := errors.AsType[*fault.Error](err)
	if !ok {
		e = fault.New(internal, "something went wrong on the server, and has been logged")
	}
	kind, known := problemKinds[e.Code]
	if !known {
		kind = problemKind{http.StatusConflict, "A policy refused the request"}
	}
	if kind.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	throttle.SetRetryAfter(w.Header(), err)
	id := s.Requests.Failed(w, r, kind.Status, err)
	body, _ := json.Marshal(&problem{problemPath + string(e.Code), kind.Title, kind.Status, e.Message, e.Seats, id}) // plain values always encode
	write(w, kind.Status, mediaProblem, append(body, '\n'))
}
