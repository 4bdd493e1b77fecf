package api

import (
	"fmt"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/names"
)

type (
	// override departs from the refund policy.
	override struct {
		Percent *catalog.Percent `json:"percent" doc:"The share to give back, from 0 to 100"`
		Reason  string           `json:"reason" doc:"For the activity log, so name no buyer. At most 200 bytes"`
	}
	bookingOverride struct {
		booking.Cancellation
		override
	}
	orderOverride struct {
		booking.OrderCancellation
		override
	}
)

const maxReasonLength = 200

var percentParameter = parameter{"percent", "With the right manage: the share to give back, whatever the policy says"}

func (s server) overrideRoutes() []route {
	const description = "As cancel, but it gives back the share that you name, whatever the policy says, " +
		"and even for what was used or collected. The activity log keeps the reason."
	refusals := []fault.Code{
		fault.CancellationClosed, fault.AmountChanged, fault.UnknownSeat, fault.PartOfSofa, fault.AlreadyPaid, fault.NotPaid, fault.BookingCancelled,
	}
	return group("Money",
		handle(route{
			Method: "POST", Path: "/v1/bookings/{id}/refund", ID: "refundBooking", Summary: "Cancel tickets outside the refund policy",
			Description: description, Right: keys.Manage, Refusals: refusals,
		}, onBooking(func(c *call, id booking.ID, r bookingOverride) (b *booking.Booking, err error) {
			r.Override = r.Percent
			err = s.overriding(c, access.OrderOf(id), "Cancel tickets", r.override, func() error {
				b, err = s.Sales.Cancel(c.Context(), c.caller, id, r.Cancellation)
				return err
			})
			return b, err
		})),
		handle(route{
			Method: "POST", Path: "/v1/orders/{id}/refund", ID: "refundOrder", Summary: "Cancel all or parts of an order outside the refund policy",
			Description: description, Right: keys.Manage, Refusals: refusals,
		}, onBooking(func(c *call, id booking.ID, r orderOverride) (o *booking.Order, err error) {
			r.Override = r.Percent
			err = s.overriding(c, access.Order(id), "Cancel an order", r.override, func() error {
				o, err = c.order(s.Sales.CancelOrder(c.Context(), c.caller, id, r.OrderCancellation))
				return err
			})
			return o, err
		})),
	)
}

// overriding logs a cancellation with its reason, at the order's cinema.
func (s server) overriding(c *call, target access.Target, action string, r override, cancel func() error) error {
	o, err := s.Sales.Order(c.Context(), c.caller, target)
	switch {
	case err != nil:
		return err
	case r.Percent == nil:
		return fault.New(fault.Invalid, "the share to give back must be from 0 to 100 percent")
	case strings.TrimSpace(r.Reason) == "":
		return fault.New(fault.Invalid, "give a reason for departing from the refund policy")
	}
	if err := names.CheckText("the reason", r.Reason, maxReasonLength); err != nil {
		return err
	}
	return s.auditedAt(c, o.Cinema, action, func() (string, error) {
		return fmt.Sprintf("The policy was overridden at %v%% for %s: %s", *r.Percent, target.ID, r.Reason), cancel()
	})
}

// override reads the share that a quote is for, which is nil under the policy.
func (c *call) override() (*catalog.Percent, error) {
	text := c.query(percentParameter.Name)
	percent, err := amounts.ParsePercent(text)
	switch {
	case text == "":
		return nil, nil
	case !c.manages:
		return nil, lacks(keys.Manage)
	case err != nil:
		return nil, fault.New(fault.Invalid, "%.20q is not a percentage", text)
	}
	return new(catalog.Percent(percent)), nil
}
