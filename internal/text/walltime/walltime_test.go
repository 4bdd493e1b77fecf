package walltime_test

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/usher-cinema/usher/internal/text/walltime"
)

func TestStartIsReadOnTheCinemasClock(t *testing.T) {
	for _, c := range [][3]string{
		{"Europe/London", "2031-01-23 17:30", "2031-01-23T17:30:00Z"},
		{"Europe/London", "2031-07-23T17:30:00", "2031-07-23T17:30:00+01:00"},
		{"Europe/London", "2031-07-23T16:30:00Z", "2031-07-23T17:30:00+01:00"},
		{"Europe/London", "2031-03-30 00:59", "2031-03-30T00:59:00Z"},
		{"Europe/London", "2031-03-30 02:00", "2031-03-30T02:00:00+01:00"},
		{"Europe/London", "2031-03-30 01:30", "the clocks skip it"},
		{"Europe/London", "2031-10-26 01:30", "write 01:30+01:00 for the first or 01:30+00:00 for the second"},
		{"Europe/London", "2031-10-26 01:30+01:00", "2031-10-26T01:30:00+01:00"},
		{"Europe/London", "2031-10-26 01:30+00:00", "2031-10-26T01:30:00Z"},
		{"Australia/Lord_Howe", "2031-04-06 01:45", "the clocks repeat it"},
		{"America/Los_Angeles", "2031-03-09 02:30", "the clocks skip it"},
		{"UTC", "2031-02-29 12:00", "not a date"},
		{"UTC", "1899-12-30 12:00", "between the years"},
	} {
		zone, err := time.LoadLocation(c[0])
		if err != nil {
			t.Fatal(err)
		}
		start, err := walltime.Parse(c[1], zone)
		got := start.Format(time.RFC3339)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c[2]) {
			t.Errorf("%s in %s: got %s, want %s", c[1], c[0], got, c[2])
		}
	}
}
