package main

import (
	"strings"
	"testing"
	"time"
)

func TestWorkIsJudgedOnItsGrowthAndItsMemory(t *testing.T) {
	for _, test := range []struct {
		large cost
		met   bool
	}{
		{cost{12 * time.Second, largestRSS - 1}, true},
		{cost{13 * time.Second, 1}, false},
		{cost{time.Second, largestRSS}, false},
	} {
		b := &benchTrial{harness: &harness{options: options{rounds: 1, duration: time.Second}}, table: new(results)}
		err := b.grow("Work", func(days, _ int) (cost, error) {
			return map[int]cost{smallDays: {time.Second, 1}, largeDays: test.large}[days], nil
		})
		var table strings.Builder
		if missed := b.table.print(&table); err != nil || (missed == nil) != test.met || strings.Contains(table.String(), "missed") == test.met {
			t.Errorf("%+v: got %v, %v and%s", test.large, err, missed, &table)
		}
	}
}

func TestTheLargeChainIsTenTimesTheSmall(t *testing.T) {
	a := &harness{options: options{scale: 1}}
	for days, want := range map[int][2]int{smallDays: {10_000, 200_000}, largeDays: {100_000, 2_000_000}} {
		if c := a.planChain(days); [2]int{c.days * showsPerDay, c.bookings()} != want {
			t.Errorf("%d shows and %d bookings, want %v", c.days*showsPerDay, c.bookings(), want)
		}
	}
}
