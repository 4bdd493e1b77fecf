package logs

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"

	"golang.org/x/time/rate"

	"github.com/usher-cinema/usher/fault"
)

// IDHeader carries a failed request's id in its answer.
const IDHeader = "X-Request-Id"

// Requests records the requests that fail. One that succeeds costs nothing.
type Requests struct {
	logger *slog.Logger
	count  func(fault.Code)
	// overload spares the log a line for each request that is turned away.
	overload *rate.Limiter
}

// NewRequests returns a recorder that tells count of each failure of the server's, and of each request over its limit.
func NewRequests(logger *slog.Logger, count func(fault.Code)) *Requests {
	return &Requests{logger, count, rate.NewLimiter(10, 100)}
}

// Failed logs a request that is about to be answered with an error status. It returns the id
// on that line, which it also sets in the answer's header, or "" if there is no line.
func (l *Requests) Failed(w http.ResponseWriter, r *http.Request, status int, err error) (id string) {
	if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
		if r.Context().Err() != nil {
			return "" // the client has gone, which is the likely cause
		}
		l.count(codeOf(err))
	}
	level := slog.LevelError
	switch {
	case status < http.StatusInternalServerError:
		level = slog.LevelDebug
	case status == http.StatusServiceUnavailable:
		level = slog.LevelWarn
	}
	if !l.logger.Enabled(r.Context(), level) || level == slog.LevelWarn && !l.overload.Allow() {
		return ""
	}
	id = rand.Text()[:12]
	w.Header().Set(IDHeader, id)
	// A path may hold a token, and a refusal's words may quote the request.
	line := []any{"request", id, "route", r.Pattern, "status", status, "problem", string(codeOf(err))}
	if level == slog.LevelDebug {
		l.logger.Debug("a request was refused", line...)
	} else {
		l.logger.Log(r.Context(), level, "a request failed", append(line, "error", err)...)
	}
	return id
}

func codeOf(err error) fault.Code { return cmp.Or(fault.CodeOf(err), "internal-error") }

// Panicked makes an error of what a handler panicked with, to be answered like any other.
// If the answer has begun, it is too late for that: the panic is logged and the connection cut.
func (l *Requests) Panicked(w http.ResponseWriter, r *http.Request, cause any) error {
	if cause == any(http.ErrAbortHandler) {
		panic(cause)
	}
	err := fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	if w.Header().Get("Content-Type") != "" {
		l.Failed(w, r, http.StatusInternalServerError, err)
		panic(http.ErrAbortHandler)
	}
	return err
}
