package usher_test

import (
	"errors"
	"testing"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestACallThroughAChannelReachesOnlyItsSales(t *testing.T) {
	t.Parallel()
	u, show, done := openRegal(usher.Options{})
	defer done()
	ctx, hub := t.Context(), usher.Through("Hub")
	b := testkit.Get(u.CreateBooking(ctx, show, booking.Request{Count: 1}, usher.ForBuyer("42"), hub))
	testkit.Equal(t, "the channel and the buyer", b.Channel+" "+b.Buyer, "hub 42")
	testkit.Get(u.Booking(ctx, b.ID, hub, usher.ForBuyer("42")))
	for _, other := range []usher.CallOption{usher.Through("rival"), usher.ForBuyer("42")} {
		if _, err := u.Booking(ctx, b.ID, other); !errors.Is(err, fault.NotFound) {
			t.Errorf("somebody else got %v", err)
		}
	}

	testkit.Get(u.CreateScopedKey(ctx, "hub", usher.KeyScope{Channel: "Hub"}))
	key := testkit.Get(u.Keys(ctx))[0]
	if key.Channel != "hub" || key.Allows(usher.RightRead) || !key.Allows(usher.RightConfirm) {
		t.Errorf("the key is %+v", key)
	}
}
