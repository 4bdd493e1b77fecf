// Package origins keeps the list of web apps elsewhere that may book for their buyers.
package origins

import (
	"context"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/idna"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/text/names"
)

const (
	setting    = "api/origins"
	maxOrigins = 50
	// cacheFor is how long a change takes to reach the other servers.
	cacheFor = time.Second
)

// Service reads and changes the list.
type Service struct {
	store  *store.Store
	now    func() time.Time
	cached atomic.Pointer[cachedList]
}

type cachedList struct {
	origins []string
	at      time.Time
}

// New returns the list of a store.
func New(st *store.Store, now func() time.Time) *Service { return &Service{store: st, now: now} }

// List returns the origins as browsers write them, in order.
func (s *Service) List(ctx context.Context) ([]string, error) {
	stored, err := s.store.Setting(ctx, setting)
	return strings.Fields(stored), err
}

// Allows reports whether an origin is listed. While the list cannot be read, the last one that could counts.
func (s *Service) Allows(ctx context.Context, origin string) bool {
	list, now := s.cached.Load(), s.now()
	if list == nil || now.Sub(list.at).Abs() >= cacheFor {
		if origins, err := s.List(ctx); err == nil {
			fresh := &cachedList{origins, now}
			s.cached.CompareAndSwap(list, fresh) // fails if a change came meanwhile
			list = fresh
		}
	}
	return list != nil && slices.Contains(list.origins, origin)
}

// AllowsPage reports whether an address is at a listed origin.
func (s *Service) AllowsPage(ctx context.Context, address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.User == nil && s.Allows(ctx, u.Scheme+"://"+u.Host)
}

// Edit replaces the list by what edit makes of it.
func (s *Service) Edit(ctx context.Context, edit func(stored []string) []string) error {
	defer s.cached.Store(&cachedList{})
	return s.store.EditSetting(ctx, setting, func(stored string) (string, error) {
		var origins []string
		for _, typed := range edit(strings.Fields(stored)) {
			origin, err := Parse(typed)
			if err != nil {
				return "", err
			}
			origins = append(origins, origin)
		}
		slices.Sort(origins)
		origins = slices.Compact(origins)
		if len(origins) > maxOrigins {
			return "", fault.New(fault.Invalid, "the most web apps that can be listed is %d", maxOrigins)
		}
		return strings.Join(origins, " "), nil
	})
}

// Set replaces the list.
func (s *Service) Set(ctx context.Context, origins []string) error {
	return s.Edit(ctx, func([]string) []string { return origins })
}

var (
	// hostName is compiled on first use, as it takes 280 kB.
	hostName     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63}){0,9}$`) })
	defaultPorts = map[string]uint64{"http": 80, "https": 443}
)

// Parse returns an origin as a browser sends it. Without a scheme, it is HTTPS.
func Parse(typed string) (string, error) {
	typed = strings.TrimSpace(names.Visible(typed))
	malformed := fault.New(fault.Invalid, "%.80q is not an address such as https://www.example.com", typed)
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	u, err := url.Parse(typed)
	switch {
	case err != nil || u.User != nil || u.Scheme == "":
		return "", malformed
	case strings.Contains(u.Host, "*"):
		return "", fault.New(fault.Invalid, "list each address by itself, without a *")
	case strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "":
		return "", fault.New(fault.Invalid, "a whole site is allowed or not, so give only %.80q", u.Scheme+"://"+u.Host)
	}
	host, local := parseHost(u.Hostname())
	if host == "" {
		return "", malformed
	}
	if u.Scheme != "https" && !local {
		return "", fault.New(fault.Invalid, "only an app on localhost can do without https://, since buyers' tokens pass through it")
	}
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil {
			return "", malformed
		}
		if port != defaultPorts[u.Scheme] {
			host += ":" + strconv.FormatUint(port, 10)
		}
	}
	return u.Scheme + "://" + host, nil
}

// parseHost returns "" for what is no host.
func parseHost(typed string) (host string, local bool) {
	if address, err := netip.ParseAddr(typed); err == nil && address.Zone() == "" {
		if address.Is6() {
			return "[" + address.String() + "]", address.IsLoopback()
		}
		return address.String(), address.IsLoopback()
	}
	host, err := idna.Lookup.ToASCII(typed)
	if err != nil || !hostName().MatchString(host) {
		return "", false
	}
	return host, host == "localhost" || strings.HasSuffix(host, ".localhost")
}
