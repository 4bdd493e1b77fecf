package programme_test

import (
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
)

func TestAShowStaysClosedToAPartnerThroughRenames(t *testing.T) {
	const terms = `channels = [{ name = "hub", movies = ["monsoon café"], screens = ["1"], closed = true }, { name = "hub" }]`
	testapp.Setup{Settings: terms}.Each(t, func(a *testapp.App) {
		closed := func() {
			_, err := a.TryHold(access.Program().Through("hub"), a.Evening, booking.Request{Count: 1})
			a.Refused(err, fault.Forbidden)
		}
		closed()
		testkit.Get(a.Programme.EditMovie(a.Context(), a.Show(a.Evening).Movie.ID, func(r *catalog.Release) error {
			r.Title = "Rain"
			return nil
		}))
		closed()
		change := programme.ScreenChange{ID: testkit.Get(a.Programme.ScreenSetups(a.Context(), a.Cinema))[0].ID}
		change.Name = "Studio"
		_, _, err := a.Programme.SaveScreen(a.Context(), a.Cinema, change)
		a.Must(err)
		closed()
		a.Equal("the show", a.Show(a.Evening).Movie.Title+" "+a.Show(a.Evening).Screen, "Rain Studio")
	})
}
