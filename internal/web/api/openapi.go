package api

import (
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/swaggest/jsonschema-go"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/web"
)

const (
	schemaPrefix = "#/components/schemas/"
	overview     = "Ids are opaque strings, amounts are integers in the currency's minor unit, " +
		"and times are RFC 3339 with the cinema's offset. " +
		"An unknown member of a body, and an unknown or repeated query parameter, is a 400. " +
		"Errors are RFC 9457 problems. Lists have items and, unless the page is the last, a next to pass as ?cursor=."
	buyerHeader = "With an API key: act for one of your buyers, with that buyer's reach. Any reference will do."
	keyHeader   = "Makes a retry safe for 7 days: it has no further effect, and answers with things as they now stand."
)

type object = map[string]any

// spec is the API's routes with the schemas of their bodies.
type spec struct {
	routes  []route
	schemas map[string]jsonschema.Schema
}

// schema describes a Go type, and collects the named types that it refers to.
func (d *spec) schema(t reflect.Type) jsonschema.Schema {
	var reflector jsonschema.Reflector
	schema, err := reflector.Reflect(reflect.Zero(t).Interface(), jsonschema.RootRef, jsonschema.DefinitionsPrefix(schemaPrefix),
		jsonschema.CollectDefinitions(func(name string, s jsonschema.Schema) { d.schemas[name] = s }),
		jsonschema.InterceptDefName(schemaName), jsonschema.InterceptProp(annotate), jsonschema.InterceptSchema(d.describeEncoded),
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

// schemaName calls catalog.Page[booking.Refund] RefundPage, and keeps the package only where two names would meet.
func schemaName(t reflect.Type, withPackage string) string {
	name := lastName.FindStringSubmatch(t.Name())[1]
	switch {
	case strings.HasPrefix(t.Name(), "Page["):
		name += "Page"
	case slices.Contains([]string{"Change", "Membership", "Report", "Request", "Seat", "Settings", "Update"}, name):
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

func (d *spec) openAPI() object {
	paths := map[string]object{}
	for _, r := range d.routes {
		if paths[r.Path] == nil {
			paths[r.Path] = object{}
		}
		paths[r.Path][strings.ToLower(r.Method)] = d.operation(r)
	}
	return object{
		"openapi": "3.1.0",
		"info":    object{"title": "Usher", "version": "1", "description": overview, "license": object{"name": "MIT", "identifier": "MIT"}},
		"paths":   paths,
		"components": object{
			"schemas": d.schemas,
			"securitySchemes": object{
				"apiKey":     object{"type": "http", "scheme": "bearer", "description": "From usher key create, for a trusted server"},
				"buyerToken": object{"type": "http", "scheme": "bearer", "description": "From POST /v1/sessions, for a buyer's app"},
			},
		},
	}
}

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

func (d *spec) operation(r route) object {
	parameters := []object{}
	add := func(in string, p parameter) {
		parameters = append(parameters, object{
			"in": in, "name": p.Name, "description": p.Description, "required": in == "path", "schema": object{"type": "string"},
		})
	}
	for _, match := range pathParameter.FindAllStringSubmatch(r.Path, -1) {
		add("path", parameter{Name: match[1]})
	}
	for _, p := range r.Query {
		add("query", p)
	}
	for _, p := range r.headers() {
		add("header", p)
	}
	op := object{
		"operationId": r.ID, "summary": r.Summary, "description": r.Description, "tags": []string{r.Group},
		"parameters": parameters, "responses": d.responses(r), "security": r.security(),
	}
	if b := r.request(); b.Media != nil {
		op["requestBody"] = object{"content": d.content(b)}
	}
	return op
}

func (r route) security() []object {
	either := []object{}
	if r.Right != "" {
		either = append(either, object{"apiKey": []keys.Right{r.Right}})
	}
	if r.TakesBuyerToken() {
		either = append(either, object{"buyerToken": []string{}})
	}
	return either
}

func (d *spec) content(b body) object {
	content := object{}
	for _, media := range b.Media {
		content[media] = object{}
		if b.shape != nil {
			content[media] = object{"schema": d.schema(b.shape)}
		}
	}
	return content
}

func (r route) headers() (headers []parameter) {
	if r.ForBuyers {
		headers = append(headers, parameter{"Usher-Buyer", buyerHeader})
	}
	headers = append(headers, r.counterHeaders()...)
	if r.Right != "" && (r.Method == http.MethodPost || r.Method == http.MethodPatch) {
		headers = append(headers, parameter{"Idempotency-Key", keyHeader})
	}
	if slices.Contains(r.Refusals, fault.QueueRequired) {
		headers = append(headers, passParameter)
	}
	return headers
}

func (d *spec) responses(r route) object {
	success := object{"description": http.StatusText(r.Status)}
	if b := r.response(); b.Media != nil {
		success["content"] = d.content(b)
	}
	asProblem := d.content(body{mediaProblem, reflect.TypeFor[problem]()})
	responses := object{
		strconv.Itoa(r.Status): success,
		"default":              object{"description": "Any other problem", "content": asProblem},
	}
	if why := r.postponed(); why != "" {
		responses[strconv.Itoa(http.StatusAccepted)] = object{"description": why}
	}
	byStatus := map[int][]fault.Code{}
	for _, code := range r.Refusals {
		status := web.Problems[code].Status
		byStatus[status] = append(byStatus[status], code)
	}
	for status, codes := range byStatus {
		slices.Sort(codes)
		responses[strconv.Itoa(status)] = object{"description": fmt.Sprint("Problems such as ", codes), "content": asProblem}
	}
	return responses
}
