package plantext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

const (
	// MaxSeats is the size of the largest room.
	MaxSeats = 20_000
	// MaxCells is that size with its gaps.
	MaxCells = 500_000

	maxLabel     = 8
	numberingKey = "numbering"
)

type parser struct {
	Grid
	labels                    map[string]bool
	line, seats, cells, sofas int
}

// Parse reads a plan, or returns the number of the line that is at fault. It leaves open what the letters stand for.
func Parse(text string) (g *Grid, line int, err error) {
	p := parser{Grid: Grid{Letters: map[rune]string{}}, labels: map[string]bool{}}
	for written := range strings.Lines(text) {
		p.line++
		key, value, isSetting := strings.Cut(written, "=")
		fields := strings.Fields(written)
		switch {
		case len(fields) == 0:
		case isSetting && len(strings.Fields(key)) == 1:
			err = p.setting(strings.TrimSpace(key), strings.Trim(strings.TrimSpace(value), `"`))
		case strings.Trim(strings.Join(fields, ""), ".") == "":
			p.Rows, err = append(p.Rows, Row{Line: p.line}), p.countCell()
		default:
			err = p.row(fields)
		}
		if err != nil {
			return nil, p.line, err
		}
	}
	return &p.Grid, 0, nil
}

func (p *parser) setting(key, value string) (err error) {
	if strings.EqualFold(key, numberingKey) {
		if len(p.labels) > 0 || p.Numbering != (Numbering{}) {
			return i18n.Errorf("the plan's numbering is given once, above its rows; write a row's own after its seats")
		}
		p.Numbering, err = ParseNumbering(strings.Fields(value))
		return err
	}
	letter, err := FurtherLetter(key)
	switch {
	case err != nil:
		return i18n.Errorf(`%v; a line with "=" is like "v = vip" or "numbering = right"`, err)
	case value == "":
		return i18n.Errorf("the letter %c needs a class", letter)
	case p.Letters[letter] != "":
		return i18n.Errorf("the letter %c is there twice", letter)
	}
	p.Letters[letter] = strings.Join(strings.Fields(value), " ")
	return nil
}

// FurtherLetter reads a letter that is to stand for a class.
func FurtherLetter(written string) (rune, error) {
	letter, size := utf8.DecodeRuneInString(written)
	letter = unicode.ToLower(letter)
	switch {
	case size != len(written) || !unicode.IsLetter(letter):
		return 0, i18n.Errorf("%.20q is not a single letter", written)
	case BuiltIn[letter] != "" || shorthands[letter] != Cell{}:
		return 0, i18n.Errorf("%q is taken, as r, p, l, w and c mean the same in every plan", written)
	}
	return letter, nil
}

// CheckLabel says what is wrong with the name of a row.
func CheckLabel(label string) error {
	other := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	if utf8.RuneCountInString(label) > maxLabel || strings.ContainsFunc(label, other) {
		return i18n.Errorf("the row label %.20q must be at most %d letters or digits", label, maxLabel)
	}
	return nil
}

func (p *parser) row(fields []string) (err error) {
	if len(fields) < 2 {
		return errRowForm
	}
	row := Row{Label: fields[0], Line: p.line}
	row.Numbering, err = ParseNumbering(fields[2:])
	if err != nil {
		return i18n.Errorf("%s. Only its numbering may follow, and %v", errRowForm, err)
	}
	if err := CheckLabel(row.Label); err != nil {
		return err
	}
	if err := p.readCells(&row, fields[1]); err != nil {
		return err
	}
	if p.labels[strings.ToUpper(row.Label)] {
		return i18n.Errorf("there are two rows called %s", row.Label)
	}
	p.labels[strings.ToUpper(row.Label)], p.Rows = true, append(p.Rows, row)
	return nil
}

func (p *parser) readCells(row *Row, written string) error {
	unpaired := i18n.Errorf("row %s needs one pair of brackets around the seats of each sofa, as in (pp)(pp)", row.Label)
	sofa, previous := 0, rune(Gap)
	for _, sign := range written {
		switch sign {
		case '(':
			if sofa != 0 {
				return unpaired
			}
			p.sofas++
			sofa = p.sofas
		case ')':
			if sofa == 0 || previous == '(' {
				return unpaired
			}
			sofa = 0
		case Wheelchair, Companion:
			if !unicode.IsLetter(previous) || row.Cells[len(row.Cells)-1].Mark != 0 {
				return i18n.Errorf("row %s has a %c that follows no class's letter", row.Label, sign)
			}
			row.Cells[len(row.Cells)-1].Mark = sign
		default:
			if err := p.addCell(row, unicode.ToLower(sign), sofa); err != nil {
				return err
			}
		}
		previous = sign
	}
	if sofa != 0 {
		return unpaired
	}
	return nil
}

func (p *parser) addCell(row *Row, letter rune, sofa int) error {
	cell, short := shorthands[letter]
	if !short {
		cell.Letter = letter
	}
	cell.Sofa = sofa
	if cell.IsSeat() {
		p.seats++
	} else if sofa != 0 {
		return i18n.Errorf("row %s has a gap in a sofa", row.Label)
	}
	if p.seats > MaxSeats {
		return fault.New(fault.TooLarge, "the plan has more than %d seats", MaxSeats)
	}
	row.Cells = append(row.Cells, cell)
	return p.countCell()
}

func (p *parser) countCell() error {
	p.cells++
	if p.cells > MaxCells {
		return fault.New(fault.TooLarge, "the plan has more than %d seats and gaps", MaxCells)
	}
	return nil
}

var errRowForm = i18n.Errorf(`a row is a label, a space and its seats, as in "A rr.rrrr.rr"; write a gap as "."`)
