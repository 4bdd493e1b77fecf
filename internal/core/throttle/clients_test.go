package throttle_test

import (
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/core/throttle"
)

var proxies = []netip.Prefix{netip.MustParsePrefix("10.0.0.1/24"), netip.MustParsePrefix("fd00::/8"), netip.MustParsePrefix("127.0.0.1/32")}

func from(peer string, forwarded ...string) *http.Request {
	return &http.Request{RemoteAddr: peer, Header: http.Header{"X-Forwarded-For": forwarded}}
}

func TestForwardedAddressesAreBelievedOnlyFromTrustedProxies(t *testing.T) {
	id := throttle.NewIdentifier([]byte("secret"), proxies, slog.New(slog.DiscardHandler))
	for name, c := range map[string]struct {
		request *http.Request
		client  string
	}{
		"a stranger's header":            {from("203.0.113.7:1", "198.51.100.1"), "203.0.113.7"},
		"a proxy":                        {from("10.0.0.5:1", "198.51.100.1"), "198.51.100.1"},
		"what the client sent the proxy": {from("10.0.0.5:1", "192.0.2.9, 198.51.100.1"), "198.51.100.1"},
		"two proxies and two headers":    {from("[fd00::1]:1", "192.0.2.9", "198.51.100.1:443, 10.0.0.6"), "198.51.100.1"},
		"a proxy on an IPv6 socket":      {from("[::ffff:10.0.0.5]:1", "::ffff:198.51.100.1"), "198.51.100.1"},
		"a Unix socket":                  {from("@", "198.51.100.1"), "198.51.100.1"},
		"junk from a proxy":              {from("10.0.0.5:1", "198.51.100.1, unknown"), "10.0.0.5"},
		"another IPv6 subnet of a home":  {from("[2001:db8:0:1ff::2]:1"), "[2001:db8:0:100::1]"},
	} {
		if id.Of(c.request) != id.Of(from(c.client+":2")) {
			t.Errorf("%s: the client is not %s", name, c.client)
		}
	}
	names := map[string]bool{throttle.NewIdentifier([]byte("other"), nil, nil).Of(from("198.51.100.1:1")): true}
	for _, peer := range []string{"198.51.100.1:1", "198.51.100.2:1", "[2001:db8:0:100::1]:1", "[2001:db8:0:200::1]:1", "@"} {
		names[id.Of(from(peer))] = true
	}
	if len(names) != 6 || names[""] {
		t.Errorf("five clients and another secret got the names %v", names)
	}
}

func TestAProxyThatIsNotTrustedIsReportedOnce(t *testing.T) {
	var log strings.Builder
	id := throttle.NewIdentifier(nil, proxies, slog.New(slog.NewTextHandler(&log, nil)))
	for _, quiet := range []*http.Request{from("203.0.113.7:1", "192.0.2.9"), from("10.0.0.5:1", "192.0.2.9"), from("192.168.1.1:1")} {
		id.Of(quiet)
	}
	id.Of(from("192.168.1.2:1", "192.0.2.9"))
	id.Of(from("192.168.1.3:1", "192.0.2.9"))
	if got := log.String(); strings.Count(got, "\n") != 1 || !strings.Contains(got, "proxy=192.168.1.2") {
		t.Errorf("the log has %q", got)
	}
}

func TestOnlyAProxyOnTheSameMachineIsBelievedByDefault(t *testing.T) {
	for name, c := range map[string]struct {
		proxies  []netip.Prefix
		peer     string
		believed bool
	}{
		"the loopback":               {nil, "127.0.0.1:1", true},
		"the rest of its range":      {nil, "127.0.1.1:1", true},
		"the IPv6 loopback":          {nil, "[::1]:1", true},
		"a Unix socket":              {nil, "@", true},
		"another machine":            {nil, "10.0.0.5:1", false},
		"with other proxies named":   {proxies[:1], "127.0.0.1:1", false},
		"with an empty list":         {[]netip.Prefix{}, "127.0.0.1:1", false},
		"with a range that has none": {[]netip.Prefix{{}}, "127.0.0.1:1", false},
	} {
		id := throttle.NewIdentifier(nil, c.proxies, slog.New(slog.DiscardHandler))
		if got := id.Of(from(c.peer, "198.51.100.1")) == id.Of(from("198.51.100.1:1")); got != c.believed {
			t.Errorf("%s: believed is %t", name, got)
		}
	}
}

func TestCheckProxyNamesOneThatHidesBuyers(t *testing.T) {
	realIP := &http.Request{RemoteAddr: "127.0.0.1:1", Header: http.Header{"X-Real-Ip": {"198.51.100.1"}}}
	for name, c := range map[string]struct {
		earlier, request *http.Request
		want             string
	}{
		"no proxy":                     {request: from("192.168.1.1:1")},
		"a trusted one":                {request: from("127.0.0.1:1", "198.51.100.1")},
		"staff in the building":        {request: from("127.0.0.1:1", "192.168.1.9")},
		"a stranger's header":          {request: from("203.0.113.7:1", "192.0.2.9")},
		"an untrusted one":             {request: from("172.17.0.1:1", "198.51.100.1"), want: "172.17.0.1 in --trusted-proxy"},
		"one that only buyers pass":    {from("[fd00::7]:1", "198.51.100.1"), from("127.0.0.1:1"), "fd00::7 in --trusted-proxy"},
		"one behind the trusted one":   {request: from("127.0.0.1:1", "198.51.100.1, 10.0.0.6"), want: "10.0.0.6 in --trusted-proxy"},
		"one that sets another header": {request: realIP, want: "does not set X-Forwarded-For"},
	} {
		id := throttle.NewIdentifier(nil, nil, slog.New(slog.DiscardHandler))
		if c.earlier != nil {
			id.Of(c.earlier)
		}
		if err := id.CheckProxy(c.request); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
