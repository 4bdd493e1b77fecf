package main

import (
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/bench/load"
)

func TestTargetsAreJudgedOnMedians(t *testing.T) {
	turns := func(figures ...float64) (results []load.Result) {
		for _, figure := range figures {
			results = append(results, load.Result{Rate: figure, P50: time.Duration(figure)})
		}
		return results
	}
	rate := target{baseline: textbook, floor: 4, goal: 5}
	latency := target{baseline: textbook, floor: 1.25, goal: 1, latency: true}
	for _, test := range []struct {
		target target
		ours   []load.Result
		want   string
	}{
		{rate, turns(500, 1, 500), "goal met"},
		{rate, turns(400, 900, 1), "floor met"},
		{rate, turns(399, 9000, 399), "floor missed"},
		{latency, turns(100), "goal met"},
		{latency, turns(120, 130), "floor met"},
		{latency, turns(126), "floor missed"},
	} {
		var table strings.Builder
		err := printTargets(&table, []match{{
			workload: workload{targets: []target{test.target}},
			scores:   []score{{contestant: usher, turns: test.ours}, {contestant: textbook, turns: turns(100)}},
		}})
		if !strings.Contains(table.String(), test.want) || (err != nil) != (test.want == "floor missed") {
			t.Errorf("want %s, got error %v and%s", test.want, err, &table)
		}
	}
}
