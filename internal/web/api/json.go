package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/stall"
)

func tooLarge(limit int64) error {
	return fault.New(fault.TooLarge, "the body is larger than the %d bytes that this route takes", limit)
}

// decode reads one JSON object that has no unknown member. No body at all stands for {}.
func decode(body io.Reader, into any) error {
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil {
		_, err = decoder.Token()
		if err == nil {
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
	return fault.New(fault.Invalid, "the body is not the JSON that this route takes: %.200s",
		strings.TrimPrefix(err.Error(), "json: "))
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
	return json.NewEncoder(deferredWriter{w, status}).Encode(body)
}

// deferredWriter begins a response at the encoder's one write, so that a failure to encode can still be a problem.
type deferredWriter struct {
	w      http.ResponseWriter
	status int
}

func (a deferredWriter) Write(body []byte) (int, error) {
	write(a.w, a.status, mediaJSON, display.WithoutSeats(body))
	return len(body), nil
}

func write(w http.ResponseWriter, status int, media []string, body []byte) {
	w.Header()["Content-Type"] = media
	w.WriteHeader(status)
	stall.Write(w, body)
}

// pageOf converts a page's items. An empty page has an empty list, never null.
func pageOf[From, To any](found catalog.Page[From], convert func(From) To) catalog.Page[To] {
	return catalog.Page[To]{Items: append([]To{}, convertAll(found.Items, convert)...), Next: found.Next}
}

// onePage answers with a list that is never cut into pages.
func onePage[T any](items []T, err error) (catalog.Page[T], error) {
	return catalog.Page[T]{Items: items}, err
}

// problemPath begins each problem's type, which thus leads to its entry in the docs.
const problemPath = "/docs/problems/"

// problem is an RFC 9457 problem.
type problem struct {
	Type   string   `json:"type" doc:"Ends in the problem's name"`
	Title  string   `json:"title"`
	Status int      `json:"status"`
	Detail string   `json:"detail" doc:"For people; do not parse it"`
	Seats  []string `json:"seats,omitempty" doc:"The seats at fault"`
	// Request is left out unless the log has a line for the request.
	Request string `json:"request,omitempty" doc:"The id of the request in the server's log, also given in X-Request-Id"`
}

var mediaProblem = []string{"application/problem+json"}

// fail answers with err's problem. The text of an error without a code goes to the log alone.
func (s server) fail(w http.ResponseWriter, r *http.Request, err error) {
	e, ok := errors.AsType[*fault.Error](err)
	if !ok {
		e = fault.New(web.InternalError, "something went wrong on the server, and has been logged")
	}
	kind := web.ProblemOf(e.Code)
	if kind.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	web.SetRetryAfter(w.Header(), err)
	id := s.Requests.Failed(w, r, kind.Status, err)
	answer := problem{problemPath + string(e.Code), kind.Title, kind.Status, e.Message, e.Seats, id}
	if l := i18n.Match(i18n.All(), r.Header.Get("Accept-Language")); l != nil && l != i18n.Source {
		answer.Detail = i18n.Of(e).In(l)
		w.Header().Set("Content-Language", l.Tag)
	}
	body, _ := json.Marshal(&answer) // plain values always encode
	write(w, kind.Status, mediaProblem, append(display.WithoutSeats(body), '\n'))
}
