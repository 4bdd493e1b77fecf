// Package loopback tells this machine's own names from those of others.
package loopback

import (
	"net"
	"net/url"
	"strings"
)

// Is reports whether a host, without a port, can only be this machine. It looks nothing up.
func Is(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// Beyond reports whether a URL names a host that other machines may reach.
func Beyond(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && !Is(u.Hostname())
}
