package shop

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

// order is the checkout form. What was typed stays in it, even where it was refused.
type order struct {
	Types                      map[string]string
	AddOns                     map[string]int64
	Name, Email, Phone, Coupon string
	Business                   *booking.Business
	UsePoints                  bool
	Method, Language           string
	// Problems go by field.
	Problems map[string]i18n.Text
	// NeedsSignIn is set if the coupon is only for a buyer who has signed in.
	NeedsSignIn bool
}

func orderOf(b *booking.Booking) order {
	o := order{
		Types: map[string]string{}, AddOns: map[string]int64{},
		Name: b.Name, Email: b.Email, Phone: b.Phone, Coupon: b.Coupon, UsePoints: b.Points > 0, Business: b.Business,
		Language: b.Language,
	}
	for _, line := range b.Lines {
		switch {
		case line.Kind == booking.TicketLine && slices.Contains(b.Seats, line.Seat):
			o.Types[line.Seat] = line.Name
		case money.Chosen(line):
			o.AddOns[line.Name] = line.Quantity
		}
	}
	return o
}

func readOrder(form url.Values, b *booking.Booking) order {
	o := order{
		Types: map[string]string{}, AddOns: map[string]int64{}, Problems: map[string]i18n.Text{},
		Name: form.Get("name"), Email: strings.TrimSpace(form.Get("email")), Phone: form.Get("phone"), Coupon: form.Get("coupon"),
		UsePoints: form.Has("points"), Method: form.Get("method"), Business: web.BusinessIn(form, nil),
	}
	for _, seat := range b.Seats {
		if name := form.Get("type:" + seat); name != "" {
			o.Types[seat] = name
		}
	}
	// Names are taken from the form, so that an add-on which the cinema has since renamed is refused and not ignored.
	for field := range form {
		name, isAddOn := strings.CutPrefix(field, "add:")
		quantity, _ := strconv.ParseInt(form.Get(field), 10, 64) // an empty field is none
		if isAddOn && quantity != 0 {
			o.AddOns[name] = quantity
		}
	}
	return o
}

// updateHold changes a hold to match the order, spending at most so many points. If that is
// refused, it keeps the fields that are good and notes what is wrong with each of the others.
func (s shop) updateHold(ctx context.Context, c access.Caller, b *booking.Booking, o *order, points int64) (*booking.Booking, error) {
	if !o.UsePoints {
		points = 0
	}
	whole := &booking.Request{
		TicketTypes: o.Types, AddOns: o.AddOns, Name: &o.Name, Email: &o.Email, Phone: &o.Phone, Coupon: &o.Coupon, Points: &points,
		Business: o.Business, Language: &o.Language,
	}
	if changed, err := s.Sales.Change(ctx, c, b.ID, whole); !isFieldError(err) {
		return changed, err
	}
	b, err := s.dropLostCoupon(ctx, c, b)
	if err != nil {
		return nil, err
	}
	for _, part := range []struct {
		field string
		booking.Request
	}{
		{"name", booking.Request{Name: whole.Name}},
		{"email", booking.Request{Email: whole.Email}},
		{"phone", booking.Request{Phone: whole.Phone}},
		{"business", booking.Request{Business: whole.Business}},
		{"coupon", booking.Request{Coupon: whole.Coupon}},
		{"types", booking.Request{TicketTypes: whole.TicketTypes}},
		{"items", booking.Request{AddOns: whole.AddOns}},
		{"points", booking.Request{Points: whole.Points}},
	} {
		switch changed, err := s.Sales.Change(ctx, c, b.ID, &part.Request); {
		case isFieldError(err):
			o.Problems[part.field] = s.problemWith(part.field, o, err)
		case err != nil:
			return nil, err
		default:
			b = changed
		}
	}
	return b, nil
}

// dropLostCoupon takes off a hold a coupon that can no longer be used, over which every other change would be refused too.
func (s shop) dropLostCoupon(ctx context.Context, c access.Caller, b *booking.Booking) (*booking.Booking, error) {
	if _, err := s.Sales.Change(ctx, c, b.ID, &booking.Request{}); !errors.Is(err, fault.CouponRefused) {
		return b, nil
	}
	return s.Sales.Change(ctx, c, b.ID, &booking.Request{Coupon: new("")})
}

// problemWith explains a field's refusal, and notes in the order whether signing in would mend it.
func (s shop) problemWith(field string, o *order, refusal error) i18n.Text {
	switch {
	case !errors.Is(refusal, fault.SignInRequired):
	case field == "email", field == "phone":
		return i18n.Message("To move a reservation to another address, sign in under My tickets first.")
	case !s.Customers.CanSignIn():
		return i18n.Message("This code is limited for each buyer, so it can only be used at the counter.")
	default:
		o.NeedsSignIn = true
	}
	return web.Message(refusal)
}

func isFieldError(err error) bool {
	return web.Refused(err) && !holdEnded(err) && web.Status(err) < 500
}

func holdEnded(err error) bool {
	switch fault.CodeOf(err) {
	case fault.HoldExpired, fault.BookingCancelled, fault.AlreadyPaid, fault.ShowCancelled:
		return true
	}
	return false
}
