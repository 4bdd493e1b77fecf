package usher

import (
	"net/url"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/apiclient"
)

// checkURLs finds at the start what would otherwise show only in a buyer's broken link.
func (o Options) checkURLs() error {
	if public := strings.TrimRight(o.PublicURL, "/"); o.PublicURL != "" {
		u, err := url.Parse(public)
		if err != nil || u.Host == "" || public != "https://"+u.Host && public != "http://"+u.Host {
			return fault.New(fault.Invalid, "the public URL must be like https://tickets.example.com, with nothing after the host and port")
		}
	}
	for _, page := range o.ReturnURLs {
		if u, err := url.Parse(page); err != nil || !u.IsAbs() || strings.Contains(page, "?") {
			return fault.New(fault.Invalid, "the return URL %q must have a scheme and no query", page)
		}
	}
	for provider, address := range o.ProviderURLs {
		if _, err := apiclient.BaseURL(address); address != "" && err != nil {
			return fault.New(fault.Invalid, "%s: %v", provider, err)
		}
	}
	return nil
}
