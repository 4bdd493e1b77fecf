package load

import "strconv"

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
