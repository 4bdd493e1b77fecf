package throttle

import (
	"errors"
	"math"
	"net/http"
	"strconv"

	"github.com/usher-cinema/usher/fault"
)

// SetRetryAfter says in an answer when a request that failed with err is worth making again, where that is known.
func SetRetryAfter(header http.Header, err error) {
	switch e, ok := errors.AsType[*fault.Error](err); {
	case !ok:
	case e.RetryAfter > 0:
		header.Set("Retry-After", strconv.Itoa(int(math.Ceil(e.RetryAfter.Seconds()))))
	case e.Code == fault.Unavailable:
		header.Set("Retry-After", "1")
	}
}
