package reports

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/reasons"
	"github.com/usher-cinema/usher/internal/web/office"
)

// maxShown is how many rows a table has on a page. A download has them all.
const maxShown = 500

// view is what surrounds every report.
type view struct {
	Tab tab
	// Chain is set for all of the member's cinemas, and Several if those are more than one.
	Chain, Several bool
	// Form has the choices, which links keep.
	Form  url.Values
	Scope reports.Scope
	Films []reports.Film
	// Distributors are those to choose from in their return.
	Distributors []string
	Now          time.Time

	// Made is set unless the report was refused.
	Made   bool
	Report any
	// Truncated is set if a table was cut short.
	Truncated bool

	base     string
	language *i18n.Language
	// written remembers amounts, since many repeat and writing them is a third of a long page's time.
	written map[amount]string
}

type amount struct {
	minor    int64
	currency string
}

func newView(c *office.Call, t tab) *view {
	v := &view{Tab: t, Chain: c.Cinema == nil, Form: url.Values{}, base: chainPath, written: map[amount]string{}}
	v.language = c.Language
	if !v.Chain {
		v.base = strings.Replace(localPath, "{cinema}", c.Cinema.ID.String(), 1)
	}
	for _, name := range []string{"from", "to", "movie", "distributor", "channel", "by"} {
		if value := c.FormValue(name); value != "" {
			v.Form.Set(name, value)
		}
	}
	return v
}

// resolve fills in the days of a query, and finds what there is to choose from.
func (v *view) resolve(a *app.App, c *office.Call, q reports.Query) (_ reports.Query, err error) {
	caller := c.Member.Caller()
	v.Scope, err = a.Reports.Scope(c.Context(), caller, q)
	if err != nil {
		return q, err
	}
	v.Now = a.Now()
	if v.Tab.OneDay() {
		day := v.lastDayBegun()
		v.Scope.From, v.Scope.To = day, day
	}
	q.From, q.To, q.Week = v.Scope.From, v.Scope.To, 0
	v.Form.Set("from", q.From.String())
	v.Form.Set("to", q.To.String())
	all, err := a.Reports.Scope(c.Context(), caller, reports.Query{})
	v.Several = len(all.Cinemas) > 1
	switch {
	case err != nil:
	case v.Tab == distributorTab:
		v.Films, v.Distributors, err = a.Reports.Rented(c.Context(), caller, q)
	case v.Tab.ByFilm:
		v.Films, err = a.Reports.Films(c.Context(), caller, q)
	}
	return q, err
}

func truncate[R any](v *view, rows []R) []R {
	v.Truncated = v.Truncated || len(rows) > maxShown
	return rows[:min(len(rows), maxShown)]
}

type link struct {
	Name, Path string
	Current    bool
}

// address has the form's choices, with pairs of a name and a value in place of those.
func (v *view) address(path string, changes ...string) string {
	values := maps.Clone(v.Form)
	for pair := range slices.Chunk(changes, 2) {
		values.Set(pair[0], pair[1])
	}
	return path + "?" + values.Encode()
}

// Path is the page's own address.
func (v *view) Path() string { return v.base + v.Tab.path() }

// ChainPath is the same report for all cinemas.
func (v *view) ChainPath() string { return v.address(chainPath + v.Tab.path()) }

// Download is the address of the report as a file.
func (v *view) Download(format string) string { return v.address(v.downloadPath(), "format", format) }

// DownloadOnly is the address of a file that has nothing of the other films.
func (v *view) DownloadOnly(movie catalog.ID, format string) string {
	return v.address(v.downloadPath(), "format", format, "movie", movie.String())
}

func (v *view) downloadPath() string { return v.base + "/" + v.Tab.Name + "/download" }

// Only is the address of the report for one film.
func (v *view) Only(movie catalog.ID) string { return v.address(v.Path(), "movie", movie.String()) }

// Tabs lead to the other reports for the same days.
func (v *view) Tabs() (links []link) {
	for _, t := range tabs {
		links = append(links, link{t.Title().In(v.language), v.address(v.base + t.path()), t == v.Tab})
	}
	return links
}

// Periods lead to the days that are asked for most.
func (v *view) Periods() (links []link) {
	add := func(name i18n.Text, from, to catalog.Day) {
		path := v.address(v.Path(), "from", from.Format(time.DateOnly), "to", to.Format(time.DateOnly))
		links = append(links, link{name.In(v.language), path, from.Equal(v.Scope.From.Date()) && to.Equal(v.Scope.To.Date())})
	}
	today := v.Cinema().BusinessDay(v.Now)
	week, month := v.Cinema().WeekOf(today), today.AddDate(0, 0, 1-today.Day())
	add(i18n.Message("Today"), today, today)
	if v.Tab.OneDay() {
		add(i18n.Message("Yesterday"), today.AddDate(0, 0, -1), today.AddDate(0, 0, -1))
		return links
	}
	add(i18n.Message("This week"), week, week.AddDate(0, 0, 6))
	add(i18n.Message("Last week"), week.AddDate(0, 0, -7), week.AddDate(0, 0, -1))
	add(i18n.Message("This month"), month, month.AddDate(0, 1, -1))
	add(i18n.Message("Last month"), month.AddDate(0, -1, 0), month.AddDate(0, 0, -1))
	return links
}

// Cinema is the one whose habits the page follows.
func (v *view) Cinema() *catalog.Cinema { return v.Scope.Cinemas[0] }

// Dates writes the days that the report covers.
func (v *view) Dates() string {
	from := v.language.Time(v.Scope.From.Date(), "Monday 2 January 2006")
	if v.Scope.From == v.Scope.To {
		return from
	}
	return v.language.T("%s to %s|two dates", from, v.language.Time(v.Scope.To.Date(), "Monday 2 January 2006"))
}

// Unfinished reports whether the last day has yet to end.
func (v *view) Unfinished() bool { return !v.Cinema().BusinessDay(v.Now).After(v.Scope.To.Date()) }

// OtherFilm reports whether the report is narrowed to a film that is not among those of its days.
func (v *view) OtherFilm() bool {
	movie := v.Form.Get("movie")
	return movie != "" && !slices.ContainsFunc(v.Films, func(f reports.Film) bool { return f.MovieID.String() == movie })
}

// OtherDistributor is the same for a distributor.
func (v *view) OtherDistributor() bool {
	name := v.Form.Get("distributor")
	return name != "" && !slices.Contains(v.Distributors, name)
}

// Money writes an amount.
func (v *view) Money(minor int64, currency string) string {
	key := amount{minor, currency}
	if v.written[key] == "" {
		v.written[key] = catalog.FormatMoney(minor, currency, v.Cinema().Locale)
	}
	return v.written[key]
}

// Day writes a day in a table.
func (v *view) Day(day reports.DayNumber) string { return v.language.Time(day.Date(), "Mon 2 Jan") }

// When writes an instant on the clock of a row's cinema.
func (v *view) When(place reports.Place, at time.Time) string {
	i := slices.IndexFunc(v.Scope.Cinemas, func(c *catalog.Cinema) bool { return c.ID == place.CinemaID })
	return display.ShortWhen(v.Scope.Cinemas[i], at).In(v.language)
}

// RefundPath leads to a refund's booking, or else to its order.
func (*view) RefundPath(r reports.ListedRefund) string {
	if r.Booking == (booking.ID{}) {
		return office.OrderPath(r.Order)
	}
	return office.BookingPath(r.Booking)
}

// Percent writes tenths of a percent.
func (*view) Percent(tenths int64) string {
	return strconv.FormatFloat(float64(tenths)/10, 'f', 1, 64) + "%"
}

// Word says in plain words a way of paying, a kind of line, a reason or a status.
func (v *view) Word(term any) string {
	if reason, ok := term.(booking.Reason); ok {
		return reasons.Label(reason).In(v.language)
	}
	name := fmt.Sprint(term)
	if word := words[name]; word != nil {
		return word.In(v.language)
	}
	return display.Label(strings.ReplaceAll(name, "-", " "))
}

var words = map[string]i18n.Text{
	booking.Cash:                   i18n.Message("Cash"),
	booking.Invoice:                i18n.Message("Invoice"),
	booking.Gift:                   i18n.Message("Gift card"),
	booking.Counter:                i18n.Message("Counter"),
	string(booking.RefundDue):      i18n.Message("Due|a refund"),
	string(booking.RefundPaid):     i18n.Message("Paid"),
	string(booking.RefundFailed):   i18n.Message("Failed"),
	string(booking.RefundVoid):     i18n.Message("Void|a refund"),
	string(booking.RefundWithheld): i18n.Message("Withheld"),
	booking.Card:                   i18n.Message("Card terminal"),
	booking.External:               i18n.Message("Outside Usher"),
	string(booking.TicketLine):     i18n.Message("Tickets"),
	string(booking.AddOnLine):      i18n.Message("Snacks and extras"),
	string(booking.FeeLine):        i18n.Message("Booking fees"),
	string(booking.MembershipLine): i18n.Message("Memberships"),
	string(reports.NoSale):         i18n.Message("Not a sale"),
}

// With gives a part of a page both the view and a row.
func (v *view) With(row any) any {
	return struct {
		*view
		Row any
	}{v, row}
}
