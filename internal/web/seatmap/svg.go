package seatmap

import (
	"fmt"
	"html"
	"html/template"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// seatSide is the size of a seat in seatmap.css.
const seatSide = 28

// seatShape is a seat in an SVG. Its text is written on it, and its title shows under a pointer.
type seatShape struct{ class, party, title, text string }

// shapes draws the signs and the seats in SVG.
func (l layout) shapes(seats []catalog.Seat, shapeOf func(seat int) seatShape) string {
	var out strings.Builder
	for _, sign := range l.signs {
		kind := "row"
		if sign.Zone {
			kind = "zone"
		}
		fmt.Fprintf(&out, `<text class="%s" x="%d" y="%d">%s</text>`,
			kind, sign.at.x+seatSide/2, sign.at.y+seatSide/2, html.EscapeString(sign.Text))
	}
	for i, at := range l.seats {
		if i > 0 && seats[i].Sofa != 0 && seats[i].Sofa == seats[i-1].Sofa {
			fmt.Fprintf(&out, `<line stroke="currentColor" stroke-width="14" x1="%d" y1="%d" x2="%d" y2="%d"/>`,
				l.seats[i-1].x+seatSide/2, l.seats[i-1].y+seatSide/2, at.x+seatSide/2, at.y+seatSide/2)
		}
	}
	for i, at := range l.seats {
		s := shapeOf(i)
		fmt.Fprintf(&out, `<g class="%s" data-party="%s" transform="translate(%d %d)"><title>%s</title>`+
			`<rect width="%[6]d" height="%[6]d" rx="6"/><text x="%[7]d" y="%[7]d">%s</text></g>`,
			html.EscapeString(s.class), html.EscapeString(s.party), at.x, at.y, html.EscapeString(s.title),
			seatSide, seatSide/2, html.EscapeString(s.text))
	}
	return out.String()
}

// Mark is how a seat is drawn in a [Diagram].
type Mark struct {
	// Class is for the page's own styles, and Party for its scripts.
	Class, Party string
	// Note follows the seat's id under a pointer.
	Note string
}

// Diagram draws a plan as a [Map] would lay it out, with marks by seat id. It is an SVG, so a page can have several.
func Diagram(language *i18n.Language, plan *catalog.Plan, label string, marks map[string]Mark) template.HTML {
	seats := plan.Seats()
	l, names := layOut(seats), newNamer(language, plan)
	shapes := l.shapes(seats, func(i int) seatShape {
		seat, mark := seats[i], marks[seats[i].ID]
		text := strconv.Itoa(seat.Number)
		if seat.Kind == catalog.Wheelchair {
			text = kindLetters[seat.Kind].In(language)
		}
		return seatShape{mark.Class, mark.Party, names.seat(i, "") + mark.Note, text}
	})
	return template.HTML(fmt.Sprintf(`<svg class="diagram" role="img" aria-label="%s" width="%d" height="%d" viewBox="0 0 %[2]d %[3]d">`+
		`<path d="M%d 48Q%d 12 %d 48"/>%s</svg>`,
		html.EscapeString(label), l.size.x, l.size.y, margin, l.size.x/2, l.size.x-margin, shapes))
}
