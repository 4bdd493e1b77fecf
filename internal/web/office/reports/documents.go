package reports

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/text/paper"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

var documentsTab = tab{Name: "documents"}

type documentsView struct {
	Totals []reports.DocumentTotal
	Notes  []string
	Rows   []documentRow
}

type documentRow struct {
	*booking.Document
	Issued, OrderPath, PDF, SignedTax, SignedTotal string
}

func presentDocuments(v *view, r reports.DocumentsReport) any {
	shown := documentsView{Totals: r.Totals}
	for _, series := range r.Series {
		for _, note := range paper.SeriesNotes(series) {
			shown.Notes = append(shown.Notes, note.In(v.language))
		}
	}
	for i := range truncate(v, r.Items) {
		d := &r.Items[i]
		path := office.OrderPath(d.Order)
		shown.Rows = append(shown.Rows, documentRow{
			d, v.When(reports.Place{CinemaID: d.Cinema}, d.IssuedAt), path, web.DocumentPath(path, d.Number),
			v.Money(d.Sign()*d.Tax(), d.Currency), v.Money(d.Sign()*d.Total, d.Currency),
		})
	}
	return shown
}
