package reseat_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/reseat"
)

var worth = map[string]int64{catalog.Regular: 200, catalog.Premium: 350, catalog.Recliner: 600}

func parse(t testing.TB, text string) *catalog.Plan {
	t.Helper()
	plan, err := catalog.ParsePlan(strings.ReplaceAll(text, "/", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestWhereEachPartyGoes(t *testing.T) {
	// A party that ends in "?" has not paid, and one that ends in "!" is in the room. An empty "to" is the same room.
	for name, c := range map[string]struct{ from, to, closed, parties, want string }{
		"a twin room changes nothing":           {"A rr.rr/B pp.pp", "A rr.rr/B pp.pp", "", "A1 A2, B3, A3 B1", "A1 A2, B3, A3 B1"},
		"the back row stays at the back":        {"A rr/B rr", "A rr/B rr/C rr/D rr/E rr/F rr/G rr/H rr/I rr/J rr", "", "B1 B2", "H1 H2"},
		"a class is followed across the room":   {"A rrr/B ppp", "A ppp/B rrr", "", "A1 A2 A3, B1 B2 B3", "B1 B2 B3, A1 A2 A3"},
		"an upgrade comes before a downgrade":   {"A pp", "A rr/B ll", "", "A1 A2", "B1 B2"},
		"a downgrade is by as little as it can": {"A ll", "A rr/B rr/C rr/D pp", "", "A1 A2", "D1 D2 downgraded"},
		"and costs nobody else their class":     {"A ll/B p.p", "A rr/B pp", "", "A1 A2, B1, B2", "A1 A2 downgraded, B1, B2"},
		"together comes before the class":       {"A pp", "A p.p/B rr", "", "A1 A2", "B1 B2 downgraded"},
		"a split is the last resort":            {"A rrr", "A rr.r", "", "A1 A2 A3", "A1 A2 A3 split"},
		"a wheelchair keeps its companion":      {"A wcrr", "A rrrr/B rrcw", "", "A1 A2", "B4 B3"},
		"a wheelchair needs a space":            {"A wc", "A rrrr", "", "A1 A2", "none"},
		"a space is no seat":                    {"A rr", "A wc", "", "A1 A2", "none"},
		"companion seats are given last":        {"A r", "A wc/B rr/C rr", "B1 B2 C1", "A1", "C2"},
		"the first to book fit first":           {"A rrrrr", "A rrr", "", "A4 A5, A1 A2, A3", "A2 A3, none, A1"},
		"the paid fit before the held":          {"A rrrr", "A rr", "", "A1 A2?, A3 A4", "none, A1 A2"},
		"only one shifts for a broken seat":     {"A rrrr/B rrrr", "", "A1", "A1 A2 A3, B1", "A4 A2 A3, B1"},
		"a sound seat is not lost to an equal":  {"A rr", "", "A1", "A1, A2", "none, A2"},
		"one moves to keep two together":        {"A rr.rr", "", "A1", "A1 A2, A3", "A3 A4, A2"},
		"but not one who has sat down":          {"A rr.rr", "", "A1", "A1 A2, A3!", "A4 A2 split, A3"},
		"a sofa goes to those who fill it":      {"A rrr", "A (rr)r", "", "A1, A2 A3", "A3, A2 A1"},
		"even at the cost of a class":           {"A p", "A (pp)/B r", "", "A1", "B1 downgraded"},
		"a sofa is not shared":                  {"A rrr", "A (rr)(rr)", "", "A1, A2, A3", "A1, A3, none"},
		"nor kept by half in a new plan":        {"A rrr", "=A (rr)r", "", "A1", "A3"},
		"a new plan keeps the ids that it has":  {"A rrrr", "=A rrrrrrrrrrrr/B rrrr", "", "A3 A4", "A3 A4"},
	} {
		r := reseat.Request{From: parse(t, c.from), Prices: worth, SameRoom: c.to == "" || c.to[0] == '='}
		r.To = r.From
		if c.to != "" {
			r.To = parse(t, strings.TrimPrefix(c.to, "="))
		}
		for _, seat := range r.To.Seats() {
			r.Closed = append(r.Closed, slices.Contains(strings.Fields(c.closed), seat.ID))
		}
		for text := range strings.SplitSeq(c.parties, ", ") {
			party := reseat.Party{Priority: reseat.Paid + reseat.Priority(strings.Count(text, "!")-strings.Count(text, "?"))}
			for id := range strings.FieldsSeq(strings.TrimRight(text, "?!")) {
				i, _ := r.From.Find(id)
				party.Seats = append(party.Seats, i)
			}
			r.Parties = append(r.Parties, party)
		}
		var got []string
		for _, o := range reseat.Plan(r) {
			words := map[bool][]string{true: {"none"}}[o.Seats == nil]
			for _, i := range o.Seats {
				words = append(words, r.To.Seats()[i].ID)
			}
			words = slices.Concat(words, map[bool][]string{true: {"split"}}[o.Split], map[bool][]string{true: {"downgraded"}}[o.Downgraded])
			got = append(got, strings.Join(words, " "))
		}
		if got := strings.Join(got, ", "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func randomRoom(random *rand.Rand) string {
	var rows []string
	for row := range 1 + random.IntN(7) {
		class := string("rrrppl"[random.IntN(6)])
		text := string(rune('A'+row)) + " " + []string{"", "", "", "wc", "cww", "w."}[random.IntN(6)]
		for range 1 + random.IntN(3) {
			text += strings.Repeat(class, 1+random.IntN(7)) + "."
		}
		rows = append(rows, text)
	}
	return strings.Join(rows, "/")
}

// audience fills about a share of a room with parties of up to six, some of them across an aisle.
func audience(random *rand.Rand, plan *catalog.Plan, share float64) (parties []reseat.Party) {
	for i, seats := 0, len(plan.Seats()); i < seats; {
		party := reseat.Party{Priority: reseat.Priority(min(random.IntN(5), 1))}
		for range []int{1, 1, 2, 2, 2, 2, 3, 4, 4, 6}[random.IntN(10)] {
			if i < seats {
				party.Seats, i = append(party.Seats, i), i+1
			}
		}
		if random.Float64() < share {
			parties = append(parties, party)
		}
	}
	random.Shuffle(len(parties), func(a, b int) { parties[a], parties[b] = parties[b], parties[a] })
	return parties
}

func TestAnyAudienceInAnyRoom(t *testing.T) {
	var unseated, split, downgraded int
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 1))
		r := reseat.Request{From: parse(t, randomRoom(random)), Prices: worth, SameRoom: seed%3 > 0}
		r.To = r.From
		if seed%3 < 2 {
			r.To = parse(t, randomRoom(random))
		}
		for range r.To.Seats() {
			r.Closed = append(r.Closed, random.IntN(12) == 0)
		}
		r.Parties = audience(random, r.From, random.Float64())
		outcomes := reseat.Plan(r)
		if err := check(r, outcomes); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if !reflect.DeepEqual(outcomes, reseat.Plan(r)) {
			t.Fatalf("seed %d: the same request has two answers", seed)
		}
		for _, o := range outcomes {
			unseated, split, downgraded = unseated+count(o.Seats == nil), split+count(o.Split), downgraded+count(o.Downgraded)
		}
	}
	if min(unseated, split, downgraded) < 100 {
		t.Errorf("the rooms are too easy: %d unseated, %d split, %d downgraded", unseated, split, downgraded)
	}
}

func TestNoSofaIsSharedOrLeftHalfOnSale(t *testing.T) {
	spare := 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 3))
		sofas := strings.NewReplacer("rrr", "(rrr)", "pp", "(pp)", "ll", "(ll)")
		r := reseat.Request{From: parse(t, randomRoom(random)), To: parse(t, sofas.Replace(randomRoom(random))), Prices: worth, SameRoom: seed%2 == 0}
		r.Closed, r.Parties = make([]bool, len(r.To.Seats())), audience(random, r.From, random.Float64())
		owner := make([]int, len(r.Closed))
		for n, o := range reseat.Plan(r) {
			spare += len(o.Spare)
			for _, i := range slices.Concat(o.Seats, o.Spare) {
				if owner[i] != 0 {
					t.Fatalf("seed %d: seat %d is given twice", seed, i)
				}
				owner[i] = n + 1
			}
		}
		for i := range owner {
			if r.To.SplitsSofa(i) && owner[i] != owner[i-1] {
				t.Fatalf("seed %d: the sofa at %s is split", seed, r.To.Seats()[i].ID)
			}
		}
	}
	if spare == 0 {
		t.Error("the rooms are too easy: every sofa was filled")
	}
}

func count(set bool) int { return map[bool]int{true: 1}[set] }

// check holds outcomes against all that is promised of every request.
func check(r reseat.Request, outcomes []reseat.Outcome) error {
	from, to, used := r.From.Seats(), r.To.Seats(), slices.Clone(r.Closed)
	for n, o := range outcomes {
		old, downgraded, split := r.Parties[n].Seats, false, false
		for person, i := range o.Seats {
			if used[i] || (to[i].Kind == catalog.Wheelchair) != (from[old[person]].Kind == catalog.Wheelchair) {
				return fmt.Errorf("%s cannot go to %s", from[old[person]].ID, to[i].ID)
			}
			used[i], downgraded = true, downgraded || worth[to[i].Class] < worth[from[old[person]].Class]
		}
		for start, end := 0, 1; end <= len(o.Seats); end++ {
			if end < len(old) && from[old[end]].Joined {
				continue
			}
			first := slices.Min(o.Seats[start:end])
			for i := first + 1; i < first+end-start; i++ {
				split = split || !slices.Contains(o.Seats[start:end], i) || !to[i].Joined
			}
			start = end
		}
		if o.Split != split || o.Downgraded != downgraded || o.Seats != nil && len(o.Seats) != len(old) {
			return fmt.Errorf("party %v has %+v, but split is %v and downgraded %v", old, o, split, downgraded)
		}
	}
	for n, o := range outcomes {
		if o.Seats != nil {
			continue
		}
		// What is free, or given to a weaker claim, must be too little for the party however it is split.
		room := map[bool]int{}
		for i, seat := range to {
			room[seat.Kind == catalog.Wheelchair] += count(!used[i])
		}
		for other, o := range outcomes {
			for _, i := range o.Seats {
				room[to[i].Kind == catalog.Wheelchair] += count(r.Parties[other].Priority < r.Parties[n].Priority)
			}
		}
		for _, i := range r.Parties[n].Seats {
			room[from[i].Kind == catalog.Wheelchair]--
		}
		if room[true] >= 0 && room[false] >= 0 {
			return fmt.Errorf("party %v would fit", r.Parties[n].Seats)
		}
	}
	return nil
}

func TestWithRoomToSpareOnlyThoseOnABrokenSeatMove(t *testing.T) {
	const rows = "A rrrr.rrrrrr/B pppp.pppppp/C rrrr.rrrrrr/D pppp.pppppp"
	front, plan := parse(t, rows), parse(t, rows+"/E rrrrrrrrrrrr/F pppppppppppp")
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 2))
		r := reseat.Request{From: plan, To: plan, SameRoom: true, Prices: worth, Closed: make([]bool, len(plan.Seats())), Parties: audience(random, front, 0.9)}
		r.Closed[random.IntN(40)], r.Closed[random.IntN(40)] = true, true
		for n, o := range reseat.Plan(r) {
			broken := slices.ContainsFunc(r.Parties[n].Seats, func(i int) bool { return r.Closed[i] })
			if o.Seats == nil || o.Split || o.Downgraded || broken == slices.Equal(o.Seats, r.Parties[n].Seats) {
				t.Fatalf("seed %d: party %v has %+v", seed, r.Parties[n].Seats, o)
			}
		}
	}
}

func hall(t testing.TB, rows int, blocks ...int) *catalog.Plan {
	var text string
	for row := range rows {
		text += fmt.Sprintf("%c%c ", 'A'+row/26, 'A'+row%26)
		for _, width := range blocks {
			text += strings.Repeat(string("rrp"[3*row/rows]), width) + "."
		}
		text += "\n"
	}
	return parse(t, text)
}

func fullHall(t testing.TB) reseat.Request {
	r := reseat.Request{From: hall(t, 50, 20, 40, 20), To: hall(t, 80, 11, 28, 11), Prices: worth, Closed: make([]bool, 4000)}
	r.Parties = audience(rand.New(rand.NewPCG(1, 3)), r.From, 1)
	return r
}

func TestAFullHallFillsAnotherOfTheSameSizeNearWhereItSat(t *testing.T) {
	r := fullHall(t)
	var split, downgraded int
	var depth float64
	for n, o := range reseat.Plan(r) {
		if o.Seats == nil {
			t.Fatalf("party %d does not fit", n)
		}
		split, downgraded = split+count(o.Split), downgraded+count(o.Downgraded)
		depth += math.Abs(r.From.Seats()[r.Parties[n].Seats[0]].Y/50-r.To.Seats()[o.Seats[0]].Y/80) / float64(len(r.Parties))
	}
	t.Logf("of %d parties, %d are split and %d downgraded; they move by %.2f of the room's depth", len(r.Parties), split, downgraded, depth)
	if split > 5 || downgraded > 10 || depth > 0.1 {
		t.Fail()
	}
}

func BenchmarkFullHall(b *testing.B) {
	r := fullHall(b)
	for b.Loop() {
		reseat.Plan(r)
	}
}
