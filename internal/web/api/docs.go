package api

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/swaggest/jsonschema-go"

	"github.com/usher-cinema/usher/internal/web"
)

//go:embed docs.html docs.css
var docsFiles embed.FS

// registerDocs serves the OpenAPI document and the page, each made when it is first asked for.
func registerDocs(mux *http.ServeMux, routes []route) {
	serve := func(pattern, media string, render func(*spec) ([]byte, error)) {
		content := sync.OnceValue(func() []byte {
			content, err := render(&spec{routes, map[string]jsonschema.Schema{}, map[string]reflect.Type{}})
			if err != nil {
				panic(err) // both are made from the program's own constants
			}
			return content
		})
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; frame-ancestors 'none'")
			write(w, http.StatusOK, []string{media}, content())
		})
	}
	serve("GET /openapi.json", mediaJSON[0], func(d *spec) ([]byte, error) {
		return json.MarshalIndent(d.openAPI(), "", "  ")
	})
	serve("GET /docs", "text/html; charset=utf-8", (*spec).page)
	serve("GET /docs/style.css", "text/css; charset=utf-8", func(*spec) ([]byte, error) {
		return docsFiles.ReadFile("docs.css")
	})
	mux.HandleFunc("GET "+problemPath+"{name}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/docs#"+r.PathValue("name"), http.StatusFound)
	})
}

type routeView struct {
	route
	Access, Postponed string
	Query, Headers    []parameter
	In, Out           typeView
}

// typeView reads as its prefix and then a link to the named type, such as "list of Seat".
type typeView struct{ Prefix, Name string }

type memberView struct {
	Name, Description string
	Type              typeView
	Optional          bool
}

func (d *spec) page() ([]byte, error) {
	var groups [][]routeView
	for i, r := range d.routes {
		if i == 0 || d.routes[i-1].Group != r.Group {
			groups = append(groups, nil)
		}
		last := &groups[len(groups)-1]
		in, out := d.bodyView(r.request()), d.bodyView(r.response())
		*last = append(*last, routeView{r, r.access(), r.postponed(), r.Query, r.headers(), in, out})
	}
	d.schema(reflect.TypeFor[problem]())
	types := map[string][]memberView{}
	for name, schema := range d.schemas {
		for _, member := range slices.Sorted(maps.Keys(schema.Properties)) {
			s := schema.Properties[member].TypeObject
			optional := !slices.Contains(schema.Required, member)
			types[name] = append(types[name], memberView{member, *cmp.Or(s.Description, new("")), d.view(s), optional})
		}
	}
	page, err := template.ParseFS(docsFiles, "docs.html")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, object{"Overview": overview, "Groups": groups, "Types": types, "Problems": web.Problems})
	return out.Bytes(), err
}

func (r route) access() string {
	switch {
	case r.Right == "":
		return "Public"
	case r.TakesBuyerToken():
		return fmt.Sprintf("A buyer token, or a key with the right “%s”", r.Right)
	case r.ChainWide:
		return fmt.Sprintf("A key for all cinemas with the right “%s”", r.Right)
	}
	return fmt.Sprintf("A key with the right “%s”", r.Right)
}

func (d *spec) bodyView(b body) typeView {
	if b.shape == nil {
		return typeView{Prefix: strings.Join(b.Media, ", ")}
	}
	return d.view(new(d.schema(b.shape)))
}

func (d *spec) view(s *jsonschema.Schema) (v typeView) {
	switch {
	case s.Enum != nil:
		var values []string
		for _, value := range s.Enum {
			values = append(values, value.(string))
		}
		v.Prefix = strings.Join(values, " | ")
	case s.Ref != nil:
		v.Name = strings.TrimPrefix(*s.Ref, schemaPrefix)
		if named := d.schemas[v.Name]; named.Properties == nil {
			return d.view(&named)
		}
	case s.Items != nil:
		v = d.view(s.Items.SchemaOrBool.TypeObject)
		v.Prefix = "list of " + v.Prefix
	case s.AdditionalProperties != nil:
		v = d.view(s.AdditionalProperties.TypeObject)
		v.Prefix = "map of " + v.Prefix
	case s.Format != nil:
		v.Prefix = *s.Format
	default:
		v.Prefix = string(*s.Type.SimpleTypes)
	}
	return v
}

// GroupAnchor is the id of the heading of the route's group.
func (r route) GroupAnchor() string { return "group-" + strings.ReplaceAll(r.Group, " ", "-") }
