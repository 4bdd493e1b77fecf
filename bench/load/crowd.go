package load

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
)

// Crowd says how buyers arrive. They come in waves, each of which sells out its shows, and ask for fixed pairs
// of neighbours. As no two pairs overlap, a correct server sells each pair that is asked for exactly once.
type Crowd struct {
	// ShowsAtOnce is the number of shows in a wave.
	ShowsAtOnce int
	// Rivals is how many buyers ask for each pair. All but one of them lose.
	Rivals int
	// Pays is set if a winner goes on to confirm the hold.
	Pays bool
	// Hall is where the shows are. Default: Standard.
	Hall Hall
	// Unsold is how many pairs of each show nobody comes for.
	Unsold int
}

func (c Crowd) hall() Hall { return cmp.Or(c.Hall, Standard) }

func (c Crowd) pairsPerShow() int { return c.hall().Size() / 2 }

// Shows is how many shows it takes to last for so many attempts.
func (c Crowd) Shows(attempts int) int {
	wave := c.attempts(c.ShowsAtOnce)
	return (attempts + wave - 1) / wave * c.ShowsAtOnce
}

func (c Crowd) attempts(shows int) int { return shows * (c.pairsPerShow() - c.Unsold) * c.Rivals }

// wishes lists the pair that each attempt asks for, with pairs numbered on from show to show.
// The order within a wave is random, but the same for every contestant.
func (c Crowd) wishes(shows int) []int32 {
	random := rand.New(rand.NewPCG(1, 2))
	wishes := make([]int32, c.attempts(shows))
	wanted := c.pairsPerShow() - c.Unsold
	for i := range wishes {
		pair := i / c.Rivals
		wishes[i] = int32(pair + pair/wanted*c.Unsold)
	}
	for wave := range slices.Chunk(wishes, c.attempts(c.ShowsAtOnce)) {
		random.Shuffle(len(wave), func(i, j int) { wave[i], wave[j] = wave[j], wave[i] })
	}
	return wishes
}

// Hall is a room of equal rows, each with an aisle in its middle.
type Hall struct{ Rows, SeatsPerRow int }

// SeatsPerShow is the size of the Standard hall.
const SeatsPerShow = 400

// The halls that are measured.
var (
	Small    = Hall{Rows: 5, SeatsPerRow: 10}
	Standard = Hall{Rows: 20, SeatsPerRow: 20}
	Large    = Hall{Rows: 50, SeatsPerRow: 80}
)

// Seats names the Standard hall's seats: A1 to T20.
var Seats = Standard.Seats()

// Size counts the seats.
func (h Hall) Size() int { return h.Rows * h.SeatsPerRow }

// Seats names the seats, row by row.
func (h Hall) Seats() []string {
	seats := make([]string, h.Size())
	for i := range seats {
		seats[i] = RowName(i/h.SeatsPerRow) + strconv.Itoa(i%h.SeatsPerRow+1)
	}
	return seats
}

// RowName goes from A to Z, and on from AA.
func RowName(row int) string {
	name := string(rune('A' + row%26))
	if row >= 26 {
		return RowName(row/26-1) + name
	}
	return name
}

// places gives each seat's position.
func places(seats []string) map[string]int {
	found := make(map[string]int, len(seats))
	for i, seat := range seats {
		found[seat] = i
	}
	return found
}
