package throttle

import (
	"crypto/sha256"
	"encoding/base64"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"

	"github.com/realclientip/realclientip-go"
)

const (
	forwardedFor = "X-Forwarded-For"
	// networkBits is the part of an IPv6 address that names a subscriber, who chooses the rest.
	networkBits = 56
)

// Identifier names the client behind a request.
type Identifier struct {
	key       [sha256.Size]byte
	proxies   []netip.Prefix
	forwarded realclientip.Strategy
	logger    *slog.Logger
	// untrusted is the first proxy that was seen and is not among proxies.
	untrusted atomic.Pointer[netip.Addr]
}

// NewIdentifier returns an Identifier that believes forwarded addresses from these proxies alone or, given nil, from the loopback.
// Servers with the same secret give a client the same name.
func NewIdentifier(secret []byte, proxies []netip.Prefix, logger *slog.Logger) *Identifier {
	if proxies == nil {
		proxies = loopback
	}
	ranges := make([]net.IPNet, len(proxies))
	for i, proxy := range proxies {
		ranges[i] = net.IPNet{IP: proxy.Masked().Addr().AsSlice(), Mask: net.CIDRMask(proxy.Bits(), proxy.Addr().BitLen())}
	}
	forwarded := realclientip.Must(realclientip.NewRightmostTrustedRangeStrategy(forwardedFor, ranges))
	return &Identifier{key: sha256.Sum256(secret), proxies: proxies, forwarded: forwarded, logger: logger}
}

// Of returns a short keyed digest of the client's address, so that the address itself is stored nowhere. It is never empty.
func (i *Identifier) Of(r *http.Request) string {
	address := i.address(r)
	if address.Is6() {
		address = netip.PrefixFrom(address, networkBits).Masked().Addr()
	}
	// The input has one length, so this is as sound as an HMAC, at a fraction of the cost.
	var input [sha256.Size + 16]byte
	bytes := address.As16()
	copy(input[copy(input[:], i.key[:]):], bytes[:])
	digest := sha256.Sum256(input[:])
	return base64.RawURLEncoding.EncodeToString(digest[:9])
}

func (i *Identifier) address(r *http.Request) netip.Addr {
	client := peerOf(r)
	relayed := isForwarded(r)
	if relayed && i.trusts(client) {
		named, err := netip.ParseAddr(i.forwarded.ClientIP(r.Header, ""))
		if err != nil {
			return client
		}
		client, relayed = named.Unmap().WithZone(""), !isFirstHop(r, named)
	}
	if relayed && isInternal(client) {
		i.noteUntrusted(client)
	}
	return client
}

// peerOf takes the peer of a Unix socket, which has no address, for the loopback.
func peerOf(r *http.Request) netip.Addr {
	remote, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return remote.Addr().Unmap().WithZone("")
}
