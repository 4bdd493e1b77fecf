package load

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

// Every show is in a hall of 20 rows of 20, which buyers ask for in fixed pairs of neighbours.
// As no two pairs overlap, a correct server sells each pair that is asked for exactly once.
const (
	Rows         = 20
	SeatsPerRow  = 20
	SeatsPerShow = Rows * SeatsPerRow
	pairsPerShow = SeatsPerShow / 2
)

// Seats names the hall's seats, row by row: A1 to T20.
var Seats = func() (seats [SeatsPerShow]string) {
	for i := range seats {
		seats[i] = string(rune('A'+i/SeatsPerRow)) + strconv.Itoa(i%SeatsPerRow+1)
	}
	return seats
}()

// Crowd says how buyers arrive. They come in waves, each of which sells out its shows.
type Crowd struct {
	// ShowsAtOnce is the number of shows in a wave.
	ShowsAtOnce int
	// Rivals is how many buyers ask for each pair. All but one of them lose.
	Rivals int
	// Pays is set if a winner goes on to confirm the hold.
	Pays bool
}

// Shows is how many shows it takes to last for so many attempts.
func (c Crowd) Shows(attempts int) int {
	wave := c.attempts(c.ShowsAtOnce)
	return (attempts + wave - 1) / wave * c.ShowsAtOnce
}

func (c Crowd) attempts(shows int) int { return shows * pairsPerShow * c.Rivals }

// wishes lists the pair that each attempt asks for, with pairs numbered on from show to show.
// The order within a wave is random, but the same for every contestant.
func (c Crowd) wishes(shows int) []int32 {
	random := rand.New(rand.NewPCG(1, 2))
	wishes := make([]int32, c.attempts(shows))
	for i := range wishes {
		wishes[i] = int32(i / c.Rivals)
	}
	for wave := range slices.Chunk(wishes, c.attempts(c.ShowsAtOnce)) {
		random.Shuffle(len(wave), func(i, j int) { wave[i], wave[j] = wave[j], wave[i] })
	}
	return wishes
}
