package seatmap

import (
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

var kindNames = map[catalog.SeatKind]i18n.Text{
	catalog.Wheelchair: i18n.Message("wheelchair space"), catalog.Companion: i18n.Message("companion seat"),
}

// traits are what many seats have in common.
type traits struct {
	class, price string
	kind         catalog.SeatKind
	sofaSize     int
}

// namer names a plan's seats. It words each set of traits once, as a room has thousands of seats and few sorts of them.
type namer struct {
	language *i18n.Language
	plan     *catalog.Plan
	worded   map[traits]string
}

func newNamer(l *i18n.Language, plan *catalog.Plan) namer {
	return namer{l, plan, map[traits]string{}}
}

// seat is such as "A1, Premium, on a sofa for 2, £12.00". The price may be empty.
func (n namer) seat(i int, price string) string { return n.plan.Seats()[i].ID + n.afterID(i, price) }

func (n namer) afterID(i int, price string) string {
	seat := &n.plan.Seats()[i]
	start, end := n.plan.Sofa(i)
	t := traits{seat.Class, price, seat.Kind, end - start}
	if n.worded[t] == "" {
		n.worded[t] = t.afterID().In(n.language)
	}
	return n.worded[t]
}

func (t traits) afterID() i18n.Text {
	parts := []i18n.Text{nil, display.Name(t.class)} // the first stands for the id, so that a comma leads
	if name := kindNames[t.kind]; name != nil {
		parts = append(parts, name)
	}
	if t.sofaSize > 1 {
		parts = append(parts, i18n.Message("on a sofa for %d", t.sofaSize))
	}
	if t.price != "" {
		parts = append(parts, i18n.Raw(t.price))
	}
	return i18n.Commas(parts)
}

func (n namer) row(zone, row string) string {
	if zone == "" {
		return n.language.T("Row %s", row)
	}
	return n.language.T("%s, Row %s", n.language.Own(zone), row)
}
