package load

import (
	"strings"
	"testing"
)

func TestTheOrderCheckFindsEachBreach(t *testing.T) {
	for want, buyers := range map[string][]buyer{
		"": {
			{turn: 2, early: true, joinSent: 1, joinAnswered: 2, stillWaiting: 8, admittedBy: 20},
			{turn: 1, early: true, joinSent: 3, joinAnswered: 4, admittedBy: 30},
			{turn: 4, joinSent: 5, joinAnswered: 7},
			{turn: 3, joinSent: 6, joinAnswered: 8},
		},
		"two buyers have turn 1":  {{turn: 1}, {turn: 1}},
		"turn 1 went to":          {{turn: 1}, {turn: 2, early: true}},
		"turn 3 went to":          {{turn: 3, joinSent: 3}, {turn: 4, joinAnswered: 2}},
		"turn 1 was told to wait": {{turn: 1, stillWaiting: 9}, {turn: 2, admittedBy: 8}},
	} {
		if err := checkOrder(buyers); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
