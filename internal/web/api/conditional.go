package api

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/web"
)

const (
	ifMatchHeader     = "The ETag of a GET. If the thing has changed since, nothing is done and the answer is 412"
	ifNoneMatchHeader = "With *, nothing is done if the thing exists, and the answer is 412"
)

// withConditions gives an ETag to whatever can be PUT, and lets its PUT and DELETE depend on that. It panics on a PUT without a GET.
func withConditions(routes []route) []route {
	find := func(method, path string) int {
		return slices.IndexFunc(routes, func(r route) bool { return r.Method == method && r.Path == path })
	}
	for put, r := range routes {
		if r.Method != http.MethodPut {
			continue
		}
		get := find(http.MethodGet, r.Path)
		if get < 0 {
			panic("api: PUT " + r.Path + " needs a GET of the same path, which gives its ETag")
		}
		routes[get].tagged, routes[put].tagged = true, r.out == routes[get].out
		routes[put].makeConditional(routes[get])
		if remove := find(http.MethodDelete, r.Path); remove >= 0 {
			routes[remove].makeConditional(routes[get])
		}
	}
	return routes
}

func (r *route) makeConditional(get route) {
	run, ownCheck := r.run, r.ChecksCondition
	r.conditional, r.Refusals = true, append(slices.Clip(r.Refusals), web.PreconditionFailed)
	r.run = func(c *call) (err error) {
		c.condition, err = conditionOf(c.Header)
		if err != nil {
			return err
		}
		if c.condition != nil && !ownCheck {
			current := func(ctx context.Context) (string, error) { return get.currentTag(ctx, c) }
			// Checking now as well spares the work, and covers a request that would write nothing.
			if err := c.condition.check(current(c.Context())); err != nil {
				return err
			}
			c.writeIf(current)
		}
		err = run(c)
		if err != nil && c.condition != nil && c.condition.failed {
			return errChanged // whatever the operation has made of it
		}
		return err
	}
}

// writeIf has the request's condition checked when its change is about to be committed.
func (c *call) writeIf(current func(context.Context) (tag string, err error)) {
	if c.condition != nil {
		check := func(ctx context.Context) error { return c.condition.check(current(ctx)) }
		c.Request = c.WithContext(app.WithPrecondition(c.Context(), check))
	}
}

// currentTag is the ETag that a GET route would give the same caller, or "" if there is no such thing.
func (r route) currentTag(ctx context.Context, of *call) (string, error) {
	request := of.WithContext(ctx)
	request.Method, request.Header = http.MethodHead, http.Header{}
	answer := headersOnly{}
	err := r.run(&call{Request: request, w: answer, caller: of.caller, tagged: true})
	if errors.Is(err, fault.NotFound) {
		return "", nil
	}
	return answer.Header().Get("ETag"), err
}

type headersOnly http.Header

func (h headersOnly) Header() http.Header          { return http.Header(h) }
func (headersOnly) WriteHeader(int)                {}
func (headersOnly) Write(body []byte) (int, error) { return len(body), nil }

// tagOf depends on the value alone, so all servers agree on it.
func tagOf(value any) string {
	encoded, _ := json.Marshal(value) // what cannot be encoded fails as the answer too
	return fmt.Sprintf(`"%.12x"`, sha256.Sum256(encoded))
}

// tag gives the answer the ETag of a value, unless it has one.
func (c *call) tag(value any) {
	if header := c.w.Header(); header.Get("ETag") == "" {
		header.Set("ETag", tagOf(value))
	}
}

var errChanged = fault.New(web.PreconditionFailed, "it is not as the request expects, so nothing was changed: get it again")

// condition has the tags of a request's If-Match and If-None-Match.
type condition struct {
	match, noneMatch []string
	failed           bool
}

var (
	entityTag  = regexp.MustCompile(`\*|"[^"]*"`)
	entityTags = regexp.MustCompile(`^(\*|((W/)?"[^"]*"[ \t,]*)+)$`)
)

// conditionOf returns nil for a request that has none. A weak tag counts too, since a proxy that compresses weakens ours.
func conditionOf(header http.Header) (*condition, error) {
	var c condition
	for name, tags := range map[string]*[]string{"If-Match": &c.match, "If-None-Match": &c.noneMatch} {
		given := strings.Join(header[name], ",")
		if header[name] != nil && !entityTags.MatchString(given) {
			return nil, fault.New(fault.Invalid, "%s must be *, or an ETag with its quotes", name)
		}
		*tags = entityTag.FindAllString(given, -1)
	}
	if c.match == nil && c.noneMatch == nil {
		return nil, nil
	}
	return &c, nil
}

// check takes the present tag, which is "" for a thing that does not exist, and the error of reading it. Nil allows anything.
func (c *condition) check(tag string, err error) error {
	if c == nil || err != nil {
		return err
	}
	among := func(tags []string) bool {
		return tag != "" && (slices.Contains(tags, tag) || slices.Contains(tags, "*"))
	}
	c.failed = c.match != nil && !among(c.match) || among(c.noneMatch)
	if c.failed {
		return errChanged
	}
	return nil
}
