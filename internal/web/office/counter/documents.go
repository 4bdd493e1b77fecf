package counter

import (
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// papers is for a view to call, so that only the pages which show documents read them.
func (s counter) papers(c *office.Call, o *sales.Order) func() []web.Paper {
	return func() []web.Paper {
		return web.PapersOf(c.Language, s.DocumentsIfReady(c.Context(), o.ID), office.OrderPath(o.ID))
	}
}

// Papers are the order's invoices and credit notes.
func (v orderView) Papers() []web.Paper { return v.papers() }

func sendDocument(c *office.Call, o *sales.Order) error { return c.SendDocument(o.ID) }
