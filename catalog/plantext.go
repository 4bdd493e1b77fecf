package catalog

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/plantext"
)

// ClassLetters gives text plans further letters, each with its class: {"v": "vip"}.
type ClassLetters map[string]string

// ByRune has the letters as a plan is read with them, without any that is refused.
func (c ClassLetters) ByRune() map[rune]string {
	classes := map[rune]string{}
	for written, class := range c {
		if letter, err := plantext.FurtherLetter(written); err == nil {
			classes[letter] = class
		}
	}
	return classes
}

func (c *checker) classLetters(key string, p *Policies) {
	c.length(key, len(p.Classes))
	seen := map[rune]bool{}
	for _, written := range slices.Sorted(maps.Keys(p.Classes)) {
		letter, err := plantext.FurtherLetter(written)
		field, class := key+"."+written, p.Classes[written]
		if c.require(err == nil, key, "%v", err) && c.name(field, class, maxLabelLength) {
			_, priced := p.Class(class)
			c.require(priced, field, "stands for %q, which has no price; give it one in prices", class)
			c.require(!seen[letter], field, "is there twice")
			seen[letter] = true
		}
	}
}

// PlanError is a fault on one line of a text plan.
type PlanError struct {
	Line int // from 1
	Err  error
}

func (e *PlanError) Error() string { return i18n.Of(e).String() }

// Parts returns the format and the arguments of the message, by which it is translated.
func (e *PlanError) Parts() (format string, args []any) {
	return "%s", []any{i18n.Message("line %d of the plan: %v", e.Line, e.Err)}
}

// Unwrap returns the fault itself.
func (e *PlanError) Unwrap() error { return e.Err }

func planError(line int, err error) error {
	code := fault.Invalid
	if errors.Is(err, fault.TooLarge) {
		code = fault.TooLarge
	}
	return &PlanError{Line: line, Err: fault.New(code, "%v", err)}
}

// ParsePlan reads a plan written as text, one row to a line, the first nearest the screen:
//
//	v = vip
//	numbering = right
//	A wc.rrrr.rr
//	B vv.(vv)(vv).vv from 101
//
// After the row's label come r regular, p premium, l recliner, w wheelchair space, c its companion,
// . for an aisle or gap, and _ for a gap that uses up a number. A * after a letter makes a wheelchair
// space in that class, and a + a companion seat. Brackets make a sofa. A line of nothing but dots is a cross aisle.
//
// Seats are numbered from 1 at the left, unless the plan or the row says right, odd, even, odd-even, even-odd or from.
func ParsePlan(text string) (*Plan, error) { return Policies{}.ParsePlan(text) }

// ParsePlan is the function [ParsePlan] with the further letters in Classes. It spells those classes as Prices does.
func (p Policies) ParsePlan(text string) (*Plan, error) {
	grid, line, err := plantext.Parse(text)
	if err != nil {
		return nil, planError(line, err)
	}
	further := p.Classes.ByRune()
	maps.Copy(further, grid.Letters)
	classes := maps.Clone(plantext.BuiltIn)
	if len(further) > maxListLength {
		return nil, fault.New(fault.TooLarge, "the plan has more than %d letters for classes", maxListLength)
	}
	for letter, class := range further {
		var c checker
		if !c.name("the class of "+string(letter), class, maxLabelLength) {
			return nil, fault.New(fault.Invalid, "%s", i18n.Of(c.problems[0]))
		}
		classes[letter], _ = p.Class(class)
	}
	var seats []Seat
	for y, row := range grid.Rows {
		seats, err = appendRow(seats, row, y, row.Numbering.Or(grid.Numbering), classes)
		if err != nil {
			return nil, planError(row.Line, err)
		}
	}
	return NewPlan(seats)
}

var markedKinds = map[rune]SeatKind{0: Standard, plantext.Wheelchair: Wheelchair, plantext.Companion: Companion}

func appendRow(seats []Seat, row plantext.Row, y int, numbering plantext.Numbering, classes map[rune]string) ([]Seat, error) {
	start, numbers := len(seats), numbering.Numbers(row.Cells)
	for x, cell := range row.Cells {
		if !cell.IsSeat() {
			continue
		}
		if classes[cell.Letter] == "" {
			return nil, fault.New(fault.Invalid,
				`row %s has %q, which is none of r, p, l, w, c and a dot, and stands for no class; a line such as "v = vip" gives a letter one`,
				row.Label, cell.Letter)
		}
		seats = append(seats, Seat{
			ID: names.SeatID(row.Label, strconv.Itoa(numbers[x])), Row: row.Label, Number: numbers[x], X: float64(x), Y: float64(y),
			Class: classes[cell.Letter], Kind: markedKinds[cell.Mark], Joined: x > 0 && row.Cells[x-1].IsSeat(), Sofa: cell.Sofa,
		})
	}
	return seats, checkSofas(seats[start:])
}
