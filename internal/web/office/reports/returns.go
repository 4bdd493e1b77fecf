package reports

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/returns"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/sheet"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

const returnsPattern = localPath + "/returns"

var (
	returnsPage = office.NewPage(templates, "pages/sendings.html", "pages/returns.html")
	returnPage  = office.NewPage(templates, "pages/sendings.html", "pages/return.html")
)

// mailing is the pages on which returns are mailed to distributors.
type mailing struct{ *app.App }

func (m mailing) routes() []office.Route {
	const one = returnsPattern + "/{return}"
	return office.ForRole(staff.Manager, []office.Route{
		{Pattern: "GET " + returnsPattern, Handle: office.View(returnsPage, m.returnsView)},
		{Pattern: "POST " + returnsPattern, Action: "Switch returns by email", Handle: m.setFrequency},
		{Pattern: "GET " + one, Handle: office.View(returnPage, m.returnView)},
		{Pattern: "GET " + one + "/download", Action: "Download a return", Handle: web.Load(m.returnView, m.download)},
		{Pattern: "POST " + one, Action: "Send a return again", Handle: web.Load(m.returnView, m.send)},
	})
}

func returnsPath(cinema catalog.ID) string { return office.CinemaPath(cinema) + "/reports/returns" }

// mailingFrame is what both pages know.
type mailingFrame struct {
	Cinema *catalog.Cinema
	// CanMail is set if there is a mail server, and MayEdit if the member can change films and addresses.
	CanMail, Paused, MayEdit bool
}

func (m mailing) frame(c *office.Call) mailingFrame {
	services := m.Integrations.InUse()
	return mailingFrame{c.Cinema, services.Mailer() != nil, services.Paused, c.WorksAtAll()}
}

// Path is that of the list.
func (f mailingFrame) Path() string { return returnsPath(f.Cinema.ID) }

// PathOf leads to a return or to its preview, with more of a path.
func (f mailingFrame) PathOf(r catalog.Return, more string) string {
	if r.ID == 0 {
		return f.Path() + "/" + nextReturn + more + "?distributor=" + url.QueryEscape(r.Distributor)
	}
	return f.Path() + "/" + r.ID.String() + more
}

// Period writes the days from one date to another.
func (mailingFrame) Period(from, to string) i18n.Text {
	first, _ := time.Parse(time.DateOnly, from) // they are ours
	last, _ := time.Parse(time.DateOnly, to)
	day := i18n.Time(first, "Mon 2 Jan 2006")
	if from == to {
		return day
	}
	return i18n.Message("%s to %s|two dates", day, i18n.Time(last, "Mon 2 Jan 2006"))
}

// Money writes an amount.
func (f mailingFrame) Money(minor int64, currency string) string {
	return catalog.FormatMoney(minor, currency, f.Cinema.Locale)
}

// With gives a part of a page both the frame and a row.
func (f mailingFrame) With(row any) any {
	return struct {
		mailingFrame
		Row any
	}{f, row}
}

// Latest has the sendings that were asked for last, and any that are still waiting.
func (mailingFrame) Latest(r catalog.Return) []catalog.Sending {
	if len(r.Sendings) == 0 {
		return nil
	}
	last := r.Sendings[len(r.Sendings)-1]
	return slices.DeleteFunc(slices.Clone(r.Sendings), func(s catalog.Sending) bool {
		return s.Status != catalog.SendingWaiting && (s.AskedAt.Before(last.AskedAt) || s.ByHand != last.ByHand)
	})
}

type returnsView struct {
	mailingFrame
	Schedule  catalog.ReturnSchedule
	Next      []addressed
	Unclaimed []string
	Made      catalog.Page[catalog.Return]
}

// addressed is a return with the addresses that its distributor has now.
type addressed struct {
	returns.Statement
	Emails []string
}

func (m mailing) address(ctx context.Context, s returns.Statement) (addressed, error) {
	distributor, err := m.Programme.Distributor(ctx, s.Distributor)
	return addressed{s, distributor.Emails}, err
}

func (m mailing) returnsView(c *office.Call) (v returnsView, err error) {
	v.mailingFrame = m.frame(c)
	v.Schedule, err = m.Returns.Schedule(c.Context(), c.Caller(), c.Cinema.ID)
	if err != nil {
		return v, err
	}
	drafts, err := m.Returns.Preview(c.Context(), c.Caller(), c.Cinema.ID)
	if err != nil {
		return v, err
	}
	distributors, err := m.Programme.Distributors(c.Context())
	if err != nil {
		return v, err
	}
	emails := map[string][]string{}
	for _, d := range distributors {
		emails[names.Key(d.Name)] = d.Emails
	}
	for _, draft := range drafts.Items {
		v.Next = append(v.Next, addressed{draft, emails[names.Key(draft.Distributor)]})
	}
	v.Unclaimed = drafts.Unclaimed
	v.Made, err = m.Returns.List(c.Context(), c.Caller(), c.Cinema.ID, c.FormValue("cursor"))
	return v, err
}

func (m mailing) setFrequency(c *office.Call) error {
	frequency := catalog.ReturnFrequency(c.PostFormValue("frequency"))
	if err := m.Returns.SetFrequency(c.Context(), c.Caller(), c.Cinema.ID, frequency); err != nil {
		return err
	}
	return c.Done(returnsPath(c.Cinema.ID), "%s", frequencySet[frequency])
}

// nextReturn stands for a return's id in the address of a preview.
const nextReturn = "next"

type returnView struct {
	mailingFrame
	Mail addressed
}

// Paragraphs are those of the mail.
func (v returnView) Paragraphs() []string { return strings.Split(v.Mail.Message().Text, "\n\n") }

func (m mailing) returnView(c *office.Call) (v returnView, err error) {
	statement, err := m.statement(c)
	if err != nil {
		return v, err
	}
	v.mailingFrame = m.frame(c)
	v.Mail, err = m.address(c.Context(), statement)
	return v, err
}

func (m mailing) statement(c *office.Call) (returns.Statement, error) {
	if c.PathValue("return") != nextReturn {
		id, err := catalog.ParseID(c.PathValue("return"))
		if err != nil {
			return returns.Statement{}, err
		}
		return m.Returns.Get(c.Context(), c.Caller(), c.Cinema.ID, id)
	}
	drafts, err := m.Returns.Preview(c.Context(), c.Caller(), c.Cinema.ID)
	if err != nil {
		return returns.Statement{}, err
	}
	for _, draft := range drafts.Items {
		if names.Key(draft.Distributor) == names.Key(c.FormValue("distributor")) {
			return draft, nil
		}
	}
	return returns.Statement{}, fault.New(fault.NotFound, "the next returns have nothing for this distributor")
}

func (mailing) download(c *office.Call, v returnView) error {
	c.SetOutcome("%s, %s to %s", v.Mail.Distributor, v.Mail.From, v.Mail.To)
	sheet.XLSX.Attach(c.W.Header(), v.Mail.Filename())
	_ = v.Mail.Export(c.Stream(), sheet.XLSX) // it fails only when the reader has gone
	return nil
}

func (m mailing) send(c *office.Call, v returnView) error {
	if _, err := m.Returns.Send(c.Context(), c.Caller(), c.Cinema.ID, v.Mail.ID); err != nil {
		return c.Refuse(err, returnPage, v)
	}
	return c.Done(v.PathOf(v.Mail.Return, ""), "The return to %s for %s is on its way.", v.Mail.Distributor, v.Period(v.Mail.From, v.Mail.To))
}

var frequencySet = map[catalog.ReturnFrequency]i18n.Text{
	"off":     i18n.Message("Returns by email are now off."),
	"weekly":  i18n.Message("Returns by email are now weekly."),
	"nightly": i18n.Message("Returns by email are now nightly."),
}
