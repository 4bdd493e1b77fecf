//go:build linux

package soak

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"syscall"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// The outcomes of a request are these, and the code of any refusal.
const (
	done fault.Code = "done"
	// unreachable is a connection that was refused, so that nothing was sent.
	unreachable fault.Code = "unreachable"
	// unanswered is a timeout, or a connection that broke.
	unanswered fault.Code = "unanswered"
)

func isUnknown(outcome fault.Code) bool {
	return outcome == unanswered || outcome == fault.OutcomeUnknown
}

func hadNoEffect(outcome fault.Code) bool {
	return outcome == unreachable || outcome == fault.Unavailable
}

// client calls the API with a key.
type client struct {
	http http.Client
	key  string
}

type request struct {
	method, path, key string
	body              any
}

// send makes one attempt, and decodes a success into answer.
func (c *client) send(timeout time.Duration, to *server, r request, answer any) fault.Code {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var body io.Reader
	if r.method != http.MethodGet {
		encoded, _ := json.Marshal(cmp.Or[any](r.body, struct{}{})) // plain values always encode
		body = bytes.NewReader(encoded)
	}
	sent, err := http.NewRequestWithContext(ctx, r.method, "http://"+to.address+r.path, body)
	if err != nil {
		panic(err)
	}
	sent.GetBody = nil // or net/http would repeat a write unseen
	sent.Header.Set("Authorization", "Bearer "+c.key)
	if r.key != "" {
		sent.Header.Set("Idempotency-Key", r.key)
	}
	response, err := c.http.Do(sent)
	if errors.Is(err, syscall.ECONNREFUSED) {
		return unreachable
	} else if err != nil {
		return unanswered
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return unanswered
	}
	var problem struct{ Type string }
	switch {
	case response.StatusCode < 300 && json.Unmarshal(reply, answer) == nil:
		return done
	case response.StatusCode >= 400 && json.Unmarshal(reply, &problem) == nil:
		return fault.Code(path.Base(problem.Type))
	}
	return fault.Code(fmt.Sprintf("%s: %q", response.Status, reply))
}

// insist repeats a request on one server after another, until it has an answer.
func (s *site) insist(r request, answer any) (outcome fault.Code) {
	within(patience, func() bool {
		outcome = s.client.send(10*time.Second, s.servers[int(s.turn.Add(1))%len(s.servers)], r, answer)
		return !isUnknown(outcome) && !hadNoEffect(outcome) || s.t.Context().Err() != nil
	})
	return outcome
}

// each goes through all pages of a list.
func each[T any](s *site, list string, visit func(T)) {
	s.t.Helper()
	separator := "?"
	if strings.Contains(list, "?") {
		separator = "&"
	}
	for next := list; ; {
		var page catalog.Page[T]
		if outcome := s.insist(request{method: "GET", path: next}, &page); outcome != done {
			s.t.Fatalf("GET %s: %s", next, outcome)
		}
		for _, item := range page.Items {
			visit(item)
		}
		if page.Next == "" {
			return
		}
		next = list + separator + "cursor=" + url.QueryEscape(page.Next)
	}
}
