package api

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/web"
)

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
	body, _ := json.Marshal(&answer) // plain values always encode
	write(w, kind.Status, mediaProblem, append(body, '\n'))
}
