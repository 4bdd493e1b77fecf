package render_test

import (
	"errors"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/text/render"
)

type kind string

type inner struct{ Name string }

func (i inner) Greet(k kind, n int64) string { return fmt.Sprint(i.Name, k, n) }
func (i *inner) Loud() string                { return strings.ToUpper(i.Name) }
func (i *inner) IsNil() bool                 { return i == nil }
func (inner) Fail() (string, error)          { return "", errors.New("no") }

type view struct {
	inner
	Items    []inner
	Mixed    []any
	Ptr, Nil *inner
	Counts   map[string]int64
	Any      any
	Kind     kind
	Day      time.Weekday
	Size     uint8
	hidden   string
}

var funcs = template.FuncMap{
	"upper":   strings.ToUpper,
	"join":    func(first any, rest ...any) string { return fmt.Sprint(first, rest) },
	"byValue": func(i inner) string { return i.Name },
	"byPtr":   func(i *inner) bool { return i == nil },
	"each":    slices.Values[[]inner],
	"pairs":   slices.All[[]inner],
}

// agree returns a check that a template does just what html/template does with it: the same output, or an error.
func agree(t *testing.T, source string) func(data any) {
	parse := func() *template.Template { return template.Must(template.New("page").Funcs(funcs).Parse(source)) }
	standard := parse()
	program, refusal := render.Compile(parse(), funcs)
	return func(data any) {
		var want strings.Builder
		wantErr := standard.Execute(&want, data)
		got, err := []byte(nil), refusal
		if refusal == nil {
			got, err = program.Append(nil, data)
		}
		if (err != nil) != (wantErr != nil) || err == nil && string(got) != want.String() || err != nil && got != nil {
			t.Errorf("%s with %#v:\n got %q, %v\nwant %q, %v", source, data, got, err, want.String(), wantErr)
		}
	}
}

func TestActionsAgreeWithTheStandardLibrary(t *testing.T) {
	v := view{
		inner: inner{"Ada"}, Items: []inner{{"a"}, {"b"}, {"c"}}, Ptr: &inner{"p"}, Counts: map[string]int64{"z": 1, "y": 0, "x": 3},
		Mixed: []any{inner{"i"}, &inner{"j"}, map[string]any{"Name": "k"}, map[string]any{}}, Kind: "sofa", Day: 2, Size: 2, hidden: "h",
	}
	for source := range strings.Lines(`{{.Name}} {{.Ptr.Name}} {{.Ptr.Loud}} {{.Nil.IsNil}} {{.Greet "x" 3}} {{3 | .Greet .Kind | upper}}
		{{.Loud}}
		{{.Nil.Name}}
		{{.Any.Name}}
		{{.hidden}}
		{{.Missing}}
		{{.Name 1}}
		{{.Fail}}
		{{.Greet 1 1}}
		{{.Greet .Name 1}}
		{{upper .Any}}
		{{upper}}
		{{index .Items 3}}
		{{len .Size}}
		{{lt .Name 1}}
		{{range .Name}}{{end}}
		{{template "none"}}
		<a href="{{if .Name}}">{{end}}
		{{.Any}}|{{.Nil}}|{{.Counts.x}}|{{.Counts.none}}|{{.Day}}|{{.Size}}|{{1.5}}|{{true}}|{{(index .Items 1).Loud}}
		{{range .Mixed}}{{.Name}},{{end}} {{range $i, $e := .Items}}{{$i}}{{$e.Loud}}{{byPtr .}}{{$.Name}}{{end}}
		{{range $k, $n := .Counts}}{{$k}}={{$n}}{{end}} {{range $n := .Counts}}{{$n}}{{end}} {{range 3}}{{.}}{{end}}
		{{range each .Items}}{{.Name}}{{break}}{{end}} {{range $i, $e := pairs .Items}}{{$i}}{{$e.Name}}{{end}}
		{{range .Any}}x{{else}}none{{end}} {{range 0}}x{{else}}none{{end}} {{range slice .Items 0 0}}x{{else}}{{.Name}}{{end}}
		{{range .Items}}{{if eq .Name "a"}}{{continue}}{{end}}{{.Name}}{{with .Name}}{{break}}{{end}}!{{end}}
		{{$a := 1}}{{if true}}{{$a = 2}}{{$a := 3}}{{$a}}{{end}}{{$a}} {{with $b := .Nil}}x{{else with .Ptr}}{{$b}}{{.Name}}{{end}}
		{{and .Nil .Nil.Name}} {{or .Any .Counts.y "last"}} {{and 1 .Name}} {{not .Items}} {{not .Any}} {{if .Ptr}}y{{end}}
		{{eq .Kind "sofa"}} {{eq .Day 1 2}} {{ne .Size 2}} {{eq .Ptr nil}} {{eq true true}} {{lt 1 2}} {{le 2 2}} {{gt 2 2}} {{ge "a" "b"}}
		{{len .Items}} {{len .Name}} {{index .Counts "x"}} {{index .Counts "none"}} {{index .Mixed 2 "Name"}} {{print .Any 1 "a"}}
		{{join .Any}} {{join 1 "a" .Kind nil}} {{byValue .Ptr}} {{byPtr .Nil}} {{byPtr nil}} {{printf "%03d" .Size}}
		{{define "a"}}{{$x := 2}}{{$.Name}}<{{$x}}{{end}}{{$x := 1}}<title>{{template "a" .Ptr}}</title>{{$x}}{{$.Name}}
		{{define "b"}}{{.}}&{{end}}{{template "b"}}<a href="?q={{template "b" "a b"}}">{{template "b" "a b"}}{{block "c" 1}}{{.}}{{end}}
		<a href="?q={{urlquery "a b&c"}}">{{urlquery "a b"}}`) {
		check := agree(t, source)
		check(v)
		check(&v)
	}
}

func TestEscapingAgreesWithTheStandardLibrary(t *testing.T) {
	values := []any{
		nil, "", "javascript:alert(1)", "https://example.com/a?b=c&d=%41%", "/a:b", "\u2028é\ufdd0", -1, 1.5, time.Monday, kind("<k>"), kind("k"),
		new("<p>"), inner{"</script>"}, errors.New("<e>"), template.HTML("<b>a</b>"), template.HTML("b"), template.URL("tel:1"),
		template.JS("a"), template.CSS("a"), template.HTMLAttr("checked"), maps.Collect(slices.All([]string{"<"})),
	}
	for b := range 256 {
		values = append(values, string([]byte{'a', byte(b), 'z'}))
	}
	for _, source := range []string{
		`{{.}}`, `<title>{{.}}</title>`, `<p title="{{.}}">`, `<p title={{.}}>`, `<p {{.}}>`, `<a href="{{.}}">`, `<a href="/{{.}}">`,
		`<a href="/?q={{.}}">`, `<img srcset="{{.}}">`, `<script>{{.}}</script>`, `<script>"{{.}}"</script>`, `<p style="color:{{.}}">`,
		`<script type="application/ld+json">{{.}}</script>`, `<!-- {{.}} -->`,
	} {
		check := agree(t, source)
		for _, value := range values {
			check(value)
		}
	}
}

func TestAnErrorNamesItsPlace(t *testing.T) {
	program, _ := render.Compile(template.Must(template.New("page").Parse("{{define `a`}}\n{{.Fail}}{{end}}{{template `a` .}}")), nil)
	if _, err := program.Append(nil, inner{}); err == nil || !strings.Contains(err.Error(), "page:2:") {
		t.Errorf("got %v, want the line", err)
	}
}
