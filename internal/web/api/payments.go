package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/names"
)

type balance struct {
	Points   int64  `json:"points" doc:"Each is worth one minor unit"`
	Currency string `json:"currency"`
}

type payout struct {
	Method string `json:"method,omitempty" doc:"One of the cinema's tenders. Default: the payment's method, or else external"`
}

func (s server) paymentRoutes() []route {
	return group("Money",
		handle(route{
			Method: "POST", Path: "/v1/bookings/{id}/payments", ID: "startPayment", Summary: "Start a payment",
			Description: "Gives the provider's page, and extends the hold to cover the payment, up to the cinema's cap. " +
				"While that page is open, starting again gives the same one. A free booking is confirmed at once. " +
				"On a public address, an account that has test keys is refused. " +
				"A buyer token that reserves for the counter needs a contact and, where the server sends mail, " +
				"must have signed in with it.",
			Right: keys.Book, ForBuyers: true, Status: http.StatusCreated,
			Refusals: checkoutRefusals,
		}, onBooking(func(c *call, id booking.ID, r booking.Checkout) (started, error) {
			payment, err := s.Payments.Start(c.Context(), c.caller, access.OrderOf(id), r)
			return started{payment, payment.Booking}, err
		})),

		handle(route{
			Method: "POST", Path: "/v1/bookings/{id}/payments/check", ID: "checkPayment", Summary: "Have a payment checked now",
			Description: "For a buyer who has just come back from the provider's page. The provider is asked at most once a second " +
				"for a booking, and not at all when many ask at once. The answer is the booking as it then stands. " +
				"While that is pending, ask again: each request has Usher check within a few seconds.",
			Right: keys.Book, ForBuyers: true,
		}, onBooking(func(c *call, id booking.ID, _ none) (*booking.Booking, error) {
			return sales.Via(s.Payments.Recheck(c.Context(), c.caller, access.OrderOf(id)))
		})),

		handle(route{
			Method: "GET", Path: "/v1/refunds", ID: "listRefunds", Summary: "List refunds", Right: keys.Read,
			Query: []parameter{{"status", "due (the default): to be paid by hand, failed ones included; " +
				"sending: on their way through a provider; failed; paid; withheld: taken back by the buyer's bank"}, cursorParameter},
		}, func(c *call, _ none) (catalog.Page[booking.Refund], error) {
			return s.Payments.Refunds(c.Context(), c.caller, cmp.Or(c.query("status"), "due"), c.query("cursor"))
		}),

		handle(route{
			Method: "POST", Path: "/v1/refunds/{id}/paid", ID: "markRefundPaid", Summary: "Mark a refund as paid by hand",
			Right: keys.Confirm, Refusals: []fault.Code{fault.RefundUnderWay},
		}, onEntry(func(c *call, id booking.EntryID, r payout) (booking.Refund, error) {
			return s.Payments.MarkPaid(c.Context(), c.caller, id, r.Method)
		})),

		handle(route{
			Method: "GET", Path: "/v1/points", ID: "getPoints",
			Summary: "Get a buyer's loyalty points", Right: keys.Read, ForBuyers: true,
			Query: []parameter{{"currency", "Such as INR"}, {"email", "Whose points, where the call is not made for a buyer"}},
		}, s.points),

		handleBytes[none](route{
			Method: "POST", Path: "/v1/providers/{account}/webhook", ID: "receiveProviderWebhook",
			Summary:     "Take a payment provider's webhook",
			Description: "For Stripe and Razorpay to call. It is authenticated by the provider's signature.",
			MaxBody:     1 << 20, Unlimited: true,
		}, func(c *call, body []byte) (none, error) {
			return none{}, s.Payments.Webhook(c.Context(), c.PathValue("account"), c.Header, body)
		}),
	)
}

func (s server) points(c *call, _ none) (balance, error) {
	account := c.caller.Buyer
	if account == "" {
		if err := names.CheckEmail(c.query("email")); err != nil {
			return balance{}, fault.New(fault.Invalid, "name a buyer with the header Usher-Buyer, or give an email address")
		}
		account = names.EmailRef(c.query("email"))
	}
	currency := strings.ToUpper(c.query("currency"))
	points, err := s.Payments.Points(c.Context(), account, currency)
	return balance{points, currency}, err
}

// started is a payment that was started for a booking, which it so always has.
type started struct {
	booking.Started
	Booking *booking.Booking `json:"booking"`
}
