package catalog_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
)

func mustParse(t *testing.T, text string) *catalog.Plan {
	t.Helper()
	plan, err := catalog.ParsePlan(text)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestTextPlanNumbersSeatsWithoutCountingGaps(t *testing.T) {
	want := []catalog.Seat{
		{ID: "A1", Row: "A", Number: 1, X: 0, Class: "regular", Kind: catalog.Wheelchair},
		{ID: "A2", Row: "A", Number: 2, X: 1, Class: "regular", Kind: catalog.Companion, Joined: true},
		{ID: "A3", Row: "A", Number: 3, X: 3, Class: "premium", Kind: catalog.Standard},
		{ID: "12-1", Row: "12", Number: 1, X: 1, Y: 2, Class: "recliner", Kind: catalog.Standard},
	}
	plan := mustParse(t, "\nA wc.P\n....\n12 .l\n")
	if !slices.Equal(plan.Seats(), want) {
		t.Errorf("seats = %+v", plan.Seats())
	}
	if i, ok := plan.Find("a3"); !ok || i != 2 {
		t.Errorf("Find(a3) = %d, %v", i, ok)
	}
	if got := plan.Classes(); !slices.Equal(got, []string{"premium", "recliner", "regular"}) {
		t.Errorf("classes = %v", got)
	}
}

func TestTextPlanErrorsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"A rr\nB rxr":       "'x'",
		"A rr\na rr":        "two rows",
		"A rr\nB rr rr":     "write a gap",
		"A rr\nB/1 rr":      "letters or digits",
		"A rr\nrrrrrrrrrrr": "a label",
	} {
		_, err := catalog.ParsePlan(text)
		onLine, ok := errors.AsType[*catalog.PlanError](err)
		if !ok || onLine.Line != 2 || !errors.Is(err, fault.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q on line 2", text, err, want)
		}
	}
}

func TestPlanMustHaveSeatsButNotTooMany(t *testing.T) {
	if _, err := catalog.ParsePlan(" \n...\n"); !errors.Is(err, fault.Invalid) {
		t.Errorf("empty plan: %v", err)
	}
	if _, err := catalog.ParsePlan("A " + strings.Repeat("r", catalog.MaxPlanSeats+1)); !errors.Is(err, fault.TooLarge) {
		t.Errorf("huge plan: %v", err)
	}
}

func TestTogetherStopsAtAislesTakenSeatsAndWheelchairPlaces(t *testing.T) {
	plan := mustParse(t, "A wcrrr.rrrr\nB rr")
	if got := plan.Together(nil); got != 4 {
		t.Errorf("empty room: %d", got)
	}
	taken := make([]bool, len(plan.Seats()))
	taken[6] = true
	if got := plan.Together(taken); got != 3 {
		t.Errorf("with A7 taken: %d", got)
	}
}

func TestRunsBeginALittleBehindTheMiddle(t *testing.T) {
	plan := mustParse(t, "A r.rrr.r\nB r.rrr.r\nC r.rrr.r\nD r.rrr.r\nE r.rrr.r\nF r.rrr.r")
	best := plan.Runs()[0]
	if first := plan.Seats()[best.Start].ID; first != "D2" || best.End-best.Start != 3 {
		t.Errorf("the best run is %+v, from %s", best, first)
	}
}

func FuzzParsePlan(f *testing.F) {
	for _, seed := range []string{"A wc.rrrr.rr\nB pp.ll", "1 rr\n...\n11 r", "é .r.\r\n", "A"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plan, err := catalog.ParsePlan(text)
		if err != nil {
			if fault.CodeOf(err) == "" {
				t.Fatalf("no code on %v", err)
			}
			return
		}
		for i, seat := range plan.Seats() {
			if found, ok := plan.Find(seat.ID); !ok || found != i || !names.IsText(seat.ID) {
				t.Fatalf("seat %d, %q, is found at %d", i, seat.ID, found)
			}
		}
	})
}
