package seatmap

import (
	"cmp"
	_ "embed" // for the template
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

//go:embed sketch.html
var sketchSource string

var sketch = web.NewTemplate(sketchSource)

// Swatch is a class that a plan has, or could be given.
type Swatch struct {
	Class, Name string
	// Price is empty if the cinema has none yet.
	Price string
	Look  Look
	Seats int
}

// Palette is the classes of a cinema and of a plan, from the cheapest.
type Palette []Swatch

// PaletteOf takes a plan that may be nil.
func PaletteOf(plan *catalog.Plan, cinema *catalog.Cinema) (palette Palette) {
	seats := map[string]int{}
	for class := range cinema.Prices {
		seats[class] = 0
	}
	if plan != nil {
		for _, seat := range plan.Seats() {
			seats[seat.Class]++
		}
	}
	classes := slices.Sorted(maps.Keys(seats))
	slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(rank(cinema, a), rank(cinema, b)) })
	for i, class := range classes {
		swatch := Swatch{Class: class, Name: display.Label(class), Look: Look(i), Seats: seats[class]}
		if price, priced := cinema.Prices[class]; priced {
			swatch.Price = cinema.FormatMoney(price)
		}
		palette = append(palette, swatch)
	}
	return palette
}

// rank puts the classes in the order of their prices, and those without one last.
func rank(cinema *catalog.Cinema, class string) int64 {
	if price, priced := cinema.Prices[class]; priced {
		return price
	}
	return catalog.MaxAmount
}

func (p Palette) looks() map[string]Look {
	looks := map[string]Look{}
	for _, swatch := range p {
		looks[swatch.Class] = swatch.Look
	}
	return looks
}

// Sketch draws a plan that has no show, as a [Map] would lay it out. With scripts only its legend shows, beneath a [Canvas].
// It is an SVG, since a plan that is not stored has no address for its [Stylesheet]. It needs seatmap.css and planeditor.css.
func Sketch(language *i18n.Language, plan *catalog.Plan, palette Palette) (template.HTML, error) {
	seats, looks := plan.Seats(), palette.looks()
	l, names := layOut(seats), newNamer(language, plan)
	shapes := l.shapes(seats, func(i int) seatShape {
		seat := seats[i]
		return seatShape{
			class: fmt.Sprintf("%s %s", looks[seat.Class].Class(), seat.Kind),
			title: names.seat(i, ""),
			text:  cmp.Or(kindLetters[seat.Kind].In(language), strconv.Itoa(seat.Number)),
		}
	})
	return sketch.HTML(language, map[string]any{
		"Width": l.size.x, "Height": l.size.y, "Left": l.size.x / 12, "Middle": l.size.x / 2, "Right": l.size.x - l.size.x/12,
		"Shapes": template.HTML(shapes), "Seats": len(seats), "Classes": palette,
	})
}

var kindLetters = map[catalog.SeatKind]i18n.Text{
	catalog.Wheelchair: i18n.Message("W|one letter on a wheelchair space"),
	catalog.Companion:  i18n.Message("C|one letter on a companion seat"),
}
