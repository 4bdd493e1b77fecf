package customers

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/cinema/movein"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var importPage = newPage("import")

type importView struct {
	frame
	office.Upload
	// Result is nil until files have been read.
	Result              *booking.MovedIn
	Encoding, DateOrder string
}

func (p pages) importFiles(c *office.Call, dryRun bool) (v importView, err error) {
	v.frame = newFrame(c)
	v.Files, err = c.Uploaded()
	if err != nil {
		return v, err
	}
	v.Encoding, v.DateOrder = c.PostForm.Get("encoding"), c.PostForm.Get("date_order")
	records, err := importer.ReadMoveIn(importer.Options{
		Cinema: c.Cinema, Encoding: v.Encoding, DateOrder: v.DateOrder,
		Names: importer.Names{Encoding: c.Quoted(i18n.Message("Text encoding")), DateOrder: c.Quoted(i18n.Message("Dates")), Chosen: true},
	}, v.Files...)
	if err != nil {
		return v, err
	}
	result, err := p.MoveIn.Import(c.Context(), reach(c), c.Cinema, records, movein.Options{DryRun: dryRun, SendTickets: c.PostForm.Has("send")})
	if err == nil {
		v.Result = &result
	}
	return v, err
}

func (p pages) previewImport(c *office.Call) error {
	v, err := p.importFiles(c, true)
	return c.Answer(err, importPage, v)
}

func (p pages) runImport(c *office.Call) error {
	v, err := p.importFiles(c, false)
	if err != nil {
		return c.Refuse(err, importPage, v)
	}
	return c.Done(v.Path, "Imported. %s.", i18n.Join(v.Counts(), ". "))
}

// Counts says what is new and what is known, one kind to a line.
func (v importView) Counts() (lines []i18n.Text) {
	m := v.Result
	add := func(kind i18n.Text, count booking.Granted, detail i18n.Text) {
		switch {
		case count.Added > 0 && detail != nil:
			lines = append(lines, i18n.Message("%s: %d new (%s), %d known", kind, count.Added, detail, count.Known))
		case count.Added > 0:
			lines = append(lines, i18n.Message("%s: %d new, %d known", kind, count.Added, count.Known))
		case count.Known > 0:
			lines = append(lines, i18n.Message("%s: none new, %d known", kind, count.Known))
		}
	}
	money := func(amount int64) string { return catalog.FormatMoney(amount, m.Currency, "") }
	add(i18n.Message("Customers"), m.Customers, nil)
	add(i18n.Message("Balances of points"), m.Balances, i18n.Message("points: %d, worth %s", m.Points, money(m.Points)))
	add(i18n.Message("Newsletter consents"), m.Subscribers, nil)
	add(i18n.Message("Memberships"), m.Memberships, nil)
	add(i18n.Message("Bookings"), m.Bookings, i18n.Message("tickets: %d, sold for %s", m.Tickets, money(m.Total)))
	return lines
}
