package importer

import (
	"cmp"
	"regexp"
	"strings"
)

// genericWord is the "Row" of "Row %s", or the like for a seat, which the pages add by themselves.
var genericWord = regexp.MustCompile(`(?i)^(?:row|reihe|rang|rangée|fila|rij|rad|række|rząd|řada|seat|platz|sitz|place|siège|asiento|posto|stoel) `)

// labelling names rows or seats by their labels, in which %s stands for the number.
type labelling struct {
	// numbers has those that each label is used with.
	numbers map[label]map[label]bool
}

func (l *labelling) observe(template, number label) {
	if l.numbers == nil {
		l.numbers = map[label]map[label]bool{}
	}
	if l.numbers[template] == nil {
		l.numbers[template] = map[label]bool{}
	}
	l.numbers[template][number] = true
}

// name is the number alone unless the label says more, such as "Box left".
func (l *labelling) name(template, number label) string {
	text := string(template)
	switch numbered := strings.Contains(text, "%s"); {
	case text == "", numbered && len(l.numbers) == 1: // what all have in common tells none apart
		return string(number)
	case numbered:
		text = strings.Replace(text, "%s", string(number), 1)
	case len(l.numbers[template]) > 1:
		text += " " + string(number)
	}
	return cmp.Or(Tidy(genericWord.ReplaceAllString(text, "")), string(number))
}

// labellings returns those of the plan's rows and of its seats.
func (p pretixPlan) labellings() (rows, seats labelling) {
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
