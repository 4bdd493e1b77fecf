package shop

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

const largestParty, maxKinds = 8, 8

// filters are the query of a page of listings. Every choice is a link, so none needs a script.
type filters struct {
	path  string
	query url.Values
}

func readFilters(address *url.URL) filters {
	f, given := filters{address.Path, url.Values{}}, address.Query()
	for _, key := range []string{"date", "from", "cinema", "together", "time", "language", "format"} {
		if value := given.Get(key); value != "" {
			f.query.Set(key, value)
		}
	}
	for _, kind := range given["kind"] {
		if kind != "" && len(f.query["kind"]) < maxKinds {
			f.query.Add("kind", kind)
		}
	}
	return f
}

// at is the address of a page under the same filters, but for pairs of a key and its new value.
func (f filters) at(path string, changes ...string) string {
	query := maps.Clone(f.query)
	for pair := range slices.Chunk(changes, 2) {
		query.Del(pair[0])
		if pair[1] != "" {
			query.Set(pair[0], pair[1])
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

func (f filters) with(changes ...string) string { return f.at(f.path, changes...) }

func (f filters) together() int {
	party, _ := strconv.Atoi(f.query.Get("together")) // zero, for no filter, unless it is a number
	return party
}

// matches reports whether a show passes all the filters.
func (f filters) matches(show showtime) bool {
	is := func(key, label string) bool { return !f.query.Has(key) || sameLabel(f.query.Get(key), label) }
	lacks := func(kind string) bool { return !hasLabel(kinds(show.Details), kind) }
	return show.SeatsTogether >= f.together() &&
		is("language", show.Language) && is("format", show.Format) && !slices.ContainsFunc(f.query["kind"], lacks) &&
		f.query.Get("time") != map[bool]string{true: "daytime", false: "evening"}[show.evening()]
}

func sameLabel(a, b string) bool { return strings.EqualFold(a, b) }

func hasLabel(labels []string, label string) bool {
	return slices.ContainsFunc(labels, func(other string) bool { return sameLabel(other, label) })
}

// kinds are what sets a screening apart, such as "IMAX", "Hindi" and "subtitled", as the cinema wrote them.
func kinds(d catalog.Details) []string {
	return slices.DeleteFunc(append([]string{d.Format, d.Language}, d.Tags...), func(label string) bool { return label == "" })
}

func kindNames(d catalog.Details) []i18n.Text { return wordEach(kinds(d), display.Name) }

func wordEach(items []string, word func(string) i18n.Text) []i18n.Text {
	worded := make([]i18n.Text, len(items))
	for i, item := range items {
		worded[i] = word(item)
	}
	return worded
}

// listOf words items with commas between them, and is nil for none.
func listOf(items []string, word func(string) i18n.Text) i18n.Text {
	if len(items) == 0 {
		return nil
	}
	return i18n.Commas(wordEach(items, word))
}

type link = web.Link

// menu is one filter. Its first choice is to do without it.
type menu struct {
	Text    i18n.Text
	Active  bool
	Choices []link
}

type option struct {
	value string
	text  i18n.Text
}

func (f filters) menu(key string, none i18n.Text, options ...option) menu {
	m := menu{Text: none}
	for _, o := range append([]option{{"", none}}, options...) {
		current := sameLabel(f.query.Get(key), o.value)
		m.Choices = append(m.Choices, link{Text: o.text, URL: f.with(key, o.value), Current: current})
		if current && o.value != "" {
			m.Text, m.Active = o.text, true
		}
	}
	return m
}

// menus leaves out the filters that would offer no choice.
func (f filters) menus(cinemas []*catalog.Cinema, shows []catalog.Listing) (menus []menu) {
	var places, parties []option
	for _, cinema := range cinemas {
		places = append(places, option{cinema.ID.String(), i18n.Raw(cinema.Name)})
	}
	if len(cinemas) > 1 {
		menus = append(menus, f.menu("cinema", i18n.Message("All cinemas"), places...))
	}
	for party := 2; party <= largestParty; party++ {
		parties = append(parties, option{strconv.Itoa(party), i18n.Plural(party, "%d seat together", "%d seats together", party)})
	}
	times := []option{{"daytime", i18n.Message("Daytime")}, {"evening", i18n.Message("Evening")}}
	menus = append(menus, f.menu("time", i18n.Message("Any time"), times...), f.menu("together", i18n.Message("Any seats"), parties...))

	var languages, formats, tags []string
	for _, show := range shows {
		languages, formats, tags = addLabels(languages, show.Language), addLabels(formats, show.Format), addLabels(tags, show.Tags...)
	}
	// The shows come first, as only their spelling finds a translation.
	languages, formats = addLabels(languages, f.query["language"]...), addLabels(formats, f.query["format"]...)
	tags = addLabels(tags, f.query["kind"]...)
	if languages != nil {
		menus = append(menus, f.menu("language", i18n.Message("Any language"), asOptions(languages)...))
	}
	if formats != nil {
		menus = append(menus, f.menu("format", i18n.Message("Any format"), asOptions(formats)...))
	}
	if tags != nil {
		menus = append(menus, f.kindMenu(tags))
	}
	return menus
}

// addLabels adds those that are new.
func addLabels(labels []string, more ...string) []string {
	for _, label := range more {
		if label != "" && !hasLabel(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

func asOptions(labels []string) (options []option) {
	for _, label := range labels {
		options = append(options, option{display.Label(label), display.Name(label)})
	}
	slices.SortFunc(options, func(a, b option) int { return cmp.Compare(a.value, b.value) })
	return options
}

// kindMenu lets any number of tags be chosen. Each link adds its own, or takes it away.
func (f filters) kindMenu(tags []string) menu {
	chosen, none := addLabels(nil, f.query["kind"]...), i18n.Message("Any screening")
	m := menu{Text: none, Active: chosen != nil, Choices: []link{{Text: none, URL: f.with("kind", ""), Current: chosen == nil}}}
	var names []i18n.Text
	for _, tag := range asOptions(tags) {
		next, current := filters{f.path, maps.Clone(f.query)}, hasLabel(chosen, tag.value)
		next.query["kind"] = slices.DeleteFunc(slices.Clone(chosen), func(other string) bool { return sameLabel(other, tag.value) })
		if current {
			names = append(names, tag.text)
		} else {
			next.query.Add("kind", tag.value)
		}
		m.Choices = append(m.Choices, link{Text: tag.text, URL: next.with(), Current: current})
	}
	if names != nil {
		m.Text = i18n.Commas(names)
	}
	return m
}

const daysListed = 14

// dayPicker is some of the business days that have shows, written as "2031-01-23".
type dayPicker struct {
	dates  []string
	chosen string
	// from is what the dates begin at, and empty if they are the first. later is the next after them, if any.
	from, later string
}

// pickDay lists days among which is the one that the filters ask for.
// A day that is over, or has nothing on, gives way to the next that has, or else to the last.
func (s shop) pickDay(ctx context.Context, q catalog.Query, f filters) (p dayPicker, err error) {
	from := dateOrNone(f.query.Get("from"))
	wanted := cmp.Or(dateOrNone(f.query.Get("date")), from)
	from = min(from, wanted)
	p, err = s.listDays(ctx, q, from)
	if err == nil && p.dates == nil && from != "" {
		p, err = s.listDays(ctx, q, "")
	}
	if err == nil && p.later != "" && wanted > p.dates[len(p.dates)-1] {
		var further dayPicker
		further, err = s.listDays(ctx, q, wanted)
		if further.dates != nil {
			p = further
		}
	}
	if i, _ := slices.BinarySearch(p.dates, wanted); p.dates != nil {
		p.chosen = p.dates[min(i, len(p.dates)-1)]
	}
	return p, err
}

func (s shop) listDays(ctx context.Context, q catalog.Query, from string) (dayPicker, error) {
	q.Date = from
	dates, err := s.Search.Days(ctx, q, daysListed+1)
	switch {
	case len(dates) == 0:
		return dayPicker{}, err
	case len(dates) > daysListed:
		return dayPicker{dates: dates[:daysListed], from: from, later: dates[daysListed]}, err
	}
	return dayPicker{dates: dates, from: from}, err
}

func dateOrNone(text string) string {
	if _, err := time.Parse(time.DateOnly, text); err != nil {
		return ""
	}
	return text
}

// day is an entry of the day picker.
type day struct {
	link
	Date i18n.Text
}

func (p dayPicker) links(f filters, today catalog.Day) (days []day) {
	names := map[string]i18n.Text{
		today.Format(time.DateOnly): i18n.Message("Today"), today.AddDate(0, 0, 1).Format(time.DateOnly): i18n.Message("Tomorrow"),
	}
	if p.from != "" {
		days = append(days, day{link{Text: i18n.Message("Earlier|days"), URL: f.with("date", "", "from", "")}, i18n.Raw("‹")})
	}
	for _, date := range p.dates {
		t, _ := time.Parse(time.DateOnly, date) // the dates are the database's
		name := names[date]
		if name == nil {
			name = i18n.ShortWeekday(t.Weekday())
		}
		to := link{Text: name, URL: f.with("date", date, "from", p.from), Current: date == p.chosen}
		days = append(days, day{to, i18n.Time(t, "2 Jan")})
	}
	if p.later != "" {
		days = append(days, day{link{Text: i18n.Message("Later|days"), URL: f.with("date", p.later, "from", p.later)}, i18n.Raw("›")})
	}
	return days
}
