package sales_test

import (
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/text/names"
)

func TestTicketsKeepTheRefundTiersThatTheyWereSoldUnder(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		a := testapp.Open(t, location, new(testapp.Clock), app.Config{})
		sell := func(terms, seat string) booking.ID {
			show, _ := a.Regal(terms)
			b, err := a.Sales.Hold(t.Context(), access.Program(), show, &booking.Request{Seats: []string{seat}})
			if err == nil {
				_, err = a.Sales.Confirm(t.Context(), access.Program(), b.ID, booking.Report{ID: seat, Status: booking.PaymentSuccess, Amount: b.Total})
			}
			if err != nil {
				t.Fatal(err)
			}
			return b.ID
		}
		want := map[booking.ID]int64{sell("", "A1"): 200_00, sell("refunds = []", "A2"): 0}
		a.Regal(`refunds = [{ before = "1h", percent = 50 }]`)
		for id, amount := range want {
			if b, err := a.Sales.Cancel(t.Context(), access.Program(), id, booking.Cancellation{}); err != nil || b.RefundTotal != amount {
				t.Errorf("cancelling gave %+v, %v; want a refund of %d", b, err, amount)
			}
		}
	})
}

func TestThePublicAddsNothingByRepeatingWhatChangesNothing(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		a := testapp.Open(t, location, new(testapp.Clock), app.Config{})
		show, _ := a.Regal("")
		guest := access.Program().For(names.GuestRef("g"))
		b, err := a.Sales.Hold(t.Context(), guest, show, &booking.Request{Count: 1})
		if err != nil {
			t.Fatal(err)
		}
		versions := map[int64]bool{}
		for _, guest.Key = range []string{"a", "b", "c"} {
			if _, err := a.Sales.Cancel(t.Context(), guest, b.ID, booking.Cancellation{}); err != nil {
				t.Fatal(err)
			}
			seats, err := a.Sales.Seats(t.Context(), show)
			if err != nil {
				t.Fatal(err)
			}
			versions[seats.Version] = true
		}
		if len(versions) != 1 {
			t.Errorf("the show went through the versions %v", versions)
		}
	})
}
