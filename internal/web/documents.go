package web

import (
	"net/url"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/sell/documents"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/paper"
)

// Paper is an invoice or a credit note on a page.
type Paper struct {
	paper.Paper
	// Path is that of its PDF. It is empty, as the rows are, where the reader may see only whose the document is.
	Path string
}

// PapersOf words an order's documents, whose PDFs are beneath a path.
func PapersOf(l *i18n.Language, all []booking.Document, path string) (papers []Paper) {
	for i := range all {
		papers = append(papers, Paper{paper.Of(l, &all[i]), DocumentPath(path, all[i].Number)})
	}
	return papers
}

// DocumentPath is the address of a document's PDF, beneath that of its order or booking.
func DocumentPath(path, number string) string { return path + "/documents/" + number + "/pdf" }

// PapersOfBooking is PapersOf for the link to one booking, which gives nothing else of its order.
func PapersOfBooking(l *i18n.Language, all []booking.Document, id booking.ID, path string) (papers []Paper) {
	for i, d := range all {
		switch {
		case isAllFor(d, id):
			papers = append(papers, PapersOf(l, all[i:i+1], path)...)
		case slices.ContainsFunc(d.Lines, func(line booking.DocumentLine) bool { return line.Booking == id }):
			d.Lines = nil
			papers = append(papers, Paper{Paper: paper.Of(l, &d)})
		}
	}
	return papers
}

func isAllFor(d booking.Document, id booking.ID) bool {
	return !slices.ContainsFunc(d.Lines, func(l booking.DocumentLine) bool { return l.Booking != id })
}

// SendDocument answers with the PDF of the one of an order's documents that the address names.
func (c *Call) SendDocument(order booking.ID) error {
	return c.sendDocument(order, func(booking.Document) bool { return false })
}

// SendDocumentOfBooking keeps to those that tell nothing of the rest of the order.
func (c *Call) SendDocumentOfBooking(b *booking.Booking) error {
	return c.sendDocument(b.Order, func(d booking.Document) bool { return !isAllFor(d, b.ID) })
}

func (c *Call) sendDocument(order booking.ID, hidden func(booking.Document) bool) error {
	all, err := c.site.app.Documents.Of(c.Context(), order)
	if err != nil {
		return err
	}
	file, err := documents.PDF(slices.DeleteFunc(all, hidden), c.PathValue("number"))
	if err != nil {
		return err
	}
	return c.SendFile(file.Name, file.MediaType, file.Content)
}

// BusinessIn reads the fields of the template "business". For a form without them it returns otherwise.
func BusinessIn(form url.Values, otherwise *booking.Business) *booking.Business {
	if !form.Has("company") {
		return otherwise
	}
	return &booking.Business{Name: form.Get("company"), Address: form.Get("company_address"), TaxID: form.Get("tax_id")}
}
