package catalog

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
)

const maxRowLabel = 8

var planLetters = map[rune]Seat{
	'r': {Class: Regular, Kind: Standard},
	'p': {Class: Premium, Kind: Standard},
	'l': {Class: Recliner, Kind: Standard},
	'w': {Class: Regular, Kind: Wheelchair},
	'c': {Class: Regular, Kind: Companion},
}

// PlanError is a fault on one line of a text plan.
type PlanError struct {
	Line int // from 1
	Err  error
}

func (e *PlanError) Error() string { return fmt.Sprintf("line %d of the plan: %v", e.Line, e.Err) }

// Unwrap returns the fault itself.
func (e *PlanError) Unwrap() error { return e.Err }

// ParsePlan reads a plan written as text, one row to a line, the first nearest the screen:
//
//	A wc.rrrr.rr
//	B pp.pppp.pp
//
// After the row's label come r regular, p premium, l recliner, w wheelchair space, c its
// companion, and . for an aisle or gap. Seats are numbered from 1 at the left, gaps not counted.
// A line of nothing but dots is a cross aisle.
func ParsePlan(text string) (*Plan, error) {
	var seats []Seat
	rows := map[string]bool{}
	number, y := 0, 0
	for line := range strings.Lines(text) {
		number++
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		if strings.Trim(strings.Join(fields, ""), ".") != "" {
			var err error
			seats, err = appendRow(seats, fields, y)
			if err == nil && rows[strings.ToUpper(fields[0])] {
				err = fault.New(fault.Invalid, "there are two rows called %s", fields[0])
			}
			if err != nil {
				return nil, &PlanError{Line: number, Err: err}
			}
			rows[strings.ToUpper(fields[0])] = true
		}
		y++
	}
	return NewPlan(seats)
}

func appendRow(seats []Seat, fields []string, y int) ([]Seat, error) {
	label := fields[0]
	if len(fields) != 2 {
		return nil, fault.New(fault.Invalid, `a row is a label, a space and its seats, as in "A rr.rrrr.rr"; write a gap as "."`)
	}
	if utf8.RuneCountInString(label) > maxRowLabel || strings.ContainsFunc(label, isNotAlphanumeric) {
		return nil, fault.New(fault.Invalid, "the row label %.20q must be at most %d letters or digits", label, maxRowLabel)
	}
	x, count, joined := 0, 0, false
	for _, letter := range fields[1] {
		if letter != '.' {
			seat, known := planLetters[unicode.ToLower(letter)]
			if !known {
				return nil, fault.New(fault.Invalid, "row %s has %q, which is none of r, p, l, w, c and a dot", label, letter)
			}
			if len(seats) == MaxPlanSeats {
				return nil, fault.New(fault.TooLarge, "the plan has more than %d seats", MaxPlanSeats)
			}
			count++
			seat.ID, seat.Row, seat.Number = names.SeatID(label, strconv.Itoa(count)), label, count
			seat.X, seat.Y, seat.Joined = float64(x), float64(y), joined
			seats = append(seats, seat)
		}
		x, joined = x+1, letter != '.'
	}
	return seats, nil
}

func isNotAlphanumeric(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}
