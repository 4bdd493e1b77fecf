package web

import (
	"bytes"
	"net/http"

	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/squeeze"
)

const maxKeptBytes = 8 << 20

// keptKey tells apart the pages that are kept side by side.
type keptKey struct {
	address      string
	language     *i18n.Language
	basket, gzip bool
}

// edition is all that a kept page was made from, besides its key.
type edition struct {
	view           any
	brand          brand.Settings
	name, glossary string
}

type keptPage struct {
	edition
	body []byte
}

// RenderKept is Render for a page that has nothing of the visitor's own. It sends the last one made at this address,
// if that was of the same version. The version must be comparable, and differ whenever the view would.
func (c *Call) RenderKept(page *Page, version any, view func() any) error {
	direct := c.W == http.ResponseWriter(c.response)
	key := keptKey{c.URL.RequestURI(), c.Language, c.hasBasket(), direct && squeeze.Accepted(c.Request)}
	now := edition{view: version, glossary: c.site.app.Glossary.Version(c.Language)}
	now.brand, now.name = c.site.brand(c.Context(), c.Language)
	kept, found := c.site.kept.Get(key)
	if !found || kept.edition != now {
		scratch := borrow()
		defer scratch.giveBack()
		if err := c.draw(scratch, page, view(), now.brand, now.name); err != nil {
			return err
		}
		if key.gzip {
			scratch.compress()
		}
		kept = keptPage{now, bytes.Clone(scratch.bytes)}
		c.site.kept.Put(key, kept, len(key.address)+len(kept.body))
	}
	c.beginPage(http.StatusOK)
	if key.gzip {
		c.W.Header().Set("Content-Encoding", "gzip")
	}
	if direct {
		c.response.ready = kept.body
	} else {
		_, _ = c.W.Write(kept.body) // it goes to memory
	}
	return nil
}
