package seatmap

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/planedit"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Canvas draws a sheet as checkboxes: one for each seat and gap, with the value "row,column", and a handle for
// each row and column. They have their places in data-x and data-y, for plancanvas.js to put them there.
func Canvas(l *i18n.Language, sheet *planedit.Sheet, plan *catalog.Plan, palette Palette) template.HTML {
	var seats []catalog.Seat
	var places []planedit.Place
	for y, row := range sheet.Rows {
		for x, cell := range row.Cells {
			if cell.IsSeat() || !sheet.Drawn {
				seats, places = append(seats, cell.Seat), append(places, planedit.Place{Row: y, Column: x})
			}
		}
	}
	c := canvas{layout: layOut(seats), looks: palette.looks(), namer: newNamer(l, plan)}
	fmt.Fprintf(&c.out, `<div id="cells" data-width="%d" data-height="%d">`, c.size.x, c.size.y+rowPitch)
	for x := 0; !sheet.Drawn && x < len(sheet.Rows[0].Cells); x++ {
		c.box(fmt.Sprintf(`class="handle" data-column="%d" data-number="▾"`, x), l.T("Column %d", x+1), c.seats[x], -rowPitch)
	}
	for _, sign := range c.signs {
		if sign.Zone {
			fmt.Fprintf(&c.out, `<span class="sign zone" data-x="%d" data-y="%d">%s</span>`,
				sign.at.x, sign.at.y+rowPitch, html.EscapeString(sign.Text))
		}
	}
	for start := 0; start < len(seats); {
		y, end := places[start].Row, start
		for end < len(seats) && places[end].Row == y {
			end++
		}
		c.openRow(sheet.Rows[y], y, c.seats[start:end])
		for i := start; i < end; i++ {
			c.cell(seats, i, places[i], sheet.Rows[y].Cells[places[i].Column].Skipped)
		}
		c.out.WriteString("</div>\n")
		start = end
	}
	return template.HTML(c.out.String() + "</div>")
}

type canvas struct {
	layout
	looks map[string]Look
	namer
	out strings.Builder
}

// box draws a checkbox. All are a row lower than on a map, which leaves room for the columns' handles.
func (c *canvas) box(attributes, label string, at point, dy int) {
	fmt.Fprintf(&c.out, `<input type="checkbox" %s aria-label="%s" data-x="%d" data-y="%d">`,
		attributes, html.EscapeString(label), at.x, at.y+rowPitch+dy)
}

func (c *canvas) openRow(row planedit.Row, y int, cells []point) {
	name := c.language.T("Cross aisle")
	if row.Label != "" {
		name = c.row(row.Zone, row.Label)
	}
	at := slices.MinFunc(cells, func(a, b point) int { return cmp.Compare(a.x, b.x) })
	at.x -= pitch + 4
	fmt.Fprintf(&c.out, `<div role="group" aria-label="%s">`, html.EscapeString(name))
	c.box(fmt.Sprintf(`class="handle" data-row="%d" data-number="%s"`, y, html.EscapeString(cmp.Or(row.Label, "▸"))), name, at, 0)
}

func (c *canvas) cell(seats []catalog.Seat, i int, place planedit.Place, skipped bool) {
	seat := seats[i]
	look, label := `class="seat gap"`, c.language.T("Gap in column %d", place.Column+1)
	if skipped {
		look, label = look+` data-number="–"`, c.language.T("Gap in column %d, with a number", place.Column+1)
	}
	if position, found := c.plan.Find(seat.ID); found {
		look = fmt.Sprintf(`%s data-number="%d"`, c.attributes(seats, i, c.looks[seat.Class]), seat.Number)
		label = c.seat(position, "")
	}
	c.box(fmt.Sprintf(`value="%d,%d" %s`, place.Row, place.Column, look), label, c.seats[i], 0)
}
