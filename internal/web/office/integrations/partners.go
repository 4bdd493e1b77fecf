package integrations

import (
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/web/office"
)

// Partners lists the channels that any cinema has terms for.
func (v keysView) Partners() (partners []string) {
	for _, cinema := range v.Cinemas {
		partners = append(partners, slices.DeleteFunc(cinema.ChannelNames(), func(name string) bool { return !catalog.IsPartner(name) })...)
	}
	slices.Sort(partners)
	return slices.Compact(partners)
}

// LacksTerms reports whether a key is a partner's that no cinema has terms for, as after a slip in typing its channel.
func (v keysView) LacksTerms(key keys.Key) bool {
	return catalog.IsPartner(key.Channel) && !slices.Contains(v.Partners(), key.Channel)
}

func (p pages) narrowKey(c *office.Call) error {
	name := c.PostFormValue("key")
	if c.PostForm.Has("keep") {
		if err := p.Keys.KeepRead(c.Context(), name); err != nil {
			return p.renderKeys(c, "", err)
		}
		return c.Done(keysPath, "The key %s keeps its rights", name)
	}
	if err := p.Keys.Narrow(c.Context(), name, c.Typed("through")); err != nil {
		return p.renderKeys(c, "", err)
	}
	return c.Done(keysPath, "The key %s now reaches only its own sales", name)
}
