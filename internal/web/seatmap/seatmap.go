// Package seatmap draws a show's seats as checkboxes named "seat", for any form that picks some.
//
// A page needs [Map.HTML], the assets seatmap.css and seatmap.js, and the plan's [Stylesheet].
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

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/squeeze"
)

//go:embed seatmap.html
var source string

var drawing = web.NewTemplate(source)

// Map is a show's seats as one viewer sees them.
type Map struct {
	*rules.Snapshot
	// Seats are in the plan's order.
	Seats   []Seat
	Classes []Class
	// ReadOnly shows the seats and their prices, and lets none be picked.
	ReadOnly bool
	// ForStaff is set by [Map.OpenBlocked].
	ForStaff bool
	// Overview is set by [Map.OpenAll].
	Overview bool
	layout   *prepared
}

// Seat is one checkbox.
type Seat struct {
	booking.Seat
	// Own is a seat that the viewer may pick although it is not available, such as one that they hold.
	Own    bool
	Picked bool
	// OutOfUse is set only on a map for staff.
	OutOfUse bool
}

// Open reports whether the viewer can pick the seat.
func (s *Seat) Open() bool { return s.Own || s.Status == booking.Available }

// Class is an entry of the legend.
type Class struct {
	Name        string
	Price       i18n.Text
	Look        Look
	least, most int64
}

// New returns a map on which nothing is picked.
// That of an unreserved show has no seats, and draws nothing.
func New(snapshot *rules.Snapshot) *Map { return build(snapshot, snapshot.Map().Seats) }

// AtCounter is [New] with the counter's prices.
func AtCounter(snapshot *rules.Snapshot) *Map {
	seats := snapshot.Map().Seats
	for i := range seats {
		seats[i].Price = snapshot.CounterPrice(i)
	}
	return build(snapshot, seats)
}

func build(snapshot *rules.Snapshot, seats []booking.Seat) *Map {
	if snapshot.Show.Unreserved() {
		return &Map{Snapshot: snapshot}
	}
	m := &Map{Snapshot: snapshot, Seats: make([]Seat, len(seats)), layout: prepare(snapshot.Show.Plan)}
	for i, seat := range seats {
		m.Seats[i].Seat = seat
		class := m.class(seat.Class)
		if class == nil {
			m.Classes = append(m.Classes, Class{Name: seat.Class, least: seat.Price})
			class = &m.Classes[len(m.Classes)-1]
		}
		class.least, class.most = min(class.least, seat.Price), max(class.most, seat.Price)
	}
	slices.SortStableFunc(m.Classes, func(a, b Class) int { return cmp.Compare(a.least, b.least) })
	for i := range m.Classes {
		class := &m.Classes[i]
		class.Look, class.Price = Look(i), display.Price(snapshot.Show.Cinema, class.least)
		if class.most > class.least {
			class.Price = i18n.Message("from %s|a price", class.Price)
		}
	}
	return m
}

func (m *Map) class(name string) *Class {
	if i := slices.IndexFunc(m.Classes, func(c Class) bool { return c.Name == name }); i >= 0 {
		return &m.Classes[i]
	}
	return nil
}

// Seat returns the seat with this id, or nil.
func (m *Map) Seat(id string) *Seat {
	if i, ok := m.Show.Plan.Find(id); ok && m.Seats != nil {
		return &m.Seats[i]
	}
	return nil
}

// Picked returns the ids of the picked seats.
func (m *Map) Picked() (ids []string) {
	for _, seat := range m.Seats {
		if seat.Picked {
			ids = append(ids, seat.ID)
		}
	}
	return ids
}

// Has reports whether the room has a kind of seat.
func (m *Map) Has(kind catalog.SeatKind) bool {
	return slices.ContainsFunc(m.Seats, func(s Seat) bool { return s.Kind == kind })
}

// StylePath is the address of the plan's [Stylesheet], and changes whenever that does.
func (m *Map) StylePath() string {
	return "/shows/" + m.Show.ID.String() + "/plan.css?v=" + prepare(m.Show.Plan).tag
}

// HTML draws the map with its legend.
func (m *Map) HTML(l *i18n.Language) (template.HTML, error) {
	if m.Seats == nil {
		return "", nil
	}
	return drawing.HTML(l, struct {
		Map   *Map
		Signs []Sign
		Rows  template.HTML
	}{m, m.layout.signs, m.rows(l)})
}

// sort is all that a checkbox says besides which seat it is, and how that stands.
type sort struct {
	class string
	kind  catalog.SeatKind
	price int64
}

// tagBytes is about the length of a checkbox.
const tagBytes = 180

// rows is written by hand, as a template takes many times as long over thousands of seats.
// Each row is a piece for the compressor, since a sale leaves the others as they were.
func (m *Map) rows(l *i18n.Language) template.HTML {
	var out strings.Builder
	out.Grow(tagBytes * len(m.Seats))
	write := func(parts ...string) {
		for _, part := range parts {
			out.WriteString(part)
		}
	}
	plan, names, notes := m.Show.Plan.Seats(), newNamer(l, m.Show.Plan), notesIn(l)
	prices := map[int64]string{}
	var last sort
	var looks, described, priced string
	for _, row := range m.layout.rows {
		write(squeeze.Cut, `<div role="group" aria-label="`, html.EscapeString(names.row(row.zone, row.name)), `">`)
		for i := row.start; i < row.end; i++ {
			seat, mark := &m.Seats[i], &m.layout.marks[i]
			if own := (sort{seat.Class, seat.Kind, seat.Price}); i == 0 || own != last || seat.Sofa != 0 || plan[i-1].Sofa != 0 {
				if prices[seat.Price] == "" {
					prices[seat.Price] = display.Price(m.Show.Cinema, seat.Price).In(l)
				}
				last, looks = own, m.layout.attributes(plan, i, m.class(seat.Class).Look)+` aria-label="`
				described = html.EscapeString(names.afterID(i, prices[seat.Price])) + `" data-number="`
				priced = `" data-price="` + strconv.FormatInt(seat.Price, 10) + `"`
			}
			write(mark.opening, looks, mark.id, described, mark.number, priced, m.state(seat, &notes), ">")
		}
		write("</div>\n")
	}
	write(squeeze.Cut)
	return template.HTML(out.String())
}

// notes are the attributes that tell staff how a seat stands.
type notes struct {
	outOfUse string
	byStatus map[booking.SeatStatus]string
}

func notesIn(l *i18n.Language) notes {
	note := func(words string) string { return ` aria-description="` + html.EscapeString(words) + `"` }
	return notes{note(l.T("Out of use")), map[booking.SeatStatus]string{
		booking.Available: note(l.T("Free|seat")), booking.Held: note(l.T("Held")),
		booking.Booked: note(l.T("Sold")), booking.Blocked: note(l.T("Blocked")),
	}}
}

func (m *Map) state(s *Seat, notes *notes) (attributes string) {
	switch {
	case s.OutOfUse:
		return " disabled data-broken" + notes.outOfUse
	case !s.Open():
		return " disabled"
	case s.Status == booking.Blocked:
		attributes += " data-blocked" + notes.byStatus[s.Status]
	case m.Overview:
		attributes += fmt.Sprintf(` data-status="%s"%s`, s.Status, notes.byStatus[s.Status])
	case s.Own:
		attributes += " data-own"
	}
	if s.Picked {
		attributes += " checked"
	}
	return attributes
}

// Own lets the viewer pick the named seats, whatever their status.
func (m *Map) Own(ids []string) {
	for _, id := range ids {
		if seat := m.Seat(id); seat != nil {
			seat.Own = true
		}
	}
}

// OpenBlocked lets staff pick the seats that are off sale but not out of use, and marks them.
func (m *Map) OpenBlocked(outOfUse []string) {
	m.ForStaff = true
	for i := range m.Seats {
		if s := &m.Seats[i]; s.Status == booking.Blocked {
			s.OutOfUse = slices.Contains(outOfUse, s.ID)
			s.Own = !s.OutOfUse
		}
	}
}

// OpenAll lets staff pick any seat, and marks each with its status. It needs shows.css.
func (m *Map) OpenAll() {
	m.ForStaff, m.Overview = true, true
	for i := range m.Seats {
		m.Seats[i].Own = true
	}
}

// Pick picks those of the named seats that are open, with the rest of their sofas, and returns the ones that are not.
// Unknown names are left out.
func (m *Map) Pick(ids []string) (lost []*Seat) {
	seen := map[*Seat]bool{nil: true}
	for n, id := range m.Show.Plan.WholeSofas(ids) {
		seat := m.Seat(id)
		if seen[seat] || n >= len(ids) && !seat.Open() {
			continue
		}
		seen[seat] = true
		seat.Picked = seat.Open()
		if !seat.Picked {
			lost = append(lost, seat)
		}
	}
	return lost
}
