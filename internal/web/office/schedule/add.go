package schedule

import (
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/internal/web/office"
)

var addPage = newPage("add")

type addView struct {
	details
	proposal
	Back, Today, DayStart string
	Screens, Weekdays     []choice
}

// choice is an option or a checkbox.
type choice struct {
	Value, Text string
	Chosen      bool
}

func (p pages) addView(c *office.Call, form url.Values, day catalog.Day) (v addView, err error) {
	screens, err := p.Programme.ScreensOf(c.Context(), c.Cinema.ID)
	if err != nil {
		return v, err
	}
	for _, screen := range screens {
		v.Screens = append(v.Screens, choice{screen.Name, display.Screen(screen.Name).In(c.Language), screen.Name == form.Get("screen")})
	}
	for _, day := range weekDays(c.Cinema.WeekOf(day)) {
		name := programme.DayName(day.Weekday())
		ticked := !form.Has("film") || slices.Contains(form["days"], name)
		v.Weekdays = append(v.Weekdays, choice{name, i18n.ShortWeekday(day.Weekday()).In(c.Language), ticked})
	}
	v.Back, v.Today = weekPath(c.Cinema, day), c.Cinema.BusinessDay(p.Now()).Format(time.DateOnly)
	v.DayStart = display.Clock(c.Cinema, c.Cinema.DayBegins(day)).In(c.Language)
	v.details, err = p.details(c, form)
	return v, err
}

func (p pages) addForm(c *office.Call, day catalog.Day) error {
	v, err := p.addView(c, url.Values{"day": {day.Format(time.DateOnly)}, "screen": {c.FormValue("screen")}}, day)
	if err != nil {
		return err
	}
	return c.Page(addPage, v)
}

func (p pages) add(c *office.Call) error {
	day, badDay := c.Day("day")
	v, err := p.addView(c, c.PostForm, day)
	if err != nil {
		return err
	}
	if badDay != nil {
		return c.Refuse(badDay, addPage, v)
	}
	v.fillFromLastShow()
	series, err := v.series(day)
	if err != nil {
		return c.Refuse(err, addPage, v)
	}
	v.proposal, err = propose(c, func(dryRun bool) (programme.Proposal, error) {
		return p.Programme.AddShows(c.Context(), c.Cinema.ID, programme.Adding{SkipClashes: v.Form.Get("skip") != "", DryRun: dryRun}, series...)
	})
	if !v.Done {
		return c.Answer(err, addPage, v)
	}
	if v.Form.Has("more") {
		v.Back = programmePath(c.Cinema) + "/add?" + url.Values{"day": v.Form["day"], "screen": v.Form["screen"]}.Encode()
	}
	return c.Done(v.Back, "%.100s: added %s.|a film; 3 shows", series[0].Movie, v.Outcome())
}

// series reads the form as one series for each of its times.
func (v addView) series(day catalog.Day) (all []programme.Series, err error) {
	const mostTimes = 48
	var s catalog.Screening
	problems := v.read(&s)
	one := programme.Series{Screen: v.Form.Get("screen"), Movie: s.Movie, Details: s.Details, Opening: s.Opening, WrittenPrices: s.WrittenPrices}
	if until := v.Form.Get("until"); until != "" {
		one.Repeat = &programme.Repeat{Until: until, Days: v.Form["days"]}
		if len(one.Repeat.Days) == 0 {
			problems.Add("", "Tick at least one weekday to repeat on.")
		}
	} else if choosesWeekdays(v.Form["days"], day) {
		problems.Add("", "Give the last day to repeat on those weekdays, or tick them all for shows on the one day.")
	}
	times, err := importer.ParseShowtimes(v.Form.Get("times"))
	if err != nil {
		problems.Add("", "%v.", err)
	} else if len(times) == 0 || len(times) > mostTimes {
		problems.Add("", "Give from 1 to %d times, such as 17:00, 20:15.", mostTimes)
	}
	for _, clock := range times[:min(len(times), mostTimes)] {
		one.Start = v.Cinema.ClockOn(day, clock).Format(walltime.Layout)
		if !slices.ContainsFunc(all, func(earlier programme.Series) bool { return earlier.Start == one.Start }) {
			all = append(all, one)
		}
	}
	return all, problems.Err()
}

// choosesWeekdays reports whether the ticks ask for other days than the first. They are all set until somebody changes them.
func choosesWeekdays(ticked []string, first catalog.Day) bool {
	const week = 7
	return len(ticked) < week &&
		slices.ContainsFunc(ticked, func(name string) bool { return name != "" && name != programme.DayName(first.Weekday()) })
}

// proposal is what a form would add, or has added.
type proposal struct {
	catalog.Report
	Panels []panel
	// Checked is set if the shows can be added, and Done once they are.
	Checked, Done bool
}

func checksum(note string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(note))) }

// Seen goes into the form, to say which notes were on its page.
func (p proposal) Seen() string {
	var marks []string
	for _, note := range p.Notes {
		marks = append(marks, checksum(note))
	}
	return strings.Join(marks, " ")
}

// propose adds shows, unless only a preview is wanted or there is a note that the manager has not yet seen.
func propose(c *office.Call, add func(dryRun bool) (programme.Proposal, error)) (proposal, error) {
	tried, err := add(true)
	seen := c.PostFormValue("seen")
	unseen := slices.ContainsFunc(tried.Notes, func(note string) bool { return !strings.Contains(seen, checksum(note)) })
	if err == nil && c.Method == http.MethodPost && !c.PostForm.Has("preview") && !unseen {
		tried, err = add(false)
		if err == nil {
			return proposal{Report: tried.Report, Done: true}, nil
		}
	}
	c.SetOutcome("Previewed, and added nothing")
	return proposal{Report: tried.Report, Panels: preview(c, tried.Timetable), Checked: err == nil}, summariseClashes(err)
}

// summariseClashes sums up many clashes, which the timeline shows better than a list can.
func summariseClashes(err error) error {
	problems, _ := errors.AsType[catalog.Problems](err)
	if len(problems) < 2 || slices.ContainsFunc(problems, func(p catalog.Problem) bool { return p.Field != programme.ClashField }) {
		return err
	}
	return fault.New(fault.Invalid, "nothing was added, since that would make %d clashes. %s %s", len(problems),
		i18n.Message("Change the times, or leave out the shows that clash."), i18n.Message("The first: %s", problems[0]))
}

// Outcome counts the shows, as in "7 shows, beside 2 already in the programme".
func (p proposal) Outcome() i18n.Text {
	added := p.Shows.Added
	if p.Shows.Unchanged == 0 {
		return i18n.Plural(added, "%d show", "%d shows", added)
	}
	return i18n.Plural(added, "%d show, beside %d already in the programme", "%d shows, beside %d already in the programme",
		added, p.Shows.Unchanged)
}
