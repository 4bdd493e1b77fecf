package api_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/notify/webhook"
)

// workshop is a folder with the served document as openapi.json, in which tools run.
type workshop struct {
	*testing.T
	folder string
}

func newWorkshop(t *testing.T) workshop {
	t.Parallel()
	w := workshop{t, t.TempDir()}
	w.write("openapi.json", servedDocument())
	return w
}

func (w workshop) write(name string, content []byte) {
	testkit.Must(w, os.WriteFile(filepath.Join(w.folder, name), content, 0o600))
}

// run returns what a program prints, and fails the test if the program does.
func (w workshop) run(program string, args ...string) string {
	w.Helper()
	command := exec.CommandContext(w.Context(), program, args...)
	command.Dir, command.Env = w.folder, append(os.Environ(), "REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true")
	command.Stderr = w.Output()
	output, err := command.Output()
	if err != nil {
		w.Fatalf("%s: %v\n%s", filepath.Base(program), err, output)
	}
	return string(output)
}

func nodeModules(t *testing.T) string {
	return testdb.Need(t, "USHER_TEST_NODE_MODULES", "the packages of package.json")
}

func TestRedoclysRecommendedRulesFindNothing(t *testing.T) {
	redocly := filepath.Join(nodeModules(t), ".bin/redocly")
	// Its strict set is the recommended one, with each warning made an error.
	newWorkshop(t).run(redocly, "lint", "--extends=recommended-strict", "--format=stylish", "openapi.json")
}

func TestNothingInTheReleasesDocumentHasBroken(t *testing.T) {
	oasdiff := testdb.Need(t, "USHER_TEST_OASDIFF", "oasdiff")
	w := newWorkshop(t)
	w.run(oasdiff, "breaking", "--fail-on=WARN", "--format=singleline", testkit.Get(filepath.Abs("testdata/release.json")), "openapi.json")

	// Generated code is named after these, which oasdiff leaves alone.
	release := testkit.Get(openapi3.NewLoader().LoadFromFile("testdata/release.json"))
	for name := range release.Components.Schemas {
		testkit.Equal(t, "there is a schema "+name, described().Components.Schemas[name] != nil, true)
	}
	for path, item := range release.Paths.Map() {
		for method, operation := range item.Operations() {
			testkit.Equal(t, method+" "+path, described().Paths.Value(path).GetOperation(method).OperationID, operation.OperationID)
		}
	}
}

func TestAGeneratedClientBuysATicket(t *testing.T) {
	modules := nodeModules(t)
	w := newWorkshop(t)
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	server := httptest.NewServer(s.mux)
	defer server.Close()

	testkit.Must(t, os.Symlink(modules, filepath.Join(w.folder, "node_modules")))
	w.write("package.json", []byte(`{"type": "module"}`))
	w.write("buy.ts", testkit.Get(os.ReadFile("testdata/buy.ts")))
	w.run(filepath.Join(modules, ".bin/oazapfts"), "openapi.json", "client.ts")
	w.run(filepath.Join(modules, ".bin/tsc"), "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext", "buy.ts")
	key := strings.TrimPrefix(s.staff.header.Get("Authorization"), "Bearer ")
	s.Equal("the purchase", w.run("node", "buy.js", server.URL, key), "confirmed B2 409\n")
	s.Equal("bookings that are sold", s.staff.get("/v1/bookings?status=confirmed").at("items.*.seats.0"), "B2")
}

const webhookSecret = "whsec_c2VjcmV0c2VjcmV0c2VjcmV0c2VjcmV0"

// describedEndpoint returns the URL of an endpoint that checks each request against an outgoing webhook's description, and wants one.
func describedEndpoint(t *testing.T, name string) string {
	operation := described().Webhooks[name].Post
	var heard atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		heard.Store(true)
		route := &routers.Route{Spec: described(), PathItem: described().Webhooks[name], Operation: operation}
		if err := openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{Request: r, Route: route}); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(func() {
		server.Close()
		testkit.Equal(t, "the endpoint was called", heard.Load(), true)
	})
	return server.URL
}

func TestAnEventIsSentAsItIsDescribed(t *testing.T) {
	t.Parallel()
	endpoint := testkit.Get(webhook.New(webhook.Config{URL: describedEndpoint(t, "event"), Secret: webhookSecret, AllowPrivate: true}))
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	notice := testkit.ConfirmedNotice()
	notice.Booking = s.Buy("A1")
	s.Must(endpoint.Observe(t.Context(), notice))
}
