package qr

import (
	"math"
	"math/bits"
	"sync"

	goqr "github.com/piglig/go-qr"
)

// The standard takes the best of eight masks, and the library spends most of its time in rating them
// module by module. Here a row is one word, which is rated at once.

// longestInGrid is how many bytes fit version 9, whose 53 modules and quiet zones fit a word.
const longestInGrid = 180

// grid has a bit for each black module. Its rows and columns begin with the quiet zone.
type grid struct {
	size int
	rows [64]uint64
}

func gridOf(code *goqr.QrCode) *grid {
	g := &grid{size: code.Size()}
	for y := range g.size {
		for x := range g.size {
			var bit uint64
			if code.Module(x, y) {
				bit = 1
			}
			g.rows[quietZone+y] |= bit << (quietZone + x)
		}
	}
	return g
}

func (g *grid) black(x, y int) bool { return g.rows[quietZone+y]>>(quietZone+x)&1 == 1 }

func (g *grid) xor(other *grid) (sum grid) {
	sum.size = g.size
	for y := range sum.rows {
		sum.rows[y] = g.rows[y] ^ other.rows[y]
	}
	return sum
}

// flips has the modules in which each mask differs from the first. They depend only on a format, of which there are 27.
var flips sync.Map

// format is a size, and the two modules that give the level of error correction.
type format struct {
	size  int
	level [2]bool
}

// bestMasked takes a text's grid under the first mask.
func bestMasked(text string, first *grid) (best grid) {
	key := format{first.size, [2]bool{first.black(0, 8), first.black(1, 8)}}
	masks, known := flips.Load(key)
	if !known {
		var found [8]grid
		for mask := range found {
			code, _ := encode(text, mask) // it has been encoded once
			found[mask] = first.xor(gridOf(code))
		}
		masks, _ = flips.LoadOrStore(key, &found)
	}
	least := math.MaxInt
	for mask := range 8 {
		g := first.xor(&masks.(*[8]grid)[mask])
		if penalty := g.penalty(); penalty < least {
			best, least = g, penalty
		}
	}
	return best
}

// penalty is that of ISO/IEC 18004: for long runs, false finder patterns, blocks of one colour, and too much of one.
func (g *grid) penalty() (points int) {
	// starts has the columns at which so many modules fit.
	starts := func(length int) uint64 { return (1<<(g.size-length+1) - 1) << quietZone }
	black, end := 0, quietZone+g.size
	for y := quietZone; y < end; y++ {
		row := g.rows[y]
		black += bits.OnesCount64(row)
		across := [15]uint64{row << 4, row << 3, row << 2, row << 1, row, row >> 1, row >> 2, row >> 3, row >> 4, row >> 5,
			row >> 6, row >> 7, row >> 8, row >> 9, row >> 10}
		points += linePenalty(&across, starts(5), 1<<quietZone)
		if y+5 <= end {
			var down [15]uint64
			copy(down[:], g.rows[y-quietZone:])
			var edge uint64
			if y == quietZone {
				edge = math.MaxUint64
			}
			points += linePenalty(&down, starts(1), edge)
		}
		if below := g.rows[y+1]; y+1 < end {
			points += 3 * bits.OnesCount64(starts(2)&^((row^row>>1)|(row^below)|(row^below>>1)))
		}
	}
	all := g.size * g.size
	return points + 10*(max(20*black-10*all, 10*all-20*black)/all)
}

// linePenalty rates what begins at the modules m[4], which the others precede and follow in one direction.
// Those in starts have room for a run, and those at the edge have nothing before them.
func linePenalty(m *[15]uint64, starts, edge uint64) int {
	five := starts &^ ((m[4] ^ m[5]) | (m[4] ^ m[6]) | (m[4] ^ m[7]) | (m[4] ^ m[8]))
	begins := five & (edge | (m[3] ^ m[4]))
	finder := m[4] & m[6] & m[7] & m[8] & m[10] &^ (m[3] | m[5] | m[9] | m[11])
	return bits.OnesCount64(five) + 2*bits.OnesCount64(begins) +
		40*(bits.OnesCount64(finder&^(m[0]|m[1]|m[2]))+bits.OnesCount64(finder&^(m[12]|m[13]|m[14])))
}
