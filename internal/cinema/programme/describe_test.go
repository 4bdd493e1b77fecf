package programme_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/testkit"
)

func TestTheDayAndTheWeekAreComparedByValueAndDescribed(t *testing.T) {
	each(t, func(f *fixture) {
		timed := func(dayStart time.Duration, weekStart time.Weekday, adverts time.Duration) string {
			v := rio()
			v.DayStart, v.WeekStart, v.Adverts = &dayStart, &weekStart, adverts
			return f.apply(venue(v)).String()
		}
		f.apply(venue(rio()))
		testkit.Contains(f, timed(5*time.Hour, time.Friday, 0), "Nothing changed.")
		testkit.Contains(f, timed(0, time.Sunday, 20*time.Minute), `Rio: adverts from "0s" to "20m", day_start from "05:00" to "00:00", week_start from "fri" to "sun"`)
		testkit.Contains(f, timed(0, time.Sunday, 20*time.Minute), "Nothing changed.")
		testkit.Contains(f, f.apply(venue(rio())).String(), `day_start from "00:00" to "05:00"`)
	})
}
