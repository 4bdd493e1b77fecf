package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// pretixPlan is what Usher needs of the format that pretix's seating plan editor saves.
type pretixPlan struct {
	Zones []struct {
		Name     label `json:"name"`
		ID       label `json:"zone_id"`
		Position point `json:"position"`
		Rows     []struct {
			Number    label `json:"row_number"`
			Label     label `json:"row_label"`
			SeatLabel label `json:"seat_label"`
			Position  point `json:"position"`
			Seats     []struct {
				Number   label  `json:"seat_number"`
				Position *point `json:"position"`
				Category label  `json:"category"`
			} `json:"seats"`
		} `json:"rows"`
	} `json:"zones"`
}

// label is text, which files written by hand or by scripts also give as a number.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	var text string
	err := json.Unmarshal(data, &text)
	if err != nil && json.Unmarshal(data, new(float64)) == nil {
		text, err = string(data), nil
	}
	*l = label(Tidy(fmt.Sprintf("%.*s", catalog.MaxNameLength, norm.NFC.String(text)))) // it may be repeated for every seat
	return err
}

// drawnRow is the seats that share a zone and a row label, however many row objects they came in.
type drawnRow struct {
	zone, label string
	seats       []drawnSeat
}

type drawnSeat struct {
	point
	number, class string
}

// readPretix returns the seats of a pretix plan, zone by zone and row by row.
func (r *reader) readPretix(name, text string) ([]catalog.Seat, bool) {
	if !r.withinLimit(name, checkJSON(text)) {
		return nil, false
	}
	var plan pretixPlan
	if err := json.Unmarshal([]byte(text), &plan); err != nil {
		var offset int64
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = syntax.Offset
		} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			offset, err = wrong.Offset, i18n.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "the plan"), wrong.Value)
		}
		r.problems.Add(at(name, 1+strings.Count(text[:min(int(offset), len(text))], "\n")), "this is not a pretix seating plan: %v", err)
		return nil, false
	}
	if plan.size() > catalog.MaxPlanSeats {
		r.problems.Add(name, "the plan has more than %d seats", catalog.MaxPlanSeats)
		return nil, false
	}
	rows, faults := plan.rows()
	for _, message := range faults {
		r.problems.Add(name, "%s", message)
	}
	if len(faults) > 0 {
		return nil, false
	}
	return layOut(rows), true
}

// size counts the seats, and an empty row as one.
func (p pretixPlan) size() (seats int) {
	for _, zone := range p.Zones {
		for _, row := range zone.Rows {
			seats += max(len(row.Seats), 1)
		}
	}
	return seats
}

func (p pretixPlan) rows() (rows []*drawnRow, faults []i18n.Text) {
	byLabel := map[[2]string]*drawnRow{}
	rowNames, seatNames := p.labellings()
	for i, zone := range p.Zones {
		name := ""
		if len(p.Zones) > 1 {
			name = cmp.Or(string(zone.Name), string(zone.ID), strconv.Itoa(i+1))
		}
		for _, row := range zone.Rows {
			if !zone.Position.plus(row.Position).known() {
				faults = append(faults, i18n.Message("the position of row %.40q, or of its zone %d, needs the numbers x and y", row.Number, i+1))
				continue
			}
			key := [2]string{name, rowNames.name(row.Label, row.Number)}
			for j, seat := range row.Seats {
				if seat.Number == "" || seat.Position == nil || !seat.Position.known() {
					faults = append(faults, i18n.Message("seat %d of row %.40q in zone %d needs a seat_number and a position",
						j+1, row.Number, i+1))
					continue
				}
				if byLabel[key] == nil {
					byLabel[key] = &drawnRow{zone: name, label: key[1]}
					rows = append(rows, byLabel[key])
				}
				place := zone.Position.plus(row.Position).plus(*seat.Position)
				drawn := drawnSeat{place, seatNames.name(row.SeatLabel, seat.Number), cmp.Or(string(seat.Category), catalog.Regular)}
				byLabel[key].seats = append(byLabel[key].seats, drawn)
			}
		}
	}
	if len(rows)+len(faults) == 0 {
		faults = append(faults, i18n.Message("this is not a pretix seating plan, or it has no seats"))
	}
	natural := collate.New(language.Und, collate.Numeric).CompareString
	slices.SortStableFunc(rows, func(a, b *drawnRow) int { return cmp.Or(natural(a.zone, b.zone), natural(a.label, b.label)) })
	return rows, faults
}

var firstNumber = regexp.MustCompile(`\d{1,9}`)

// seat returns the seat at an index of the row, without its place. Its id leaves out the zone.
func (r *drawnRow) seat(index int) catalog.Seat {
	drawn := r.seats[index]
	seat := catalog.Seat{Zone: r.zone, Row: r.label, Number: index + 1, Class: drawn.class, Kind: catalog.Standard}
	if digits := firstNumber.FindString(drawn.number); digits != "" {
		seat.Number = number(digits)
	}
	seat.ID = strings.TrimPrefix(names.SeatID(names.Slug(r.label), cmp.Or(names.Slug(drawn.number), strconv.Itoa(index+1))), "-")
	// The format has no kinds of seat, so the category's name has to say it.
	for _, kind := range []catalog.SeatKind{catalog.Wheelchair, catalog.Companion} {
		if strings.Contains(strings.ToLower(drawn.class), string(kind)) {
			seat.Kind = kind
		}
	}
	return seat
}

// makeUnique puts the zone before every id if two zones share one, and numbers those that still repeat.
func makeUnique(seats []catalog.Seat) {
	zones, shared := map[string]string{}, false
	for _, seat := range seats {
		zone, seen := zones[strings.ToUpper(seat.ID)]
		shared = shared || seen && zone != seat.Zone
		zones[strings.ToUpper(seat.ID)] = seat.Zone
	}
	uses := map[string]int{}
	for i := range seats {
		id := &seats[i].ID
		if shared {
			*id = strings.TrimPrefix(names.Slug(seats[i].Zone)+"-"+*id, "-")
		}
		key := strings.ToUpper(*id)
		uses[key]++
		if uses[key] > 1 {
			*id += "_" + strconv.Itoa(uses[key]) // no slug has an underscore
		}
	}
}

// ReadPretix reads a seat plan in pretix's format by itself. Its categories are spelt as the classes in prices, where they match one.
func ReadPretix(file File, policies catalog.Policies) ([]catalog.Seat, error) {
	var r reader
	var seats []catalog.Seat
	if text, ok := r.text(file, unicode.UTF8, i18n.Message("choose the JSON file that pretix's plan editor saves")); ok {
		seats, _ = r.readPretix(file.Name, text)
	}
	if err := r.problems.Err(); err != nil {
		return nil, err
	}
	classes := map[string]string{}
	for i, seat := range seats {
		if classes[seat.Class] == "" {
			classes[seat.Class], _ = policies.Class(seat.Class)
		}
		seats[i].Class = classes[seat.Class]
	}
	return seats, nil
}

// genericWord is the "Row" of "Row %s", or the like for a seat, which the pages add by themselves.
var genericWord = regexp.MustCompile(`(?i)^(?:row|reihe|rang|rangée|fila|rij|rad|række|rząd|řada|seat|platz|sitz|place|siège|asiento|posto|stoel) `)

// labelling names rows or seats by their labels, in which %s stands for the number.
// It has the numbers that each label is used with.
type labelling map[label]map[label]bool

func (l labelling) observe(template, number label) {
	if l[template] == nil {
		l[template] = map[label]bool{}
	}
	l[template][number] = true
}

// name is the number alone unless the label says more, such as "Box left".
func (l labelling) name(template, number label) string {
	text := string(template)
	switch numbered := strings.Contains(text, "%s"); {
	case text == "", numbered && len(l) == 1: // what all have in common tells none apart
		return string(number)
	case numbered:
		text = strings.Replace(text, "%s", string(number), 1)
	case len(l[template]) > 1:
		text += " " + string(number)
	}
	return cmp.Or(Tidy(genericWord.ReplaceAllString(text, "")), string(number))
}

// labellings returns those of the plan's rows and of its seats.
func (p pretixPlan) labellings() (rows, seats labelling) {
	rows, seats = labelling{}, labelling{}
	for _, zone := range p.Zones {
		for _, row := range zone.Rows {
			rows.observe(row.Label, row.Number)
			for _, seat := range row.Seats {
				seats.observe(row.SeatLabel, seat.Number)
			}
		}
	}
	return rows, seats
}
