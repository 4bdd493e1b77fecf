package seating_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/seating"
)

func ExampleBest() {
	plan, err := catalog.ParsePlan("A rrrrrr\nB rrrrrr\nC rrrrrr")
	if err != nil {
		panic(err)
	}
	request := seating.Request{Plan: plan, Taken: make([]bool, len(plan.Seats())), Count: 2}
	for _, i := range (seating.Best{}).Allocate(request) {
		fmt.Println(plan.Seats()[i].ID)
	}
	// Output:
	// B3
	// B4
}

// room reads a plan in which a seat in upper case is taken.
func room(t *testing.T, rows ...string) (r seating.Request) {
	t.Helper()
	var text strings.Builder
	for i, row := range rows {
		fmt.Fprintf(&text, "%c %s\n", 'A'+i, row)
		for _, letter := range strings.ReplaceAll(row, ".", "") {
			r.Taken = append(r.Taken, letter < 'a')
		}
	}
	var err error
	r.Plan, err = catalog.ParsePlan(text.String())
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func names(r seating.Request, seats []int) string {
	var ids []string
	for _, i := range seats {
		ids = append(ids, r.Plan.Seats()[i].ID)
	}
	return strings.Join(ids, " ")
}

func TestBestSeats(t *testing.T) {
	for _, c := range []struct {
		name, rows         string
		count, wheelchairs int
		class, want        string
	}{
		{name: "a little behind the middle", rows: "rrrrr rrrrr rrrrr rrrrr rrrrr rrrrr", count: 1, want: "D3"},
		{name: "the next row when the best is full", rows: "rrr rrr RRR rrr", count: 3, want: "B1 B2 B3"},
		{name: "never across an aisle", rows: "rr.rr", count: 3},
		{name: "never across rows", rows: "RRrr rrRR", count: 3},
		{name: "never round a taken seat", rows: "rrRrr", count: 3},
		{name: "off centre to leave no lone seat", rows: "RRrrrrRRR", count: 2, want: "A5 A6"},
		{name: "another row to leave no lone seat", rows: "rrR RRR rrr", count: 2, want: "A1 A2"},
		{name: "a lone seat sooner than a refusal", rows: "rrrRR", count: 2, want: "A2 A3"},
		{name: "a lone seat for a lone buyer", rows: "rRRrrRR", count: 1, want: "A1"},
		{name: "only the class asked for", rows: "ppp rrr rrr", count: 3, class: "premium", want: "A1 A2 A3"},
		{name: "no other class in its place", rows: "rppr", count: 3, class: "premium"},
		{name: "no wheelchair space or companion seat unless asked", rows: "wcr", count: 2},
		{name: "a wheelchair space with its companion", rows: "wcrr rrrr", count: 2, wheelchairs: 1, want: "A1 A2"},
		{name: "no more wheelchair spaces than asked for", rows: "ww", count: 2, wheelchairs: 1},
		{name: "no ordinary seat for a wheelchair", rows: "Wcrr", count: 2, wheelchairs: 1},
		{name: "a party larger than the room", rows: "rr", count: 3},
		{name: "a party of nobody", rows: "rr", count: 0},
		{name: "a party of less than nobody", rows: "rr", count: -1},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := room(t, strings.Fields(c.rows)...)
			r.Count, r.Wheelchairs, r.Class = c.count, c.wheelchairs, c.class
			if got := names(r, seating.Best{}.Allocate(r)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// merit is how good a block is: the fewer lone seats the better, and then the nearer.
type merit struct {
	lone     int
	distance float64
}

// bruteForce gives the merit of every block that fits, by its first seat. It goes by the seats' places alone.
func bruteForce(r seating.Request) map[int]merit {
	seats := r.Plan.Seats()
	free := func(x, y float64) bool {
		i := slices.IndexFunc(seats, func(s catalog.Seat) bool { return s.X == x && s.Y == y })
		return i >= 0 && !r.Taken[i] && (r.Wheelchairs > 0 || seats[i].Kind == catalog.Standard)
	}
	left, right, front, back := math.Inf(1), 0.0, seats[0].Y, seats[len(seats)-1].Y
	for _, s := range seats {
		left, right = min(left, s.X), max(right, s.X)
	}
	blocks := map[int]merit{}
	for first := 0; first+r.Count <= len(seats); first++ {
		x, y, fits, wheelchairs := seats[first].X, seats[first].Y, true, 0
		for n, s := range seats[first : first+r.Count] {
			fits = fits && s.X == x+float64(n) && s.Y == y && free(s.X, y) && (r.Class == "" || s.Class == r.Class)
			if s.Kind == catalog.Wheelchair {
				wheelchairs++
			}
		}
		if !fits || wheelchairs != r.Wheelchairs {
			continue
		}
		last := x + float64(r.Count-1)
		m := merit{distance: math.Hypot((x+last)/2-(left+right)/2, y-(front+(back-front)*0.6))}
		for _, lone := range []bool{free(x-1, y) && !free(x-2, y), free(last+1, y) && !free(last+2, y)} {
			if lone {
				m.lone++
			}
		}
		blocks[first] = m
	}
	return blocks
}

func randomRows(random *rand.Rand) []string {
	rows, full := make([]string, 1+random.IntN(6)), random.Float64()*0.7
	for i := range rows {
		rows[i] = strings.Repeat(".", random.IntN(3)) + "r"
		for range random.IntN(12) {
			const letters = "rrrrrrrrppppwc.."
			letter := string(letters[random.IntN(len(letters))])
			if random.Float64() < full {
				letter = strings.ToUpper(letter)
			}
			rows[i] += letter
		}
	}
	return rows
}

func TestBestFindsTheBlockThatBruteForceDoes(t *testing.T) {
	const rooms = 3000
	random, seated := rand.New(rand.NewPCG(1, 2)), 0
	for range rooms {
		rows := randomRows(random)
		r := room(t, rows...)
		r.Count, r.Wheelchairs, r.Class = 1+random.IntN(4), random.IntN(5)/4, []string{"", "", "regular", "premium"}[random.IntN(4)]
		blocks, before := bruteForce(r), slices.Clone(r.Taken)
		seats := seating.Best{}.Allocate(r)
		asked := fmt.Sprintf("%d seats of class %q with %d wheelchairs in %v gave %q", r.Count, r.Class, r.Wheelchairs, rows, names(r, seats))
		if !slices.Equal(r.Taken, before) {
			t.Fatalf("%s, and changed what is taken", asked)
		}
		if len(blocks) == 0 && seats == nil {
			continue
		}
		if len(seats) != r.Count || !slices.IsSorted(seats) || seats[r.Count-1]-seats[0] != r.Count-1 {
			t.Fatalf("%s, though %d blocks fit", asked, len(blocks))
		}
		chosen, fits := blocks[seats[0]]
		if !fits {
			t.Fatalf("%s, which do not fit", asked)
		}
		for first, other := range blocks {
			if other.lone < chosen.lone || other.lone == chosen.lone && other.distance < chosen.distance-1e-9 {
				t.Fatalf("%s, but the block from %s is better", asked, r.Plan.Seats()[first].ID)
			}
		}
		seated++
	}
	if seated < rooms/4 || seated > rooms*9/10 {
		t.Errorf("%d of %d parties were seated, so either outcome is hardly tested", seated, rooms)
	}
}
