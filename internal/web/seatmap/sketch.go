package seatmap

import (
	"cmp"
	_ "embed" // for the template
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
)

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
