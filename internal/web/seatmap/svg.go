package seatmap

import (
	"cmp"
	_ "embed" // for the template
	"fmt"
	"html"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
)

// seatSide is the size of a seat in seatmap.css.
const seatSide = 28

// seatShape is a seat in an SVG. Its text is written on it, and its title shows under a pointer.
type seatShape struct{ class, party, title, text string }

// shapes draws the signs and the seats in SVG.
func (l layout) shapes(shapeOf func(seat int) seatShape) string {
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
func Diagram(plan *catalog.Plan, label string, marks map[string]Mark) template.HTML {
	seats := plan.Seats()
	l := layOut(seats)
	shapes := l.shapes(func(i int) seatShape {
		seat, mark := seats[i], marks[seats[i].ID]
		text := strconv.Itoa(seat.Number)
		if seat.Kind == catalog.Wheelchair {
			text = "W"
		}
		return seatShape{mark.Class, mark.Party, seat.ID + ", " + seat.Class + kindNames[seat.Kind] + mark.Note, text}
	})
	return template.HTML(fmt.Sprintf(`<svg class="diagram" role="img" aria-label="%s" width="%d" height="%d" viewBox="0 0 %[2]d %[3]d">`+
		`<path d="M%d 48Q%d 12 %d 48"/>%s</svg>`,
		html.EscapeString(label), l.size.x, l.size.y, margin, l.size.x/2, l.size.x-margin, shapes))
}

//go:embed sketch.html
var sketchSource string

var sketch = template.Must(template.New("sketch").Parse(sketchSource))

// Sketch draws a plan that has no show, as a [Map] would lay it out, with a cinema's prices where it has them.
// It is an SVG, since a plan that is not stored has no address for its [Stylesheet]. It needs seatmap.css and setup.css.
func Sketch(plan *catalog.Plan, cinema *catalog.Cinema) (template.HTML, error) {
	type class struct {
		Name, Price string
		Look, Seats int
	}
	seats, names := plan.Seats(), plan.Classes()
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rank(cinema, a), rank(cinema, b)) })
	classes, byName := make([]class, len(names)), map[string]*class{}
	for i, name := range names {
		classes[i], byName[name] = class{Name: display.Label(name), Look: i % looks}, &classes[i]
		if price, priced := cinema.Prices[name]; priced {
			classes[i].Price = cinema.FormatMoney(price)
		}
	}
	for _, seat := range seats {
		byName[seat.Class].Seats++
	}

	l := layOut(seats)
	shapes := l.shapes(func(i int) seatShape {
		seat := seats[i]
		return seatShape{
			class: fmt.Sprintf("look%d %s", byName[seat.Class].Look, seat.Kind),
			title: seat.ID + kindNames[seat.Kind], text: cmp.Or(kindLetters[seat.Kind], strconv.Itoa(seat.Number)),
		}
	})
	var out strings.Builder
	err := sketch.Execute(&out, map[string]any{
		"Width": l.size.x, "Height": l.size.y, "Left": l.size.x / 12, "Middle": l.size.x / 2, "Right": l.size.x - l.size.x/12,
		"Shapes": template.HTML(shapes), "Seats": len(seats), "Classes": classes,
	})
	return template.HTML(out.String()), err
}

var kindLetters = map[catalog.SeatKind]string{catalog.Wheelchair: "W", catalog.Companion: "C"}

// rank puts the classes in the order of their prices, and those without one last.
func rank(cinema *catalog.Cinema, class string) int64 {
	if price, priced := cinema.Prices[class]; priced {
		return price
	}
	return catalog.MaxAmount
}
