package seatmap

import (
	"fmt"
	"html"
	"html/template"
	"strings"

	"github.com/usher-cinema/usher/catalog"
)

// Mark is how a seat is drawn in a [Diagram].
type Mark struct {
	// Class is for the page's own styles, and Party for its scripts.
	Class, Party string
	// Note follows the seat's id under a pointer.
	Note string
}

// Diagram draws a plan as a [Map] would lay it out, with marks by seat id. It is an SVG, so a page can have several.
func Diagram(plan *catalog.Plan, label string, marks map[string]Mark) template.HTML {
	const side = 28
	l := layOut(plan.Seats())
	var out strings.Builder
	fmt.Fprintf(&out, `<svg class="diagram" role="img" aria-label="%s" width="%d" height="%d" viewBox="0 0 %[2]d %[3]d"><path d="M%d 48Q%d 12 %d 48"/>`,
		html.EscapeString(label), l.size.x, l.size.y, margin, l.size.x/2, l.size.x-margin)
	for _, sign := range l.signs {
		fmt.Fprintf(&out, `<text x="%d" y="%d">%s</text>`, sign.at.x+side/2, sign.at.y+side/2, html.EscapeString(sign.Text))
	}
	for i, seat := range plan.Seats() {
		mark, text := marks[seat.ID], fmt.Sprint(seat.Number)
		if seat.Kind == catalog.Wheelchair {
			text = "W"
		}
		fmt.Fprintf(&out, `<g class="%s" data-party="%s" transform="translate(%d %d)"><title>%s</title><rect width="%[6]d" height="%[6]d" rx="6"/><text x="%[7]d" y="%[7]d">%s</text></g>`,
			html.EscapeString(mark.Class), html.EscapeString(mark.Party), l.seats[i].x, l.seats[i].y,
			html.EscapeString(seat.ID+", "+seat.Class+kindNames[seat.Kind]+mark.Note), side, side/2, text)
	}
	return template.HTML(out.String() + "</svg>")
}
