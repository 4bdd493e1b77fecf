package schedule

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/sheet"
	"github.com/usher-cinema/usher/internal/web/office"
)

var weekPage = newPage("week")

type weekView struct {
	// Path is the cinema's address. Week, Before and After are first days, as they stand in an address.
	Path, Week, Before, After string
	Dates                     i18n.Text
	// Screen is the id of the only screen that is shown, if there is one.
	Screen string
	// FirstOpen is the week's first day that is not over, if it has one.
	FirstOpen            string
	Current              bool
	Adverts, Cleaning    int
	Shows, Booked, Seats int
	Tabs                 []link
	Clashes              []clashView
	Panels               []panel
}

type clashView struct {
	First, Second link
	Where, Free   string
}

func (v weekView) Share() int { return share(v.Booked, v.Seats) }

// weekOf reads the field that names a week by any of its days.
func weekOf(c *office.Call) (catalog.Day, error) {
	day, err := c.Day("week")
	return c.Cinema.WeekOf(day), err
}

func weekDays(first catalog.Day) (days []catalog.Day) {
	for i := range 7 {
		days = append(days, first.AddDate(0, 0, i))
	}
	return days
}

func weekDates(first catalog.Day) i18n.Text {
	return i18n.Message("%s to %s|two dates", i18n.Time(first, "Mon 2 Jan"), i18n.Time(first.AddDate(0, 0, 6), "Mon 2 Jan 2006"))
}

func (p pages) week(c *office.Call, first catalog.Day) error {
	table, err := p.Programme.Week(c.Context(), c.Cinema.ID, first)
	if err != nil {
		return err
	}
	today, days := c.Cinema.BusinessDay(p.Now()), weekDays(first)
	v := weekView{
		Path: office.CinemaPath(c.Cinema.ID), Dates: weekDates(first), Current: first.Equal(c.Cinema.WeekOf(today)),
		Week: first.Format(time.DateOnly), Before: first.AddDate(0, 0, -7).Format(time.DateOnly),
		After:   first.AddDate(0, 0, 7).Format(time.DateOnly),
		Adverts: int(c.Cinema.Adverts.Minutes()), Cleaning: int(c.Cinema.Cleaning.Minutes()),
	}
	if open := slices.IndexFunc(days, func(day catalog.Day) bool { return !day.Before(today) }); open >= 0 {
		v.FirstOpen = days[open].Format(time.DateOnly)
	}
	screens := v.chooseScreens(c.Language, table.Screens, c.FormValue("screen"), weekPath(c.Cinema, first))
	for _, e := range onScreens(table.InWeek(first), screens) {
		v.count(c.Language, c.Cinema, e)
	}
	t := newTimeline(c.Language, c.Cinema, onScreens(table.Entries, screens), days)
	t.today = today
	if len(screens) > 1 {
		v.Panels = t.byDay(screens)
	} else {
		v.Panels = t.byScreen(screens...)
	}
	return c.Page(weekPage, v)
}

// chooseScreens makes the tabs, and returns the screens of the one that is open.
func (v *weekView) chooseScreens(l *i18n.Language, all []*programme.ScreenRecord, chosen, path string) []*programme.ScreenRecord {
	if len(all) < 2 {
		return all
	}
	shown := all
	v.Tabs = []link{{Text: l.T("All screens"), URL: path}}
	for i, screen := range all {
		v.Tabs = append(v.Tabs, link{display.Screen(screen.Name).In(l), path + "&screen=" + screen.ID.String(), screen.ID.String() == chosen})
		if screen.ID.String() == chosen {
			shown, v.Screen = all[i:i+1], chosen
		}
	}
	v.Tabs[0].Current = v.Screen == ""
	return shown
}

func (v *weekView) count(l *i18n.Language, cinema *catalog.Cinema, e *programme.Entry) {
	v.Shows, v.Booked, v.Seats = v.Shows+1, v.Booked+e.Booked, v.Seats+e.Plan.Capacity
	name := func(e *programme.Entry) link {
		return link{Text: l.T("%s at %s|a film and a time", e.Movie.Title, display.Clock(cinema, e.Start)), URL: office.ShowPath(e.ID)}
	}
	for _, earlier := range e.Clashes {
		if earlier.Start.Before(e.Start) {
			v.Clashes = append(v.Clashes, clashView{
				First: name(earlier), Second: name(e), Free: display.Clock(cinema, earlier.ScreenFree()).In(l),
				Where: i18n.Commas([]i18n.Text{i18n.Time(cinema.BusinessDay(e.Start), "Mon 2 Jan"), display.Screen(e.Screen.Name)}).In(l),
			})
		}
	}
}

func (p pages) export(c *office.Call, first catalog.Day) error {
	format, err := sheet.ParseFormat(c.FormValue("format"))
	if err != nil {
		return err
	}
	table, err := p.Programme.Week(c.Context(), c.Cinema.ID, first)
	if err != nil {
		return err
	}
	format.Attach(c.W.Header(), "programme-"+first.Format(time.DateOnly))
	_ = importer.Export(c.W, format, c.Cinema, table.Screenings(first)) // it fails only when the browser has gone
	return nil
}

var copyPage = newPage("copy")

type copyView struct {
	proposal
	Back, Week string
	From, To   i18n.Text
	Films      []copiedFilm
}

type copiedFilm struct {
	catalog.Movie
	Shows  int
	Chosen bool
}

// copyWeek previews the copy of every film on a GET, and previews or makes that of the chosen ones on a POST.
func (p pages) copyWeek(c *office.Call, first catalog.Day) error {
	before := first.AddDate(0, 0, -7)
	last, err := p.Programme.Week(c.Context(), c.Cinema.ID, before)
	if err != nil {
		return err
	}
	v := copyView{Back: weekPath(c.Cinema, first), Week: first.Format(time.DateOnly), From: weekDates(before), To: weekDates(first)}
	counts := map[catalog.Movie]int{}
	for _, e := range last.InWeek(before) {
		counts[e.Movie]++
	}
	var without []catalog.ID
	for movie, shows := range counts {
		chosen := c.Method != http.MethodPost || slices.Contains(c.PostForm["film"], movie.ID.String())
		v.Films = append(v.Films, copiedFilm{movie, shows, chosen})
		if !chosen {
			without = append(without, movie.ID)
		}
	}
	slices.SortFunc(v.Films, func(a, b copiedFilm) int { return cmp.Or(cmp.Compare(b.Shows, a.Shows), cmp.Compare(a.Title, b.Title)) })
	v.proposal, err = propose(c, func(dryRun bool) (programme.Proposal, error) {
		return p.Programme.CopyLastWeek(c.Context(), c.Cinema.ID, first, programme.Adding{SkipClashes: true, DryRun: dryRun}, without...)
	})
	if !v.Done {
		return c.Answer(err, copyPage, v)
	}
	return c.Done(v.Back, "%s: copied %s.|a week; 3 shows", v.To, v.Outcome())
}
