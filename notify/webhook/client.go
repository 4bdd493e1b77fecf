package webhook

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/usher-cinema/usher/notify"
)

const timeout = 20 * time.Second

// newClient uses no proxy, behind which the endpoint's address could not be checked.
func newClient(allowPrivate bool) *http.Client {
	var dialer net.Dialer
	if !allowPrivate {
		dialer.Control = refusePrivate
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

// refusePrivate sees the very address that is about to be dialled, so no answer from DNS gets round it.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	if !isPublic(target.Addr()) {
		return fmt.Errorf("%s is not a public address, and this webhook does not allow private ones", target.Addr())
	}
	return nil
}

var (
	// nat64 addresses stand for the IPv4 address in their last four bytes.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
	// reserved are the ranges that are not public although package netip calls them neither local nor private.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),
		netip.MustParsePrefix("100.64.0.0/10"), // carrier-grade NAT
		netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"),
		netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("::/96"),          // IPv4-compatible
		netip.MustParsePrefix("64:ff9b:1::/48"), // local NAT64
		netip.MustParsePrefix("2001::/32"),      // Teredo
		netip.MustParsePrefix("2002::/16"),      // 6to4
		netip.MustParsePrefix("fec0::/10"),      // site-local
	}
)

func isPublic(address netip.Addr) bool {
	address = address.WithZone("").Unmap()
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(address) })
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
