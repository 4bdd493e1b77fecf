package webhook

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/usher-cinema/usher/internal/core/apiclient"
	"github.com/usher-cinema/usher/notify"
)

const timeout = 20 * time.Second

// newClient uses no proxy, behind which the endpoint's address could not be checked.
func newClient(allowPrivate bool) *http.Client {
	var dialer net.Dialer
	if !allowPrivate {
		dialer.Control = apiclient.RefusePrivate(errors.New("this webhook does not allow private ones"))
	}
	return &http.Client{
		Timeout: timeout,
		Transport: &http.Transport{
			DialContext:         dialer.DialContext,
			TLSHandshakeTimeout: timeout,
			MaxIdleConnsPerHost: 16,
			IdleConnTimeout:     time.Minute,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// maxWait keeps one answer from using up all the time that a delivery has.
const maxWait = 24 * time.Hour

func outcome(response *http.Response, now time.Time) error {
	status := response.StatusCode
	err := fmt.Errorf("the endpoint answered %d", status)
	switch {
	case status/100 == 2:
		return nil
	case status == http.StatusGone:
		return fmt.Errorf("%w: %w", notify.ErrGone, err)
	case status/100 == 3:
		return fmt.Errorf("%w, and redirects are not followed", err)
	}
	if wait := parseRetryAfter(response.Header.Get("Retry-After"), now); wait > 0 {
		return busyError{err, min(wait, maxWait)}
	}
	return err
}

// parseRetryAfter reads a number of seconds or a date. Anything else is no wait.
func parseRetryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return at.Sub(now)
	}
	return 0
}

type busyError struct {
	error
	wait time.Duration
}

// RetryAfter is how long the endpoint asked to be left alone.
func (e busyError) RetryAfter() time.Duration { return e.wait }
