package throttle

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/fault"
)

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}

// CheckProxy says how to mend a proxy behind which all buyers count as one client, and is nil if it knows of none.
// It goes by this request and, since staff may take another way in than buyers do, by all that this server has had.
func (i *Identifier) CheckProxy(r *http.Request) error {
	i.address(r)
	if proxy := i.untrusted.Load(); proxy != nil {
		return fault.New(fault.Invalid, "requests come through a proxy that is not trusted, "+
			"so all buyers share its address and its limits: name %s in --trusted-proxy, and have it set %s", proxy, forwardedFor)
	}
	if isForwarded(r) && r.Header[forwardedFor] == nil && i.trusts(peerOf(r)) {
		return fault.New(fault.Invalid, "the proxy at %s does not set %s, "+
			"so all buyers share its address and its limits", peerOf(r), forwardedFor)
	}
	return nil
}

func (i *Identifier) trusts(peer netip.Addr) bool {
	return slices.ContainsFunc(i.proxies, func(proxy netip.Prefix) bool { return proxy.Contains(peer) })
}

func (i *Identifier) noteUntrusted(proxy netip.Addr) {
	if i.untrusted.CompareAndSwap(nil, &proxy) {
		i.logger.Warn("requests come through a proxy that is not trusted, so all buyers share its address and its limits: "+
			"name it in --trusted-proxy, and have it set "+forwardedFor, "proxy", proxy)
	}
}

func isForwarded(r *http.Request) bool {
	return r.Header[forwardedFor] != nil || r.Header["Forwarded"] != nil || r.Header["X-Real-Ip"] != nil
}

// isFirstHop reports whether X-Forwarded-For begins with an address, which then forwarded for nobody.
func isFirstHop(r *http.Request, address netip.Addr) bool {
	first, _, _ := strings.Cut(r.Header.Get(forwardedFor), ",")
	return strings.Contains(strings.ToLower(first), address.String())
}

// isInternal reports whether an address can only be that of the operator's own machines.
func isInternal(address netip.Addr) bool { return address.IsPrivate() || !address.IsGlobalUnicast() }
