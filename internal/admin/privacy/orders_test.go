package privacy_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/testkit"
)

func (w *world) order(c booking.Contact, r booking.OrderRequest) *sales.Order {
	r.Name, r.Email, r.Phone = &c.Name, &c.Email, &c.Phone
	return testkit.Get(w.Sales.Place(w.Context(), access.Program(), w.Cinema, &r))
}

func (w *world) pay(o *sales.Order, method string) *sales.Order {
	whole := sales.Tendered{Method: method, Amount: o.BalanceDue, Balance: o.BalanceDue}
	return testkit.Get(w.Sales.Take(w.Context(), access.Program(), access.Order(o.ID), whole))
}

func giftFor(c booking.Contact) booking.OrderRequest {
	return booking.OrderRequest{GiftCards: []int64{50000}, Recipients: []booking.Recipient{{Name: c.Name, Email: c.Email, Message: "For " + c.Name}}}
}

func TestOrdersAndGiftCardsAreExportedAndErased(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		w.Regal(`tenders = ["cash", "invoice"]`)
		dropped, kept := w.hold(w.Evening, "", patron, booking.Request{}), w.hold(w.Matinee, "", patron, booking.Request{})
		basket := w.order(patron, booking.OrderRequest{Bookings: []booking.ID{dropped.ID, kept.ID}})
		w.Cancel(dropped)
		w.pay(testkit.Get(w.Sales.Order(ctx, access.Program(), access.Order(basket.ID))), booking.Cash)
		given := w.pay(w.order(patron, giftFor(booking.Contact{Name: "Forgotten Friend"})), booking.Invoice)
		received := w.pay(w.order(bystander, giftFor(patron)), booking.Cash)
		w.showsEnd()

		data := testkit.Get(w.Privacy.Export(ctx, byEmail))
		w.Equal("the bookings, orders and gift cards", []int{len(data.Bookings), len(data.Orders), len(data.GiftCards)}, "[2 2 1]")
		w.Equal("the message", data.GiftCards[0].Message, "For Forgotten Patron")
		for _, secret := range []string{given.GiftCards[0].Code, received.GiftCards[0].Code, bystander.Email} {
			if strings.Contains(string(testkit.Get(json.Marshal(data))), secret) {
				t.Errorf("the export has %s", secret)
			}
		}

		_, err := w.Privacy.Erase(ctx, byEmail)
		w.Refused(err, fault.StillInUse, "order "+given.ID.String()+" has an invoice")
		w.Equal("the name after a refusal", w.Reload(kept).Name, patron.Name)
		testkit.Get(w.Sales.CorrectTender(ctx, access.Program(), given.Payments[0].ID, booking.Cash))
		w.erase(byEmail, booking.Erasure{Bookings: 2, Orders: 2, GiftCards: 1})
		w.wantNoTrace()

		after := testkit.Get(w.Sales.Order(ctx, access.Program(), access.Order(received.ID)))
		w.Equal("the giver and the code", []any{after.Contact, after.GiftCards[0].Code}, []any{bystander, received.GiftCards[0].Code})
	})
}

func TestAnInvoiceForOneBookingHoldsUpTheWholeErasure(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.Regal(`tenders = ["invoice"]`)
		b := w.hold(w.Evening, "", patron, booking.Request{})
		testkit.Get(w.Sales.Collect(t.Context(), access.Program(), b.ID, booking.Invoice, b.Total))
		w.showsEnd()
		w.Equal("why", testkit.Get(w.Privacy.Export(t.Context(), byEmail)).Bookings[0].InUse, "has an invoice that is not yet paid")
	})
}
