package catalog_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

func TestTheSmallHoursCountForTheDayBeforeEvenWhenTheClocksChange(t *testing.T) {
	zone, _ := time.LoadLocation("Europe/London")
	usual, midnight := &catalog.Cinema{Zone: zone}, &catalog.Cinema{Zone: zone}
	midnight.DayStart, midnight.WeekStart = new(time.Duration(0)), new(time.Sunday)
	for _, c := range []struct {
		cinema        *catalog.Cinema
		at, day, week string
	}{
		{usual, "2031-03-28T04:59:00Z", "2031-03-27", "2031-03-21"},
		{usual, "2031-03-28T05:00:00Z", "2031-03-28", "2031-03-28"},
		{usual, "2031-03-30T04:59:00+01:00", "2031-03-29", "2031-03-28"},
		{usual, "2031-03-30T05:00:00+01:00", "2031-03-30", "2031-03-28"},
		{usual, "2031-10-26T04:59:00Z", "2031-10-25", "2031-10-24"},
		{midnight, "2031-03-30T00:00:00Z", "2031-03-30", "2031-03-30"},
		{midnight, "2031-03-29T23:59:00Z", "2031-03-29", "2031-03-23"},
	} {
		at, _ := time.Parse(time.RFC3339, c.at)
		day := c.cinema.BusinessDay(at)
		if week := c.cinema.WeekOf(day); day.Format(time.DateOnly) != c.day || week.Format(time.DateOnly) != c.week {
			t.Errorf("%s counts for %s in the week of %s", c.at, day, week)
		}
	}
}
