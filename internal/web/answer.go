package web

import (
	"cmp"
	"io"
	"net/http"
	"strconv"

	"github.com/usher-cinema/usher/internal/web/stall"
)

// answer keeps what a handler writes, compressed, until the handler has ended.
// A slow reader thus holds those bytes alone, and not the view, the compressor or a turn.
type answer struct {
	http.ResponseWriter
	status    int
	body      []byte
	streaming bool

	turns   *turns
	hasTurn bool
}

// Stream is for a download that is too large to keep. What is written to it goes out at once.
func (c *Call) Stream() io.Writer {
	c.answer.endTurn()
	c.answer.streaming = true
	return c.W
}

func (a *answer) Unwrap() http.ResponseWriter { return a.ResponseWriter }

func (a *answer) WriteHeader(status int) {
	if a.streaming {
		a.ResponseWriter.WriteHeader(status)
	}
	a.status = cmp.Or(a.status, status)
}

func (a *answer) Write(part []byte) (int, error) {
	if a.streaming {
		return a.ResponseWriter.Write(part)
	}
	a.body = append(a.body, part...)
	return len(part), nil
}

func (a *answer) send() {
	a.endTurn()
	if a.streaming {
		return
	}
	if len(a.body) > 0 {
		a.Header().Set("Content-Length", strconv.Itoa(len(a.body)))
	}
	a.ResponseWriter.WriteHeader(cmp.Or(a.status, http.StatusOK))
	stall.Write(a.ResponseWriter, a.body)
}
