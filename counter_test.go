package usher_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestAProgramSellsAtTheCounterAndFollowsWhatItHasDone(t *testing.T) {
	t.Parallel()
	u, show, done := openRegal(usher.Options{})
	defer done()
	ctx, today := t.Context(), time.Time{}
	listing := testkit.Get(u.Show(ctx, show))
	cinema, cursor := listing.CinemaID, testkit.Get(u.Changes(ctx, booking.FromNow)).Next

	r := booking.Request{
		Seats: []string{"B1", "B2"}, TicketTypes: map[string]string{"B2": booking.Complimentary},
		Name: new("Ravi Rao"), Metadata: booking.Metadata{"till": "4"},
	}
	hold := testkit.Get(u.CreateBooking(ctx, show, r, usher.AtCounter()))
	r.Metadata["till"], hold.Metadata["till"] = "changed", "changed"
	testkit.Get(u.TakePayment(ctx, hold.ID, booking.Tendered{Method: booking.Cash, Amount: hold.Total, Balance: hold.Total}))
	half := booking.Cancellation{Seats: []string{"B1"}, Override: new(catalog.Percent(50))}
	testkit.Equal(t, "the quote", testkit.Get(u.CancellationQuote(ctx, hold.ID, half)).Amount, hold.Total/2)
	refund := testkit.Get(u.CancelBooking(ctx, hold.ID, half)).Refunds[0]
	testkit.Get(u.MarkRefundPaidIn(ctx, refund.ID, booking.Cash, usher.AtCounter()))

	testkit.Equal(t, "the count", *testkit.Get(u.CountDrawer(ctx, cinema, today, 100, hold.Total/2)).Count,
		booking.CashUpCount{Float: 100, Counted: hold.Total / 2, Over: -100})
	testkit.Equal(t, "the drawers", len(testkit.Get(u.Drawers(ctx, cinema, today))), 1)
	testkit.Equal(t, "the order found", testkit.Get(u.LookUp(ctx, cinema, "rao", today))[0].ID, hold.ID)
	testkit.Equal(t, "the days with takings", len(testkit.Get(u.Takings(ctx, usher.Period{})).Items), 1)
	testkit.Equal(t, "the bookings sold", len(testkit.Get(u.BookingsSold(ctx, usher.Period{From: listing.StartsAt})).Items), 1)

	series := usher.Series{Reference: "pos-1", Screen: listing.Screen, Movie: "Dune", Start: "2031-06-01 18:00", Details: catalog.Details{Minutes: 90}}
	testkit.Get(u.AddShows(ctx, cinema, usher.Adding{}, series))
	items := testkit.Get(u.Changes(ctx, cursor, booking.OrderChange, booking.ShowChange)).Items
	testkit.Equal(t, "the changes", len(items), 2)
	testkit.Equal(t, "the new show", items[0].Show.Reference, "pos-1")
	testkit.Equal(t, "the order's metadata", items[1].Order.Metadata["till"], "4")
}
