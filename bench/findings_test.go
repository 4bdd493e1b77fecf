package main

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
)

func scored(e *entrant, database string, rates ...float64) score {
	s := score{entry: entry{entrant: e, database: database}}
	for _, rate := range rates {
		s.turns = append(s.turns, turn{Rate: rate})
	}
	return s
}

func TestTargetsAreJudgedOnMedians(t *testing.T) {
	w := workload{entrants: []*entrant{usher}, targets: []target{headline(textbook, 4, 5)}}
	for want, rates := range map[outcome][]float64{metGoal: {500, 1, 500}, metFloor: {400, 900, 1}, missedFloor: {399, 9000, 399}} {
		var r results
		r.addMatch(match{w, []score{scored(usher, sqlite, rates...), scored(textbook, sqlite, 100)}})
		var table strings.Builder
		err := r.printFindings(&table)
		if !strings.Contains(table.String(), "| "+string(want)+" |") || (err != nil) != (want == missedFloor) {
			t.Errorf("want %s, got error %v and%s", want, err, &table)
		}
	}
}

func TestEachDatabaseIsComparedWithItsOwnRivalOrWithAStorelessOne(t *testing.T) {
	var r results
	r.addMatch(match{
		workload{
			title: "Q & A", charted: true, entrants: []*entrant{usher},
			targets: []target{headline(textbook, 5, 7), headline(redisLock, 1, 2), headline(release, 1, 2)},
		},
		[]score{
			scored(usher, sqlite, 600), scored(usher, postgres, 400),
			scored(textbook, sqlite, 100), scored(textbook, postgres, 200), scored(redisLock, "", 400),
		},
	})
	var table strings.Builder
	r.printHeadlines(&table)
	want := "--:|\n| Q & A | the textbook | 6.00× | **2.00×** | 5× | 7× |\n| Q & A | the Redis lock | 1.50× | 1.00× | 1× | 2× |\n"
	if !strings.HasSuffix(table.String(), want) {
		t.Errorf("got%s", &table)
	}

	var drawn struct {
		Bars []struct {
			Width string `xml:"width,attr"`
		} `xml:"rect"`
	}
	err := xml.Unmarshal(chart(r.matches), &drawn)
	if err != nil || len(drawn.Bars) != 6 || drawn.Bars[1].Width != "410" || drawn.Bars[3].Width != "68" {
		t.Errorf("the chart has %v: %v", drawn.Bars, err)
	}
}

func TestEveryTargetIsAgainstAnEntrantOfItsWorkload(t *testing.T) {
	for _, w := range append(slices.Clone(workloads), historyWorkload) {
		for _, target := range w.targets {
			if !slices.ContainsFunc(w.entrants[1:], func(e *entrant) bool { return e.name == target.against.name }) {
				t.Errorf("%s would never be judged against %s", w.name, target.against.name)
			}
		}
	}
}
