// Package places draws and reads the fields that take the place of a seat map at an unreserved show: a quantity for each ticket type.
package places

import (
	_ "embed"
	"html/template"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/pricing"
)

const (
	quantityPrefix   = "quantity:"
	wheelchairsField = "wheelchairs"
)

//go:embed places.html
var source string

var drawing = web.NewTemplate(source)

// Picker is those fields, with how many places are left. It needs places.css, and places.js makes it live.
type Picker struct {
	*rules.Snapshot
	Sheet *pricing.Sheet
	Rows  []Row
	// Wheelchairs is the quantity of wheelchair spaces, as it was typed.
	Wheelchairs string
	// Most is the limit of a booking.
	Most   int
	Places *booking.Places
	// Own is what the viewer holds, and can have again.
	Own booking.Request
	// ForStaff also tells of the places that are blocked.
	ForStaff bool
}

// Row is one ticket type.
type Row struct {
	Field        string
	Label, Price i18n.Text
	// Quantity is as it was typed, so that a refusal loses nothing.
	Quantity string
	Most     int
}

// New returns a picker for the ticket types that a sheet has on sale, filled in from a form. Hold is the viewer's, or nil.
func New(snapshot *rules.Snapshot, sheet *pricing.Sheet, most int, hold *booking.Booking, form url.Values) *Picker {
	p := &Picker{Snapshot: snapshot, Sheet: sheet, Places: snapshot.Places(), Most: most}
	if hold != nil {
		p.Own = *RequestOf(hold)
	}
	if !Sent(form) {
		form = Fields(&p.Own)
	}
	p.Wheelchairs = form.Get(wheelchairsField)
	cinema := snapshot.Show.Cinema
	for _, ticket := range sheet.Tickets {
		kind := cinema.TicketType(ticket.Type)
		if kind == nil || ticket.Unavailable != "" {
			continue
		}
		row := Row{
			Field: quantityPrefix + kind.Name, Label: display.Name(kind.Name), Most: most,
			Price: display.Price(cinema, ticket.Price), Quantity: form.Get(quantityPrefix + kind.Name),
		}
		if kind.Proof {
			row.Price = i18n.Message("%s, with proof", row.Price)
		}
		if kind.PerBooking > 0 {
			row.Most = min(most, kind.PerBooking)
		}
		p.Rows = append(p.Rows, row)
	}
	return p
}

// Left is how many ordinary places the viewer can have.
func (p *Picker) Left() int { return p.Places.Available + p.Own.Size() - p.Own.Wheelchairs }

// SpacesLeft is the same for wheelchair spaces.
func (p *Picker) SpacesLeft() int { return p.Places.WheelchairSpaces.Available + p.Own.Wheelchairs }

// HTML draws the fields.
func (p *Picker) HTML(l *i18n.Language) (template.HTML, error) { return drawing.HTML(l, p) }

// Sent reports whether a form has a picker's fields.
func Sent(form url.Values) bool {
	for field := range form {
		if strings.HasPrefix(field, quantityPrefix) {
			return true
		}
	}
	return false
}

// Read returns what a picker's fields ask for. An empty one is none.
func Read(form url.Values) (*booking.Request, error) {
	r := &booking.Request{Quantities: map[string]int{}}
	for _, field := range slices.Sorted(maps.Keys(form)) {
		name, isType := strings.CutPrefix(field, quantityPrefix)
		typed := strings.TrimSpace(form.Get(field))
		if typed == "" || !isType && field != wheelchairsField {
			continue
		}
		quantity, err := strconv.Atoi(typed)
		switch {
		case err != nil || quantity < 0:
			return nil, fault.New(fault.Invalid, "the number for %.40s must be a whole one, not %.20q", name, typed)
		case !isType:
			r.Wheelchairs = quantity
		case quantity > 0:
			r.Quantities[name] = quantity
		}
	}
	switch {
	case r.Size() == 0:
		return nil, fault.New(fault.Invalid, "choose at least one ticket")
	case r.Wheelchairs > r.Size():
		return nil, fault.New(fault.Invalid, "each wheelchair space needs a ticket, so choose at least %d", r.Wheelchairs)
	}
	return r, nil
}

// Fields undoes Read.
func Fields(r *booking.Request) url.Values {
	fields := url.Values{}
	for name, quantity := range r.Quantities {
		fields.Set(quantityPrefix+name, strconv.Itoa(quantity))
	}
	if r.Wheelchairs > 0 {
		fields.Set(wheelchairsField, strconv.Itoa(r.Wheelchairs))
	}
	return fields
}

// RequestOf asks for the tickets that a booking has, or had as a hold.
func RequestOf(b *booking.Booking) *booking.Request {
	r := &booking.Request{Quantities: map[string]int{}}
	for _, line := range b.Lines {
		if line.Kind != booking.TicketLine || !slices.Contains(b.Seats, line.Seat) {
			continue
		}
		r.Quantities[line.Name]++
		if _, wheelchair, _ := catalog.ParseTicketID(line.Seat); wheelchair {
			r.Wheelchairs++
		}
	}
	return r
}
