package usher_test

import (
	"errors"
	"testing"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestAProgramQueuesItsOwnBuyers(t *testing.T) {
	t.Parallel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, pair := t.Context(), booking.Request{Count: 2}
	u, err := usher.Open(ctx, testdb.SQLite(t), usher.Options{Clock: new(testapp.Clock).Now})
	must(err)
	defer u.Close()
	report, err := u.Import(ctx, usher.ImportOptions{}, "testdata/regal.toml", "testdata/week.csv")
	must(err)
	show := report.ShowIDs[0]
	_, err = u.SwitchWaitingRoom(ctx, show, catalog.RoomOn)
	must(err)

	if _, err := u.CreateBooking(ctx, show, pair, usher.ForBuyer("patron"), usher.Queued("")); !errors.Is(err, fault.QueueRequired) {
		t.Errorf("without a pass: %v", err)
	}
	place, err := u.JoinQueue(ctx, show, "patron")
	must(err)
	place, err = u.PollQueue(ctx, show, "patron", place.Token)
	must(err)
	_, err = u.CreateBooking(ctx, show, pair, usher.ForBuyer("patron"), usher.Queued(place.Pass))
	must(err)
	if room, err := u.WaitingRoom(ctx, show); err != nil || room != (booking.WaitingRoom{Switch: catalog.RoomOn, Open: true, Joined: 1}) {
		t.Errorf("got %+v, %v", room, err)
	}
}
