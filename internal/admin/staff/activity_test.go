package staff_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestTheLogIsPagedAndKeptToTheReadersCinemas(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		chief, manager := w.hire("chief", staff.Owner), w.hire("manager", staff.Manager, w.north)
		cashier, stranger := w.hire("cashier", staff.Cashier, w.north), w.hire("stranger", staff.Cashier, w.south)
		w.Clock.Advance(time.Hour)
		from := w.Clock.Now()
		deeds := []struct {
			by     staff.Member
			cinema catalog.ID
		}{{chief, w.north}, {cashier, w.north}, {cashier, 0}, {chief, 0}, {chief, w.south}, {stranger, 0}}
		const rounds = 20
		for round := range rounds {
			for i, deed := range deeds {
				testkit.Get(w.Staff.Log(ctx, deed.by, deed.cinema, fmt.Sprint(i, " in round ", round)))
			}
			w.Clock.Advance(time.Minute)
		}

		for _, c := range []struct {
			reader staff.Member
			query  staff.ActivityQuery
			deeds  []int
			rounds int
		}{
			{chief, staff.ActivityQuery{}, []int{0, 1, 2, 3, 4, 5}, rounds},
			{chief, staff.ActivityQuery{Member: chief.ID, Until: from.Add(3 * time.Minute)}, []int{0, 3, 4}, 3},
			{manager, staff.ActivityQuery{}, []int{0, 1, 2}, rounds},
			{manager, staff.ActivityQuery{Member: chief.ID}, []int{0}, rounds},
			{manager, staff.ActivityQuery{Member: stranger.ID}, nil, 0},
		} {
			var got, want []string
			c.query.From = from
			for latest, more := w.Clock.Now(), true; more; more = c.query.Cursor != "" {
				page := testkit.Get(w.Staff.Activity(ctx, c.reader, c.query))
				for _, entry := range page.Items {
					got = append(got, entry.Action)
					if entry.At.After(latest) {
						t.Errorf("%q is out of order", entry.Action)
					}
					latest = entry.At
				}
				c.query.Cursor = page.Next
			}
			for round := range c.rounds {
				for _, deed := range c.deeds {
					want = append(want, fmt.Sprint(deed, " in round ", round))
				}
			}
			if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
				t.Errorf("for %+v the %s reads %q", c.query, c.reader.Name, got)
			}
		}
		w.refused(fault.Invalid, second(w.Staff.Activity(ctx, chief, staff.ActivityQuery{Cursor: "next"})))
	})
}
