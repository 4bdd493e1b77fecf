package api

import (
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/core/access"
)

type tender struct {
	Method string `json:"method" doc:"One of the cinema's tenders, such as card"`
}

func (s server) orderPaymentRoutes() []route {
	return group("Money",
		handle(route{
			Method: "POST", Path: "/v1/orders/{id}/payments", ID: "startOrderPayment", Summary: "Start a payment of an order's balance",
			Description: "As for a booking. A gift card needs no page: it pays at once as much as it can, and the rest stays due. " +
				"A buyer token's wrong codes are limited. Only an order of one booking can be reserved for the counter.",
			Right: keys.Book, ForBuyers: true, Status: http.StatusCreated, Refusals: checkoutRefusals,
		}, onBooking(func(c *call, id booking.ID, r booking.Checkout) (booking.Started, error) {
			c.w.Header()["Cache-Control"] = noStore
			return s.Payments.Start(c.Context(), c.caller, access.Order(id), r)
		})),
		handle(route{
			Method: "POST", Path: "/v1/orders/{id}/payments/check", ID: "checkOrderPayment", Summary: "Have an order's payment checked now",
			Description: "As for a booking. Ask again while the order has a balance_due.",
			Right:       keys.Book, ForBuyers: true,
		}, onBooking(func(c *call, id booking.ID, _ none) (*booking.Order, error) {
			return c.order(s.Payments.Recheck(c.Context(), c.caller, access.Order(id)))
		})),
		handle(route{
			Method: "POST", Path: "/v1/orders/{id}/confirm", ID: "confirmOrder", Summary: "Report a payment of an order that you took yourself",
			Description: "As for a booking, but less than the balance is a part payment, which is owed back if the rest never comes. " +
				"More than the balance is refused with a 409, and is recorded all the same, as a refund that is due.",
			Right: keys.Confirm, ForBuyers: true, Refusals: reportRefusals,
		}, onBooking(func(c *call, id booking.ID, r confirmation) (*booking.Order, error) {
			return c.order(s.Sales.Report(c.Context(), c.caller, access.Order(id), r.Payment))
		})),
		handle(route{
			Method: "POST", Path: "/v1/payments/{id}/return", ID: "returnPartPayment", Summary: "Take a part payment off its order",
			Description: "A gift card has its money back at once, and for another tender a refund falls due. " +
				"A call for a buyer can only take off a gift card.",
			Right: keys.Book, ForBuyers: true, Refusals: slices.Concat(endedRefusals, []fault.Code{fault.Forbidden}),
		}, onEntry(func(c *call, id booking.EntryID, _ none) (*booking.Order, error) {
			return c.order(s.Sales.ReturnPart(c.Context(), c.caller, id))
		})),
		handle(route{
			Method: "POST", Path: "/v1/payments/{id}/tender", ID: "setTender", Summary: "Correct a payment's tender, or settle an invoice",
			Description: "The ledger gains two entries, and earlier days stay as they were. " +
				"A payment that went through a provider or a gift card cannot be corrected.",
			Right: keys.Confirm,
		}, onEntry(func(c *call, id booking.EntryID, r tender) (*booking.Order, error) {
			return c.order(s.Sales.CorrectTender(c.Context(), c.caller, id, r.Method))
		})),
		handle(route{
			Method: "GET", Path: "/v1/cinemas/{id}/unpaid-invoices", ID: "listUnpaidInvoices",
			Summary:     "List the orders whose invoices are unpaid",
			Description: "The oldest comes first. Settle one by giving its payment the tender in which the money came.", Right: keys.Read,
		}, parsing(s.cinemaOf, func(c *call, cinema *catalog.Cinema, _ none) (catalog.Page[booking.UnpaidInvoice], error) {
			invoices, err := s.Till.UnpaidInvoices(c.Context(), c.caller, cinema.ID)
			return pageOf(catalog.Page[till.Invoice]{Items: invoices}, func(i till.Invoice) booking.UnpaidInvoice {
				return booking.UnpaidInvoice{Order: i.WithoutCodes(), Owed: i.Owed}
			}), err
		})),
	)
}
