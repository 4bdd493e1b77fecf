package api_test

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/web/api"
)

// servedDocument is the OpenAPI document, which needs no database.
var servedDocument = sync.OnceValue(func() []byte {
	mux, recorder := http.NewServeMux(), httptest.NewRecorder()
	api.Register(mux, &app.App{})
	mux.ServeHTTP(recorder, httptest.NewRequest("GET", "/openapi.json", nil))
	return recorder.Body.Bytes()
})

var described = sync.OnceValue(func() *openapi3.T {
	document, err := openapi3.NewLoader().LoadFromData(servedDocument())
	if err != nil {
		panic(err)
	}
	return document
})

// conformed has the answers that have passed. The validator compiles a schema anew for each, and most come more than once.
var conformed sync.Map

// conforms checks the answer to a request that a mux has served.
func conforms(request *http.Request, answer *httptest.ResponseRecorder) error {
	method, path, _ := strings.Cut(request.Pattern, " ")
	item := described().Paths.Value(path)
	if item == nil {
		return nil // the docs, or no route at all
	}
	operation := item.GetOperation(method)
	if answer.Code < 300 && operation.Responses.Status(answer.Code) == nil {
		return fmt.Errorf("the status %d is not described", answer.Code)
	}
	whole := fmt.Sprintln(request.Pattern, request.Method, answer.Code, answer.Header(), answer.Body)
	if _, passed := conformed.Load(whole); passed {
		return nil
	}
	err := openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: &routers.Route{Spec: described(), Operation: operation}},
		Status:                 answer.Code, Header: answer.Header(), Body: io.NopCloser(bytes.NewReader(answer.Body.Bytes())),
	})
	if err == nil {
		conformed.Store(whole, true)
	}
	return err
}

func TestTheOpenAPIDocumentIsValid(t *testing.T) {
	if err := described().Validate(t.Context()); err != nil || !described().IsOpenAPI31OrLater() {
		t.Fatal(described().OpenAPI, err)
	}
}

func TestAnAnswerThatDiffersFromTheDocumentIsCaught(t *testing.T) {
	for body, valid := range map[string]bool{
		`{"items": [{"id": "1", "name": "Pune"}]}`: true,
		`{"items": [{"id": 1, "name": "Pune"}]}`:   false,
		`{"items": [{"id": "1"}]}`:                 false,
		`{"items": null}`:                          false,
	} {
		request, answer := httptest.NewRequest("GET", "/v1/cities", nil), httptest.NewRecorder()
		request.Pattern = "GET /v1/cities"
		answer.Header().Set("Content-Type", "application/json")
		answer.Body.WriteString(body)
		if err := conforms(request, answer); (err == nil) != valid {
			t.Errorf("%s: %v", body, err)
		}
	}
}

func TestTheDocsPageHasEveryFaultCodeAndNoDeadLink(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	page := s.public.get("/docs").is(200).Body.String()
	s.public.get("/docs/style.css").is(200)

	codes := faultCodes(t)
	if len(codes) < 20 {
		t.Fatalf("found only the codes %v", codes)
	}
	for _, code := range codes {
		if !strings.Contains(page, `<tr id="`+code+`"`) {
			t.Errorf("the code %s has no kind of problem", code)
		}
	}
	for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page, -1) {
		if targets := strings.Count(page, `id="`+link[1]+`"`); targets != 1 {
			t.Errorf("the link to #%s has %d targets", link[1], targets)
		}
	}
	problemType := s.public.get("/v1/bookings").at("type")
	if to := s.public.get(problemType).is(302).Header().Get("Location"); to != "/docs#unauthorized" {
		t.Errorf("a problem's type leads to %s", to)
	}
}

// faultCodes reads the source, since a program cannot list its constants.
func faultCodes(t *testing.T) (codes []string) {
	file, err := parser.ParseFile(token.NewFileSet(), "../../../fault/fault.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok && fmt.Sprint(spec.Type) == "Code" {
			codes = append(codes, strings.Trim(spec.Values[0].(*ast.BasicLit).Value, `"`))
		}
	}
	return codes
}
