package pricing_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/pricing"
)

var pune = time.FixedZone("IST", 5*3600+1800)

// at is a time in January 2031, whose 23rd is a Thursday.
func at(day, hour, minute int) time.Time {
	return time.Date(2031, time.January, day, hour, minute, 0, 0, pune)
}

// show has a hundred seats at 200 rupees.
func show(t *testing.T, start time.Time, terms catalog.Policies) *catalog.Show {
	plan, err := catalog.ParsePlan("A " + strings.Repeat("r", 100))
	if err != nil {
		t.Fatal(err)
	}
	terms.Prices = map[string]int64{"regular": 200_00}
	return &catalog.Show{
		Cinema: &catalog.Cinema{Name: "Regal", Zone: pune, Currency: "INR", Policies: terms.WithDefaults()},
		Movie:  catalog.Movie{Title: "Monsoon Café"}, Start: start, Plan: plan,
	}
}

func TestASurchargePastMidnightBelongsToTheNightBefore(t *testing.T) {
	saturdayNight := catalog.Surcharge{Days: []time.Weekday{time.Saturday}, From: 22 * time.Hour, Until: 2 * time.Hour, Percent: 50}
	for start, want := range map[time.Time]int64{at(25, 1, 0): 200_00, at(25, 23, 0): 300_00, at(26, 1, 0): 300_00, at(26, 23, 0): 200_00} {
		s := show(t, start, catalog.Policies{Prices: map[string]int64{catalog.Regular: 200_00}, Surcharges: []catalog.Surcharge{saturdayNight}})
		if got := (pricing.Standard{}).Price(pricing.Ticket{Show: s, Seat: &s.Plan.Seats()[0]}); got != want {
			t.Errorf("%s: got %d, want %d", start.Format("Mon 15:04"), got, want)
		}
	}
}

func TestOffersGoByTheBusinessDay(t *testing.T) {
	const hour = time.Hour
	friday := []time.Weekday{time.Friday}
	starts := []time.Time{at(24, 0, 30), at(24, 10, 0), at(24, 19, 0), at(25, 0, 30), at(25, 5, 30)}
	for name, c := range map[string]struct {
		surcharge catalog.Surcharge
		// want marks the starts that match: Thursday night, Friday's morning, evening and night, and Saturday's dawn.
		want string
	}{
		"all day":                {catalog.Surcharge{}, ".xxx."},
		"from the evening on":    {catalog.Surcharge{From: 18 * hour}, "..xx."},
		"until noon":             {catalog.Surcharge{Until: 12 * hour}, ".x..."},
		"until midnight":         {catalog.Surcharge{From: 18 * hour, Until: 24 * hour}, "..x.."},
		"until two at night":     {catalog.Surcharge{Until: 2 * hour}, "...x."},
		"only in the night":      {catalog.Surcharge{From: hour / 4}, "...x."},
		"across the day's start": {catalog.Surcharge{From: 4 * hour, Until: 12 * hour}, ".x..."},
		"into the next day":      {catalog.Surcharge{From: 22 * hour, Until: 6 * hour}, "...xx"},
	} {
		c.surcharge.Days, c.surcharge.Percent = friday, 50
		for i, start := range starts {
			s := show(t, start, catalog.Policies{Surcharges: []catalog.Surcharge{c.surcharge}})
			got := pricing.Standard{}.Price(pricing.Ticket{Show: s, Seat: &s.Plan.Seats()[0]})
			if (got == 300_00) != (c.want[i] == 'x') {
				t.Errorf("%s: a show on %s costs %d", name, start.Format("Mon 15:04"), got)
			}
		}
	}
	for i, start := range starts {
		order := pricing.Order{Show: show(t, start, catalog.Policies{}), Coupon: &catalog.Coupon{Percent: 10, Days: friday}}
		_, err := pricing.Standard{}.Discount(order)
		if (err == nil) != (".xxx."[i] == 'x') {
			t.Errorf("a coupon for Fridays, on %s: %v", start.Format("Mon 15:04"), err)
		}
	}
}

func TestPrices(t *testing.T) {
	terms := catalog.Policies{
		Surcharges: []catalog.Surcharge{
			{From: 18 * time.Hour, Percent: 20},
			{Days: []time.Weekday{time.Saturday, time.Sunday}, Percent: 10},
			{From: 23 * time.Hour, Until: 2 * time.Hour, Percent: -50},
		},
		Demand: catalog.Demand{From: 60, Cap: 20},
	}
	for name, c := range map[string]struct {
		start time.Time
		own   int64
		taken int
		kind  catalog.Percent
		want  int64
	}{
		"just before the evening":           {start: at(23, 17, 59), want: 200_00},
		"from the evening's first minute":   {start: at(23, 18, 0), want: 240_00},
		"surcharges add up":                 {start: at(25, 19, 0), want: 260_00},
		"hours wrap past midnight":          {start: at(24, 1, 59), want: 140_00},
		"and leave out their end":           {start: at(24, 2, 0), want: 240_00},
		"the weekday is the cinema's":       {start: at(25, 5, 15), want: 220_00},
		"a show's own price has none":       {start: at(25, 19, 0), own: 99_00, want: 99_00},
		"demand begins past its threshold":  {start: at(23, 12, 0), taken: 60, want: 200_00},
		"and moves in whole percents":       {start: at(23, 12, 0), taken: 83, want: 222_00},
		"up to its cap":                     {start: at(23, 12, 0), taken: 100, want: 240_00},
		"also on a show's own price":        {start: at(25, 19, 0), own: 100_00, taken: 80, want: 110_00},
		"a type applies to the final price": {start: at(23, 19, 0), taken: 80, kind: -30, want: 182_00},
		"half a minor unit rounds up":       {start: at(23, 12, 0), own: 99_99, kind: -50, want: 50_00},
		"a price never falls below nothing": {start: at(23, 12, 0), kind: -150, want: 0},
	} {
		s := show(t, c.start, terms)
		if c.own > 0 {
			s.Prices = map[string]int64{"regular": c.own}
		}
		ticket := pricing.Ticket{Show: s, Seat: &s.Plan.Seats()[0], Type: catalog.TicketType{Percent: c.kind}, Taken: c.taken}
		if got := (pricing.Standard{}).Price(ticket); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestCouponTerms(t *testing.T) {
	const refused = -1
	for name, c := range map[string]struct {
		coupon catalog.Coupon
		want   int64
	}{
		"a percent of all the tickets":    {catalog.Coupon{Percent: 12.5}, 68_75},
		"an amount once":                  {catalog.Coupon{Amount: 50_00, Currency: "INR"}, 50_00},
		"no more than the tickets cost":   {catalog.Coupon{Amount: 900_00, Currency: "INR"}, 550_00},
		"another currency":                {catalog.Coupon{Amount: 50_00, Currency: "GBP"}, refused},
		"its only day, by the local date": {catalog.Coupon{Percent: 10, From: "2031-01-21", Until: "2031-01-21"}, 55_00},
		"too early":                       {catalog.Coupon{Percent: 10, From: "2031-01-22"}, refused},
		"too late":                        {catalog.Coupon{Percent: 10, Until: "2031-01-20"}, refused},
		"the show's weekday":              {catalog.Coupon{Percent: 10, Days: []time.Weekday{time.Thursday}}, 55_00},
		"not the day of buying":           {catalog.Coupon{Percent: 10, Days: []time.Weekday{time.Tuesday}}, refused},
		"its film and cinema":             {catalog.Coupon{Percent: 10, Movies: []string{"monsoon cafe"}, Cinemas: []string{"REGAL"}}, 55_00},
		"another film":                    {catalog.Coupon{Percent: 10, Movies: []string{"Monsoon"}}, refused},
		"another cinema":                  {catalog.Coupon{Percent: 10, Cinemas: []string{"Plaza"}}, refused},
	} {
		got, err := pricing.Standard{}.Discount(pricing.Order{
			Show: show(t, at(23, 19, 0), catalog.Policies{}), At: at(21, 0, 30).UTC(), Tickets: []int64{200_00, 350_00}, Coupon: &c.coupon,
		})
		if errors.Is(err, fault.CouponRefused) {
			got = refused
		}
		if got != c.want {
			t.Errorf("%s: got %d (%v), want %d", name, got, err, c.want)
		}
	}
}

func TestRefundTiers(t *testing.T) {
	const refused = -1
	tiers := []catalog.RefundTier{{Before: 20 * time.Minute, Percent: 50}, {Before: 2 * time.Hour, Percent: 75}}
	for _, c := range []struct {
		tiers  []catalog.RefundTier
		notice time.Duration
		want   int64
	}{
		{tiers, 2 * time.Hour, 75_01},
		{tiers, 2*time.Hour - time.Millisecond, 50_01},
		{tiers, 20 * time.Minute, 50_01},
		{tiers, time.Minute, 0},
		{tiers, 0, refused},
		{nil, 2 * time.Hour, 100_01},
		{nil, time.Hour, 0},
		{[]catalog.RefundTier{}, 48 * time.Hour, 0},
	} {
		s := show(t, at(23, 19, 0), catalog.Policies{Refunds: c.tiers})
		got, err := pricing.Standard{}.Refund(pricing.Cancellation{Show: s, Tiers: s.Cinema.Refunds, At: s.Start.Add(-c.notice), Paid: 100_01})
		if errors.Is(err, fault.CancellationClosed) {
			got = refused
		}
		if got != c.want {
			t.Errorf("%v at %v before: got %d (%v), want %d", c.tiers, c.notice, got, err, c.want)
		}
	}
}
