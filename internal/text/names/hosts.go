package names

import (
	"net"
	"net/url"
	"strings"
)

// IsLoopback reports whether a host, without a port, can only be this machine. It looks nothing up.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// IsPublicURL reports whether a URL names a host that other machines may reach.
func IsPublicURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && !IsLoopback(u.Hostname())
}
