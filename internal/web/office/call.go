package office

import (
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/sheet"
	"github.com/usher-cinema/usher/internal/web"
)

const noticeCookie = "notice"

var nothingRecorded = i18n.Message("No payment was recorded, so keep no money.")

//go:embed *.html
var templates embed.FS

var (
	layout      = web.NewPage(web.WithOnce(templates), "layout.html")
	failurePage = NewPage(templates, "failure.html")
)

// NewPage parses templates that define "title" and "main", and if they wish "head" and "actions", which
// stand beside the title. Each is given the view. A form that changes a sale has {{template "key"}} in it.
func NewPage(files fs.FS, names ...string) *web.Page {
	return layout.With(web.WithOnce(files), names...)
}

// Pages returns NewPage for a folder "pages", in which each page has a file of its name and all share parts.html.
func Pages(files fs.FS) func(name string) *web.Page {
	return func(name string) *web.Page { return NewPage(files, "pages/parts.html", "pages/"+name+".html") }
}

// Call is a request by a member of staff who may make it.
type Call struct {
	*web.Call
	Member staff.Member
	Visit  staff.Visit
	// Cinema, Show, Booking and Order are what the address names, or what that belongs to.
	Cinema  *catalog.Cinema
	Show    *catalog.Show
	Booking booking.ID
	Order   booking.ID

	frame *frame
	// outcome and failed are for the log.
	outcome string
	failed  bool
	// tookMoney is set if the member may have a buyer's money in hand.
	tookMoney bool
}

// Caller is the member as operations see them, with the form's key, so that a form sent twice has one effect.
func (c *Call) Caller() access.Caller { return c.Member.Caller().WithKey(c.PostFormValue("key")) }

// Day reads a field with a date, and gives the cinema's present business day if that is empty.
func (c *Call) Day(field string) (catalog.Day, error) {
	text := c.FormValue(field)
	if text == "" {
		return c.Cinema.BusinessDay(c.frame.app.Now()), nil
	}
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return day, fault.New(fault.Invalid, "%.20q is not a date such as 2031-01-23", text)
	}
	return day, nil
}

// LoadDay is [Call.Day] for the field "day".
func LoadDay(c *Call) (catalog.Day, error) { return c.Day("day") }

// SetOutcome gives the outcome for the log. It must hold no secret and no buyer's personal data, since the log is never erased.
func (c *Call) SetOutcome(message string, args ...any) { c.outcome = i18n.Source.T(message, args...) }

// Done is SetOutcome for a handler that ends by going on to another page, which then says the same in the member's language.
func (c *Call) Done(to, message string, args ...any) error {
	c.SetOutcome(message, args...)
	notice := c.Language.T(message, args...)
	c.SetCookie(noticeCookie, url.QueryEscape(fmt.Sprintf("%.300s", notice)), c.frame.app.Now().Add(time.Minute))
	return c.Redirect(to)
}

// setRefused logs only the cause's name, as its message may repeat what was typed.
func (c *Call) setRefused(err error) {
	c.failed = true
	c.SetOutcome("Refused: %s", strings.ReplaceAll(string(fault.CodeOf(err)), "-", " "))
	if web.Status(err) == http.StatusInternalServerError {
		c.SetOutcome("Failed, and may have had its effect")
	}
}

// Page answers with a page.
func (c *Call) Page(page *web.Page, view any) error { return c.render(http.StatusOK, page, view, nil) }

// Refuse shows a form again, beneath the reason why it was refused. Any other error becomes a page of its own.
func (c *Call) Refuse(err error, page *web.Page, view any) error {
	if !web.Refused(err) {
		return err
	}
	c.setRefused(err)
	return c.renderRefusal(err, page, view)
}

func (c *Call) renderRefusal(err error, page *web.Page, view any) error {
	problems := c.Messages(err)
	if fault.CodeOf(err) == fault.IdempotencyMismatch { // whose message is for programmers
		problems = []string{c.Language.T("This form was sent before with other answers, and only the first time counts.")}
	}
	if c.tookMoney && fault.CodeOf(err) != fault.OutcomeUnknown {
		problems = append(problems, nothingRecorded.In(c.Language))
	}
	return c.render(c.ReportError(err), page, view, problems)
}

// Answer is Page if refusal is nil, and otherwise Refuse.
func (c *Call) Answer(refusal error, page *web.Page, view any) error {
	if refusal == nil {
		return c.Page(page, view)
	}
	return c.Refuse(refusal, page, view)
}

// layoutData is what the layout shows around a page.
type layoutData struct {
	Member   staff.Member
	Menu     menu
	Notice   string
	Problems []string
	// Paused is set while the outside services are paused after a restore.
	Paused  bool
	Restore app.RestoreTasks
	Page    any
}

func (c *Call) render(status int, page *web.Page, view any, problems []string) error {
	s := layoutData{Member: c.Member, Menu: c.frame.menu(c), Problems: problems, Paused: c.frame.app.Integrations.InUse().Paused, Page: view}
	if c.Member.Is(staff.Manager) && !strings.HasPrefix(c.URL.Path, RestorePath) {
		s.Restore = c.restoreTasks()
	}
	if notice := c.Cookie(noticeCookie); notice != "" {
		s.Notice, _ = url.QueryUnescape(notice) // one that cannot be read is not shown
		c.DeleteCookie(noticeCookie)
	}
	return c.Render(status, page, s)
}

// restoreTasks are those that a manager or an owner can do. A page is shown all the same if they cannot be read.
func (c *Call) restoreTasks() app.RestoreTasks {
	tasks, _ := c.frame.app.RestoreTasks(c.Context())
	owner := c.Member.Is(staff.Owner) && c.Member.Everywhere()
	return app.RestoreTasks{Review: tasks.Review && owner, Payments: tasks.Payments && c.WorksAtAll()}
}

// fail answers a refusal within the office, and leaves the server's own faults to the site.
func (c *Call) fail(err error) error {
	if err == nil || web.Status(err) == http.StatusInternalServerError {
		return err
	}
	return c.renderRefusal(err, failurePage, nil)
}

// Days is what {{template "days"}} needs, to lead from one business day to others by the field "day".
type Days struct{ Day, Today catalog.Day }

// Days returns the navigation from a day to others.
func (c *Call) Days(day catalog.Day) Days { return Days{day, c.Cinema.BusinessDay(c.frame.app.Now())} }

// Plus is the date so many days on, as a field has it.
func (d Days) Plus(days int) string { return d.Day.AddDate(0, 0, days).Format(time.DateOnly) }

// IsToday reports whether the day is the present one.
func (d Days) IsToday() bool { return d.Day.Equal(d.Today) }

// SendSheet answers with a spreadsheet in the format that the request names, and logs the file's name.
func (c *Call) SendSheet(name string, rows [][]sheet.Cell, header ...string) error {
	format, err := sheet.ParseFormat(c.FormValue("format"))
	if err != nil {
		return err
	}
	c.SetOutcome("%s", name+"."+string(format))
	format.Attach(c.W.Header(), name)
	w := sheet.NewWriter(c.Stream(), format, header...)
	// Writing fails only when the reader has gone.
	for _, row := range rows {
		_ = w.Row(row...)
	}
	_ = w.Close()
	return nil
}
