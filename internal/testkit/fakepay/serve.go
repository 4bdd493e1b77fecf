package fakepay

import (
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"
)

// An object is one in JSON. It is a copy of the model, and is never changed once it is in a reply.
type object = map[string]any

type reply struct {
	status int
	body   object
}

func ok(body object) reply { return reply{http.StatusOK, body} }

// An endpoint answers an authorised request, under the lock.
type endpoint func(r *http.Request, body []byte) reply

// ServeHTTP serves the service's API.
func (f *Fake) ServeHTTP(w http.ResponseWriter, r *http.Request) { f.routes.ServeHTTP(w, r) }

func (f *Fake) handle(pattern string, serve endpoint) {
	f.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		request, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		answer, cut := f.answer(r, request, serve)
		body := encode(answer.body)
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		if cut {
			// A reply that falls short of its length makes the server hang up. Hanging up without
			// a word would not do: Go's client would quietly send the request again.
			body = nil
		}
		w.WriteHeader(answer.status)
		_, _ = w.Write(body)
	})
}

func (f *Fake) answer(r *http.Request, body []byte, serve endpoint) (answer reply, cut bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	faults := f.faults
	if faults.SpareReads && r.Method == http.MethodGet {
		faults = Faults{}
	}
	switch {
	case f.strikes("DropRequest", faults.DropRequest):
		return ok(nil), true
	case f.strikes("RateLimit", faults.RateLimit):
		return f.service.problem(http.StatusTooManyRequests), false
	case f.strikes("ServerError", faults.ServerError):
		return f.service.problem(http.StatusInternalServerError), false
	case !f.service.authorized(r):
		return f.service.problem(http.StatusUnauthorized), false
	default:
		return serve(r, body), f.strikes("LoseReply", faults.LoseReply)
	}
}

type storedReply struct {
	reply
	request string
	at      time.Time
}

// idempotent replays a success to whoever repeats its key within a day, or sooner forgets it if forgetful.
func (f *Fake) idempotent(header string, forgetful bool, clash reply, serve endpoint) endpoint {
	return func(r *http.Request, body []byte) reply {
		key, request := r.Header.Get(header), r.URL.Path+"?"+string(body)
		stored, known := f.replies[key]
		age := f.now().Sub(stored.at)
		if known && (age >= 24*time.Hour || forgetful && age >= time.Second && f.strikes("ForgetKey", f.faults.ForgetKey)) {
			known = false
		}
		if known && stored.request != request {
			return clash
		}
		if known {
			return stored.reply
		}
		answer := serve(r, body)
		if key != "" && answer.status == http.StatusOK {
			f.replies[key] = storedReply{answer, request, f.now()}
		}
		return answer
	}
}

// newest renders up to count items from the end of a list, after leaving out skip of them.
func newest[T any](items []T, skip, count int, render func(T) object) []object {
	page := []object{}
	for i := len(items) - 1 - max(skip, 0); i >= 0 && len(page) < count; i-- {
		page = append(page, render(items[i]))
	}
	return page
}

// pageSize reads a list's length, which both services default to 10 and cap at 100.
func pageSize(text string) int {
	if n, err := strconv.Atoi(text); err == nil && n > 0 {
		return min(n, 100)
	}
	return 10
}

func encode(body object) []byte {
	data, err := json.Marshal(body)
	if err != nil {
		panic(err) // an object holds nothing that JSON lacks
	}
	return data
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
