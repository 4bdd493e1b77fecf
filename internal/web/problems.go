package web

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"strconv"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

var failurePage = NewPage(templates, "failure.html")

// ReportError logs err and returns its Status. It says in the answer when to try again, where that is known.
func (c *Call) ReportError(err error) int {
	SetRetryAfter(c.W.Header(), err)
	status := Status(err)
	c.site.app.Requests.Failed(c.W, c.Request, status, err)
	return status
}

// Explain returns the status of a page that shows a problem beside its form, and the Message for it. The problem may be nil.
func (c *Call) Explain(problem error) (status int, message string) {
	if problem == nil {
		return http.StatusOK, ""
	}
	return c.ReportError(problem), c.Message(problem)
}

// Message is what a visitor is told of err. The text of an error without a code is not for them.
func Message(err error) i18n.Text {
	e, ok := errors.AsType[*fault.Error](err)
	switch {
	case !ok:
		return i18n.Message("Something went wrong on our side. Please try again in a moment.")
	case e.Code == fault.OutcomeUnknown:
		return i18n.Message("We could not tell whether that went through. It is safe to try again.")
	}
	return func(l *i18n.Language) string { return display.Label(l.T("%s.|an error as a sentence", e)) }
}

// Message is the function Message in the visitor's language.
func (c *Call) Message(err error) string { return Message(err).In(c.Language) }

// Messages is Message, with one for each problem where there are several.
func (c *Call) Messages(err error) []string {
	problems, several := errors.AsType[catalog.Problems](err)
	if !several {
		return []string{c.Message(err)}
	}
	return problems.LinesIn(c.Language)
}

// Refused reports whether err is an answer that belongs beside the form that caused it, and no fault of the server.
func Refused(err error) bool {
	return fault.CodeOf(err) != "" && !errors.Is(err, fault.NotFound)
}

func (c *Call) fail(err error) {
	status := c.ReportError(err)
	view := struct{ Heading, Text string }{c.Language.T("That did not work"), c.Message(err)}
	switch status {
	case http.StatusNotFound:
		view.Heading = c.Language.T("Nothing showing here")
		view.Text = c.Language.T("This page does not exist. If you followed a link to your tickets, check that it is complete.")
	case http.StatusTooManyRequests:
		view.Heading = c.Language.T("Please wait a little")
	}
	if warning := c.site.warnings[c.Pattern]; warning != nil && status != http.StatusInternalServerError {
		view.Text += " " + warning.In(c.Language)
	}
	c.W.Header().Set("Cache-Control", "no-store")
	if c.Render(status, failurePage, view) != nil {
		http.Error(c.W, view.Text, status)
	}
}

// The codes that only HTTP has.
const (
	WrongMethod        fault.Code = "method-not-allowed"
	PreconditionFailed fault.Code = "precondition-failed"
	InternalError      fault.Code = "internal-error"
)

// Problem is how a fault is reported over HTTP. Pages and the API give the same status, and the API adds the title.
type Problem struct {
	Status int
	Title  string
}

// Problems has an entry for each of Usher's own codes.
var Problems = map[fault.Code]Problem{
	fault.Invalid:             {http.StatusBadRequest, "The request is not valid"},
	fault.Unauthorized:        {http.StatusUnauthorized, "The request has no valid credential"},
	fault.Forbidden:           {http.StatusForbidden, "The caller may not do this"},
	fault.SignInRequired:      {http.StatusForbidden, "The buyer must first sign in with the booking's email address"},
	fault.NotFound:            {http.StatusNotFound, "There is no such thing, or it is somebody else's"},
	WrongMethod:               {http.StatusMethodNotAllowed, "The route does not take this method"},
	PreconditionFailed:        {http.StatusPreconditionFailed, "It has changed since the ETag in If-Match was given"},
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
	fault.PartOfSofa:          {http.StatusConflict, "A sofa is sold only whole"},
	fault.LoneSeat:            {http.StatusConflict, "The seats would leave one on its own"},
	fault.CompanionSeat:       {http.StatusConflict, "A companion seat goes with its wheelchair space"},
	fault.AlreadyWaiting:      {http.StatusConflict, "The buyer is on this waitlist already"},
	fault.SeatsFree:           {http.StatusConflict, "There is room for the party, so it need not wait"},
	fault.QuotaReached:        {http.StatusConflict, "The channel has as many of the show's seats as it may"},
	fault.WaitlistFull:        {http.StatusConflict, "The waitlist is full"},
	fault.ReservationLimit:    {http.StatusConflict, "No more seats can be reserved for the counter, though they can be bought"},
	fault.PreviewOutdated:     {http.StatusConflict, "This needs a preview, or would no longer do what that showed"},
	fault.DoesNotFit:          {http.StatusConflict, "There is no room for some of the bookings"},
	fault.StillInUse:          {http.StatusConflict, "The cinema still needs to reach the buyer"},
	fault.RefundUnderWay:      {http.StatusConflict, "The provider is paying this refund"},
	fault.GiftCardRefused:     {http.StatusConflict, "The gift card cannot be used"},
	fault.MembershipRequired:  {http.StatusConflict, "The buyer has no membership that is good for these tickets"},
	fault.InAnotherOrder:      {http.StatusConflict, "The booking is part of another order"},
	fault.CursorExpired:       {http.StatusGone, "The changes since this cursor are no longer known"},
	fault.AlreadyCollected:    {http.StatusConflict, "The add-ons were collected already"},
	InternalError:             {http.StatusInternalServerError, "Usher failed"},
	fault.OutcomeUnknown:      {http.StatusInternalServerError, "The request may have had its effect"},
	fault.RateLimited:         {http.StatusTooManyRequests, "That is too much at once; try again later"},
	fault.ProviderFailed:      {http.StatusBadGateway, "The payment provider gave no page"},
	fault.Unavailable:         {http.StatusServiceUnavailable, "The request had no effect; try again"},
}

// ProblemOf also covers the codes that a program's own policies make up.
func ProblemOf(code fault.Code) Problem {
	return cmp.Or(Problems[code], Problem{http.StatusConflict, "A policy refused the request"})
}

// Status is the HTTP status of an answer that reports err.
func Status(err error) int { return ProblemOf(cmp.Or(fault.CodeOf(err), InternalError)).Status }

// SetRetryAfter says in an answer when a request that failed with err is worth making again, where that is known.
func SetRetryAfter(header http.Header, err error) {
	e, ok := errors.AsType[*fault.Error](err)
	switch {
	case !ok:
	case e.RetryAfter > 0:
		header.Set("Retry-After", strconv.Itoa(int(math.Ceil(e.RetryAfter.Seconds()))))
	case e.Code == fault.Unavailable:
		header.Set("Retry-After", "1")
	}
}
