package programme_test

import (
	"testing"
	"time"
)

func TestTheDayAndTheWeekAreComparedByValueAndDescribed(t *testing.T) {
	each(t, func(f *fixture) {
		timed := func(dayStart time.Duration, weekStart time.Weekday, adverts time.Duration) string {
			v := rio()
			v.DayStart, v.WeekStart, v.Adverts = &dayStart, &weekStart, adverts
			return f.apply(venue(v)).String()
		}
		f.apply(venue(rio()))
		f.contains(timed(5*time.Hour, time.Friday, 0), "Nothing changed.")
		f.contains(timed(0, time.Sunday, 20*time.Minute), `Rio: adverts from "0s" to "20m", day_start from "05:00" to "00:00", week_start from "fri" to "sun"`)
		f.contains(timed(0, time.Sunday, 20*time.Minute), "Nothing changed.")
		f.contains(f.apply(venue(rio())).String(), `day_start from "00:00" to "05:00"`)
	})
}
