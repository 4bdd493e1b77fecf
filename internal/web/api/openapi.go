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

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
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
	// types has the Go type behind each schema's name.
	types map[string]reflect.Type
}

func (d *spec) openAPI() object {
	paths := map[string]object{}
	for _, r := range d.routes {
		if paths[r.Path] == nil {
			paths[r.Path] = object{}
		}
		paths[r.Path][strings.ToLower(r.Method)] = d.operation(r)
	}
	webhooks := d.webhooks()
	d.narrowBooking()
	return object{
		"openapi": "3.1.0",
		"info":    object{"title": "Usher", "version": "1", "description": overview, "license": object{"name": "MIT", "identifier": "MIT"}},
		// A relative address stands for wherever the document came from.
		"servers": []object{{"url": "/", "description": "This server"}},
		"paths":   paths, "webhooks": webhooks,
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

func (p parameter) describe(in string, required bool) object {
	return object{"in": in, "name": p.Name, "description": p.Description, "required": required, "schema": object{"type": "string"}}
}

func (d *spec) operation(r route) object {
	parameters := []object{}
	add := func(in string, p parameter) { parameters = append(parameters, p.describe(in, in == "path")) }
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
	if r.conditional {
		headers = append(headers, parameter{"If-Match", ifMatchHeader}, parameter{"If-None-Match", ifNoneMatchHeader})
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
	if r.tagged {
		success["headers"] = object{"ETag": object{"description": "For If-Match", "schema": object{"type": "string"}}}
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
	for _, code := range r.refusals() {
		status := web.Problems[code].Status
		byStatus[status] = append(byStatus[status], code)
	}
	for status, codes := range byStatus {
		responses[strconv.Itoa(status)] = object{"description": fmt.Sprint("Problems such as ", codes), "content": asProblem}
	}
	return responses
}

// refusals adds to the route's own those that it shares with others of its kind.
func (r route) refusals() []fault.Code {
	shared := []fault.Code{fault.Invalid}
	if !strings.HasPrefix(r.Path, "/v1/") {
		shared = []fault.Code{fault.TooLarge} // a health check takes any query
	}
	if r.Right != "" {
		shared = append(shared, fault.Unauthorized, fault.Forbidden)
	}
	if pathParameter.MatchString(r.Path) {
		shared = append(shared, fault.NotFound)
	}
	return slices.Compact(slices.Sorted(slices.Values(append(shared, r.Refusals...))))
}
