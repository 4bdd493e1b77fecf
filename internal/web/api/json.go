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
	stall.Write(w, body)
}

func pageOf[From, To any](found catalog.Page[From], convert func(From) To) catalog.Page[To] {
	page := catalog.Page[To]{Items: make([]To, len(found.Items)), Next: found.Next}
	for i, item := range found.Items {
		page.Items[i] = convert(item)
	}
	return page
}
