package main

import (
	"net/netip"
	"strings"

	"github.com/usher-cinema/usher"
)

// limitFlags say who the public is, and how much it may ask for.
type limitFlags struct {
	TrustedProxy []network `placeholder:"CIDR" group:"Limits" help:"Believe X-Forwarded-For from these addresses alone."`
}

func (f limitFlags) limit(o *usher.Options) {
	for _, proxy := range f.TrustedProxy {
		o.TrustedProxies = append(o.TrustedProxies, netip.Prefix(proxy))
	}
}

// network is a range of addresses, or a single one.
type network netip.Prefix

func (n *network) UnmarshalText(text []byte) error {
	written := strings.TrimSpace(string(text))
	prefix, err := netip.ParsePrefix(written)
	if address, notAddress := netip.ParseAddr(written); notAddress == nil {
		prefix, err = address.Prefix(address.BitLen())
	}
	*n = network(prefix)
	return err
}
