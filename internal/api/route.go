package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/keys"
	"github.com/usher-cinema/usher/internal/sales"
)

const defaultMaxBody = 64 << 10

// route is one method on one path, with all that is needed to serve and to describe it.
type route struct {
	Method, Path string
	// ID names the operation in generated clients.
	ID, Summary, Description string
	// Right is what an API key needs, and empty for a public route.
	Right keys.Right
	// ForBuyers is set if the route can be called on a buyer's behalf.
	ForBuyers bool
	// ChainWide is set if a key that is limited to some cinemas cannot call it.
	ChainWide bool
	// Unlimited is set if requests do not count against their address.
	Unlimited bool
	Query     []parameter
	// Status is that of success. Default: 200.
	Status int
	// Refusals are the problems particular to the route.
	Refusals []fault.Code
	// MaxBody is in bytes. Default: 64 kB.
	MaxBody int64
	// Media is the type of the answer. Default: JSON.
	Media string

	Group   string
	in, out reflect.Type
	run     func(*call) error
}

type parameter struct{ Name, Description string }

var cursorParameter = parameter{"cursor", "The next of the page before"}

// none is the body of a request or an answer that has no body.
type none struct{}

// call is one request to a route.
type call struct {
	*http.Request
	w      http.ResponseWriter
	caller sales.Caller
}

func group(name string, routes ...route) []route {
	for i := range routes {
		routes[i].Group = name
	}
	return routes
}

// handle completes a route with an operation on decoded values.
func handle[In, Out any](r route, op func(*call, In) (Out, error)) route {
	r.Status = cmp.Or(r.Status, http.StatusOK)
	status, hasBody := r.Status, r.Method != http.MethodGet
	return handleRaw[In, Out](r, func(c *call) error {
		var in In
		if hasBody {
			if err := decode(c.Body, &in); err != nil {
				return err
			}
		}
		out, err := op(c, in)
		if err != nil {
			return err
		}
		return respond(c.w, status, out)
	})
}

// handleRaw completes a route that reads and answers for itself. In and Out only describe it.
func handleRaw[In, Out any](r route, run func(*call) error) route {
	r.Status, r.MaxBody = cmp.Or(r.Status, http.StatusOK), cmp.Or(r.MaxBody, defaultMaxBody)
	r.in, r.out, r.run = reflect.TypeFor[In](), reflect.TypeFor[Out](), run
	return r
}

func (s server) serve(r route) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		defer func() {
			if cause := recover(); cause != nil {
				s.fail(w, request, s.Requests.Panicked(w, request, cause))
			}
		}()
		c := &call{Request: request, w: w}
		var err error
		switch {
		case request.ContentLength > r.MaxBody:
			err = tooLarge(r.MaxBody)
		case r.Right == "":
			// Public answers depend on no credential, so any site's page may read them.
			w.Header()["Access-Control-Allow-Origin"] = anyOrigin
			c.caller, err = s.identify(request, &r)
		default:
			c.caller, err = s.admit(request, &r)
		}
		if err == nil {
			if request.ContentLength < 0 {
				request.Body = http.MaxBytesReader(w, request.Body, r.MaxBody)
			}
			err = r.run(c)
		}
		if err != nil {
			s.fail(w, request, err)
		}
	}
}

func tooLarge(limit int64) error {
	return fault.New(fault.TooLarge, "the body is larger than the %d bytes that this route takes", limit)
}

// decode reads one JSON object that has no unknown member. No body at all stands for {}.
func decode(body io.Reader, into any) error {
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil {
		if _, err = decoder.Token(); err == nil {
			err = errors.New("there is more after the object")
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return bodyError(err)
}

func bodyError(err error) error {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge(large.Limit)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fault.New(fault.Invalid, "%s cannot be a JSON %.40s", cmp.Or(wrong.Field, "the body"), wrong.Value)
	}
	return fault.New(fault.Invalid, "the body is not the JSON that this route takes: %.200s", strings.TrimPrefix(err.Error(), "json: "))
}

// Header values that are shared between answers, so that none is allocated.
var (
	anyOrigin = []string{"*"}
	mediaJSON = []string{"application/json"}
)

func respond(w http.ResponseWriter, status int, body any) error {
	if status == http.StatusNoContent {
		w.WriteHeader(status)
		return nil
	}
	return json.NewEncoder(answer{w, status}).Encode(body)
}

// answer begins a response at the encoder's one write, so that a failure to encode can still be a problem.
type answer struct {
	w      http.ResponseWriter
	status int
}

func (a answer) Write(body []byte) (int, error) {
	write(a.w, a.status, mediaJSON, body)
	return len(body), nil
}

func write(w http.ResponseWriter, status int, media []string, body []byte) {
	w.Header()["Content-Type"] = media
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone needs no answer
}

func (c *call) showID() (catalog.ID, error) { return catalog.ParseID(c.PathValue("id")) }

func (c *call) bookingID() (booking.ID, error) { return booking.ParseID(c.PathValue("id")) }

func (c *call) query(name string) string { return c.URL.Query().Get(name) }

// number is a query parameter that is 0 if left out.
func (c *call) number(name string) (int, error) {
	n, err := strconv.Atoi(cmp.Or(c.query(name), "0"))
	if err != nil {
		return 0, fault.New(fault.Invalid, "%s must be a whole number", name)
	}
	return n, nil
}

// onShow and onBooking give an operation the id in the path.
func onShow[In, Out any](op func(*call, catalog.ID, In) (Out, error)) func(*call, In) (Out, error) {
	return parsing((*call).showID, op)
}

func onBooking[In, Out any](op func(*call, booking.ID, In) (Out, error)) func(*call, In) (Out, error) {
	return parsing((*call).bookingID, op)
}

func parsing[ID, In, Out any](parse func(*call) (ID, error), op func(*call, ID, In) (Out, error)) func(*call, In) (Out, error) {
	return func(c *call, in In) (out Out, err error) {
		id, err := parse(c)
		if err != nil {
			return out, err
		}
		return op(c, id, in)
	}
}
