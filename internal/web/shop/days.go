package shop

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

const daysListed = 14

// dayPicker is some of the business days that have shows, written as "2031-01-23".
type dayPicker struct {
	dates  []string
	chosen string
	// from is what the dates begin at, and empty if they are the first. later is the next after them, if any.
	from, later string
}

// pickDay lists days among which is the one that the filters ask for.
// A day that is over, or has nothing on, gives way to the next that has, or else to the last.
func (s shop) pickDay(ctx context.Context, q catalog.Query, f filters) (p dayPicker, err error) {
	from := dateOrNone(f.query.Get("from"))
	wanted := cmp.Or(dateOrNone(f.query.Get("date")), from)
	from = min(from, wanted)
	if p, err = s.listDays(ctx, q, from); err == nil && p.dates == nil && from != "" {
		p, err = s.listDays(ctx, q, "")
	}
	if err == nil && p.later != "" && wanted > p.dates[len(p.dates)-1] {
		var further dayPicker
		if further, err = s.listDays(ctx, q, wanted); further.dates != nil {
			p = further
		}
	}
	if i, _ := slices.BinarySearch(p.dates, wanted); p.dates != nil {
		p.chosen = p.dates[min(i, len(p.dates)-1)]
	}
	return p, err
}

func (s shop) listDays(ctx context.Context, q catalog.Query, from string) (dayPicker, error) {
	q.Date = from
	dates, err := s.Programme.Days(ctx, q, daysListed+1)
	switch {
	case len(dates) == 0:
		return dayPicker{}, err
	case len(dates) > daysListed:
		return dayPicker{dates: dates[:daysListed], from: from, later: dates[daysListed]}, err
	}
	return dayPicker{dates: dates, from: from}, err
}

func dateOrNone(text string) string {
	if _, err := time.Parse(time.DateOnly, text); err != nil {
		return ""
	}
	return text
}

// day is an entry of the day picker.
type day struct {
	link
	Date string
}

func (p dayPicker) links(f filters, today catalog.Day) (days []day) {
	names := map[string]string{today.Format(time.DateOnly): "Today", today.AddDate(0, 0, 1).Format(time.DateOnly): "Tomorrow"}
	if p.from != "" {
		days = append(days, day{link{"Earlier", f.with("date", "", "from", ""), false}, "‹"})
	}
	for _, date := range p.dates {
		t, _ := time.Parse(time.DateOnly, date) // the dates are the database's
		days = append(days, day{link{cmp.Or(names[date], t.Format("Mon")), f.with("date", date, "from", p.from), date == p.chosen}, t.Format("2 Jan")})
	}
	if p.later != "" {
		days = append(days, day{link{"Later", f.with("date", p.later, "from", p.later), false}, "›"})
	}
	return days
}
