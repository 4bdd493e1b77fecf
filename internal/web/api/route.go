package api

import (
	"cmp"
	"io"
	"net/http"
	"reflect"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/core/access"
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
	// Query is all the parameters that the route takes, and Lists names those that may come more than once.
	Query []parameter
	Lists []string
	// Status is that of success. Default: 200.
	Status int
	// Refusals are the problems particular to the route.
	Refusals []fault.Code
	// MaxBody is in bytes. Default: 64 kB.
	MaxBody int64
	// Media is the type of the answer. Default: JSON.
	Media string
	// ChecksCondition is for a PUT that applies If-Match itself, because its GET takes a query or asks the engine.
	ChecksCondition bool

	Group string
	// tagged is set if the answer has an ETag, and conditional if the request can depend on one.
	tagged, conditional bool
	in, out             reflect.Type
	run                 func(*call) error
}

// none is the body of a request or an answer that has no body.
type none struct{}

// call is one request to a route.
type call struct {
	*http.Request
	w      http.ResponseWriter
	caller access.Caller
	// hideCodes keeps gift cards' codes from a key that may not fetch tickets either.
	hideCodes bool
	// manages is set for a key with the right manage, which some parts of a request need.
	manages bool
	// reads is the same for the right read.
	reads bool
	// tagged is as in the route, and condition is nil unless the request has one.
	tagged    bool
	condition *condition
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
		if c.tagged {
			c.tag(out)
		}
		return respond(c.w, status, out)
	})
}

// handleBytes completes a route that takes its body unparsed, and answers with none. In only describes it.
func handleBytes[In any](r route, op func(*call, []byte) (none, error)) route {
	r.Status = http.StatusNoContent
	return handleRaw[In, none](r, func(c *call) error {
		content, err := io.ReadAll(c.Body)
		if err != nil {
			return bodyError(err)
		}
		if _, err := op(c, content); err != nil {
			return err
		}
		return respond(c.w, r.Status, nil)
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
		c := &call{Request: request, w: w, tagged: r.tagged}
		err := s.allowOrigin(c, &r)
		switch {
		case err != nil:
		case request.ContentLength > r.MaxBody:
			err = tooLarge(r.MaxBody)
		case r.Right == "":
			c.caller, err = s.limitPublic(request, &r)
		default:
			c.caller, err = s.authenticateAndLimit(c, &r)
		}
		if err == nil && request.URL.RawQuery != "" {
			err = r.checkQuery(request.URL.RawQuery)
			c.caller.Link = c.query(linkParameter.Name)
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

// These stand for the bodies that are not JSON, in a route's description.
type (
	// document is a file of the route's Media.
	document struct{}
	// picture is an image of any type that can be uploaded.
	picture struct{}
)

// body is what a route takes or gives.
type body struct {
	// Media is empty if there is no body.
	Media []string
	// shape is nil unless the body is JSON, or a stream of it.
	shape reflect.Type
}

func (r route) request() body { return bodyOf(r.in, mediaJSON[0]) }

func (r route) response() body { return bodyOf(r.out, cmp.Or(r.Media, mediaJSON[0])) }

func bodyOf(t reflect.Type, media string) body {
	switch t {
	case reflect.TypeFor[none]():
		return body{}
	case reflect.TypeFor[document]():
		return body{Media: []string{media}}
	case reflect.TypeFor[picture]():
		return body{Media: brand.MediaTypes}
	}
	return body{[]string{media}, t}
}

// postponed says what it means when the route answers 202 with no body in place of its answer, if it ever does.
func (r route) postponed() string {
	if answer, ok := reflect.TypeAssert[interface{ postponed() string }](reflect.Zero(r.out)); ok {
		return answer.postponed()
	}
	return ""
}
