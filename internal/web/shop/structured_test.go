package shop_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestAMovedShowTellsSearchEnginesItsPreviousStart(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		f := regal(t, db)
		says := func(want string) {
			t.Helper()
			var event struct{ EventStatus, StartDate, PreviousStartDate string }
			scripts := f.seatPage().Elements("script")
			testkit.Must(t, json.Unmarshal([]byte(scripts[len(scripts)-1].FirstChild.Data), &event))
			testkit.Equal(t, "the event", fmt.Sprint(event), "{https://schema.org/"+want+"}")
		}
		says("EventScheduled 2031-01-23T19:00:00+05:30 ")
		testkit.Get(f.Moves.Move(t.Context(), access.Program(), f.Evening, booking.Move{Start: "2031-01-23 21:00"}, false))
		const moved = "EventRescheduled 2031-01-23T21:00:00+05:30 2031-01-23T19:00:00+05:30"
		says(moved)
		testkit.Get(f.Programme.EditShow(t.Context(), f.Evening, func(s *catalog.Screening) error {
			s.Note = "With a talk"
			return nil
		}))
		says(moved)
	})
}
