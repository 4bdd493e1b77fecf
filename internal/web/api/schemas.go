package api

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/swaggest/jsonschema-go"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
)

// schema describes a Go type, and collects the named types that it refers to.
func (d *spec) schema(t reflect.Type) jsonschema.Schema {
	var reflector jsonschema.Reflector
	schema, err := reflector.Reflect(reflect.Zero(t).Interface(), jsonschema.RootRef, jsonschema.DefinitionsPrefix(schemaPrefix),
		jsonschema.CollectDefinitions(func(name string, s jsonschema.Schema) { d.schemas[name] = s }),
		jsonschema.InterceptDefName(d.uniqueName), jsonschema.InterceptProp(annotate), jsonschema.InterceptSchema(d.describeEncoded),
		jsonschema.InterceptNullability(func(p jsonschema.InterceptNullabilityParams) { p.Schema.RemoveType(jsonschema.Null) }))
	if err != nil {
		panic(fmt.Sprintf("describe %v: %v", t, err))
	}
	return schema
}

// describeEncoded gives a venue and a list of names the schemas of what they are encoded as.
func (d *spec) describeEncoded(p jsonschema.InterceptSchemaParams) (done bool, err error) {
	switch p.Value.Type() {
	case reflect.TypeFor[venue]():
		*p.Schema = d.schema(venueJSON)
	case reflect.TypeFor[catalog.Names]():
		*p.Schema = d.schema(reflect.TypeFor[[]string]())
	default:
		return false, nil
	}
	return true, nil
}

var lastName = regexp.MustCompile(`(\w+)\]?$`)

// schemaNames is for types whose own name is another's. A schema that has been released keeps its name.
var schemaNames = map[string]string{
	"booking.Series": "DocumentSeries", "booking.Started": "StartedForOrder",
	"reports.Drawer": "ReportedDrawer", "reports.DrawerCount": "ReportedDrawerCount",
}

// uniqueName panics where two types would have one name, since one's schema would silently stand for both.
func (d *spec) uniqueName(t reflect.Type, withPackage string) string {
	name := schemaName(t, withPackage)
	if other := d.types[name]; other != nil && other != t && name != "ID" { // ids are all strings
		panic(fmt.Sprintf("api: %v and %v would both be the schema %s: give one a name in schemaNames", other, t, name))
	}
	d.types[name] = t
	return name
}

// schemaName calls catalog.Page[booking.Refund] RefundPage, and keeps the package only where two names would meet.
func schemaName(t reflect.Type, withPackage string) string {
	name := lastName.FindStringSubmatch(t.Name())[1]
	switch {
	case schemaNames[t.String()] != "":
		return schemaNames[t.String()]
	case strings.HasPrefix(t.Name(), "Page["):
		name += "Page"
	case slices.Contains([]string{"Change", "Data", "Membership", "Payload", "Report", "Request", "Seat", "Settings", "Update"}, name):
		return withPackage
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// namesTickets reports whether a member for seats is one that [display.WithoutSeats] can rename. Those of requests are omitzero.
func namesTickets(p jsonschema.InterceptPropParams) bool {
	ofIDs := p.Field.Type == reflect.TypeFor[string]() || p.Field.Type == reflect.TypeFor[[]string]()
	return ofIDs && !strings.HasSuffix(p.Field.Tag.Get("json"), ",omitzero")
}

// annotate takes a member's description from its doc tag, and requires those that are never left out.
func annotate(p jsonschema.InterceptPropParams) error {
	if !p.Processed {
		return nil
	}
	if doc := p.Field.Tag.Get("doc"); doc != "" {
		p.PropertySchema.WithDescription(doc)
	}
	renamed := display.TicketMembers[p.Name]
	if renamed != "" && namesTickets(p) {
		twin := *p.PropertySchema
		twin.WithDescription("At an unreserved show, in place of " + p.Name + ": tickets by their ids")
		p.ParentSchema.WithPropertiesItem(renamed, twin.ToSchemaOrBool())
	}
	if !strings.Contains(p.Field.Tag.Get("json"), ",omit") && p.Name != "seat" {
		p.ParentSchema.Required = append(p.ParentSchema.Required, p.Name)
	}
	return nil
}

// narrowBooking says what Go's types cannot: that a booking's lines are of fewer kinds than an order's, and its tickets keep their member seat.
func (d *spec) narrowBooking() {
	line, ticket := d.schemas["Line"], d.schemas["Ticket"]
	kind := *line.Properties["kind"].TypeObject
	kind.Enum = []any{booking.TicketLine, booking.AddOnLine, booking.FeeLine}
	line.Properties = maps.Clone(line.Properties)
	line.Properties["kind"] = kind.ToSchemaOrBool()
	d.schemas["Booking"].Properties["lines"].TypeObject.Items.SchemaOrBool.TypeObject.WithRef(schemaPrefix + "BookingLine")
	ticket.Required = append(slices.Clip(ticket.Required), "seat")
	delete(ticket.Properties, "ticket")
	d.schemas["BookingLine"], d.schemas["Ticket"] = line, ticket
}
