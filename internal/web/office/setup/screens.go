package setup

import (
	"cmp"
	"errors"
	"html/template"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/seatmap"
)

// newScreen stands in an address for the id of a screen that is yet to be added.
const newScreen = "new"

var screenPage = newPage("screen")

// editor is the page on which a screen is added or changed.
type editor struct {
	tabBar
	planDraft
	Path string
	// Screen is as it is stored, and has no ID if it is new.
	Screen       programme.ScreenSetup
	OldPlanShows []programme.OldPlanShow
	// First is set for a cinema's first screen.
	First, Removable bool
	Name             *field
	// Prices ask for those of the plan's classes that have none.
	Prices []*field
	change programme.ScreenChange
}

// loadEditor returns the editor with the screen as it is stored.
func (p pages) loadEditor(c *office.Call) (e *editor, err error) {
	e = &editor{tabBar: barOf(c, "Screens"), Path: setupPath(c.Cinema.ID) + "/screens/" + newScreen}
	e.Rows, e.PerRow, e.policies = "8", "12", c.Cinema.Policies
	e.Name = text("name", i18n.Message("Name"), &e.change.Name).required()
	if c.PathValue("screen") == newScreen {
		rooms, err := p.Programme.ScreenSetups(c.Context(), c.Cinema.ID)
		e.change.Name, e.First = freeNumber(rooms), len(rooms) == 0
		e.Name.Value = e.change.Name
		return e, cmp.Or(err, e.fill())
	}
	e.Screen, e.plan, err = p.askedScreen(c)
	if err != nil {
		return nil, err
	}
	e.change.ID, e.Path = e.Screen.ID, screenPath(c, e.Screen.ID)
	e.Name.Value = e.Screen.Name
	e.Text, e.Drawn = tidyPlan(e.Screen.Text), e.Screen.Text == ""
	e.Replaces, e.TextWas = e.Screen.Digest, office.Digest(e.Text)
	if e.Screen.Unreserved { // it has no plan to start from
		e.Drawn = false
		if err := e.fill(); err != nil {
			return nil, err
		}
	}
	e.Removable, err = p.Programme.Removable(c.Context(), c.Cinema.ID, e.Screen.ID)
	if err != nil {
		return nil, err
	}
	e.OldPlanShows, err = p.Programme.OldPlanShows(c.Context(), c.Cinema, e.Screen)
	return e, err
}

func freeNumber(rooms []programme.ScreenSetup) string {
	for n := len(rooms) + 1; ; n++ {
		if !slices.ContainsFunc(rooms, func(r programme.ScreenSetup) bool { return r.Name == strconv.Itoa(n) }) {
			return strconv.Itoa(n)
		}
	}
}

// form asks for the name, and for the prices that the plan lacks.
func (e *editor) form() form {
	e.Prices, e.change.Prices = nil, map[string]int64{}
	for _, class := range e.classes() {
		if _, priced := e.Cinema.Prices[class]; !priced {
			var amount int64
			price := money("prices."+class, display.Name(class), &amount, &e.Cinema.Currency, e.Cinema.Locale)
			e.Prices = append(e.Prices, price.required().then(func(string) error {
				e.change.Prices[class] = amount
				return nil
			}))
		}
	}
	return form{{Fields: append([]*field{e.Name}, e.Prices...)}}
}

// Drawing is the plan as it stands, and empty while it has a fault.
func (e *editor) Drawing(l *i18n.Language) (template.HTML, error) {
	if e.plan == nil {
		return "", nil
	}
	return seatmap.Sketch(l, e.plan, e.Palette())
}

func (p pages) screen(c *office.Call, e *editor) error {
	if e.Screen.Unreserved && !c.URL.Query().Has("plan") {
		return c.Redirect(e.Path + "/capacity")
	}
	e.form()
	return c.Page(screenPage, e)
}

// drawScreen shows the editor again with what was typed or uploaded, and stores nothing.
func (p pages) drawScreen(c *office.Call, e *editor) error { return e.show(c, e.read(c)) }

func (e *editor) show(c *office.Call, refusal error) error {
	f := e.form()
	for one := range f.fields() {
		if c.PostForm.Has(one.Name) {
			one.Value, one.was = one.typed(c.PostForm, one.Name), c.PostFormValue("was."+one.Name)
		}
	}
	return f.refuse(c, refusal, screenPage, e)
}

func (p pages) saveScreen(c *office.Call, e *editor) error {
	if err := e.read(c); err != nil || e.JustUploaded {
		c.SetOutcome("Only previewed a plan")
		return e.show(c, cmp.Or(err, e.fault))
	}
	if e.fault != nil {
		return e.show(c, e.fault)
	}
	f := e.form()
	if err := f.read(c.PostForm); err != nil {
		return f.refuse(c, err, screenPage, e)
	}
	e.change.Plan, e.change.Seats = e.changed()
	e.change.Replaces = e.Replaces
	id, report, err := p.Programme.SaveScreen(c.Context(), c.Cinema.ID, e.change)
	if errors.Is(err, programme.ErrReplanned) {
		e.Replaces = e.Screen.Digest
	}
	if err != nil {
		return f.refuse(c, err, screenPage, e)
	}
	if e.Screen.ID == 0 {
		seats := len(e.plan.Seats())
		return c.Done(e.Base+"/screens", "%s", i18n.Plural(seats,
			"Screen %s is added, with %d seat.", "Screen %s is added, with %d seats.", e.Name.Value, seats))
	}
	return done(c, screenPath(c, id), i18n.Message("Screen %s is saved", e.Name.Value), report)
}

// UploadMegabytes is the limit that the page names.
func (*editor) UploadMegabytes() int { return maxPlanMegabytes }

var screensPage = newPage("screens")

type screenRow struct {
	programme.ScreenSetup
	OldPlanShows int
}

func (p pages) screens(c *office.Call) error {
	rooms, err := p.Programme.ScreenSetups(c.Context(), c.Cinema.ID)
	if err != nil {
		return err
	}
	shows, err := p.Programme.OldPlanShows(c.Context(), c.Cinema, rooms...)
	if err != nil {
		return err
	}
	onOldPlan := map[catalog.ID]int{}
	for _, show := range shows {
		onOldPlan[show.Screen]++
	}
	var rows []screenRow
	for _, room := range rooms {
		rows = append(rows, screenRow{room, onOldPlan[room.ID]})
	}
	onSale, err := p.Search.Shows(c.Context(), catalog.Query{CinemaID: c.Cinema.ID, Limit: 1})
	if err != nil {
		return err
	}
	return c.Page(screensPage, struct {
		tabBar
		Screens       []screenRow
		NothingOnSale bool
	}{barOf(c, "Screens"), rows, len(onSale.Items) == 0})
}

// askedScreen is the screen that the address names, if it is the cinema's.
func (p pages) askedScreen(c *office.Call) (programme.ScreenSetup, *catalog.Plan, error) {
	id, err := catalog.ParseID(c.PathValue("screen"))
	if err != nil {
		return programme.ScreenSetup{}, nil, err
	}
	return p.Programme.ScreenSetup(c.Context(), c.Cinema.ID, id)
}

func (p pages) askToRemoveScreen(c *office.Call) error {
	room, _, err := p.askedScreen(c)
	if err != nil {
		return err
	}
	return c.Page(confirmPage, confirmation{
		Question: i18n.Message("Remove screen %s?", room.Name), Button: i18n.Message("Remove the screen"), Back: screenPath(c, room.ID),
		Effect: sentences(
			i18n.Plural(room.Capacity, "Its plan of %d seat goes with it.", "Its plan of %d seats goes with it.", room.Capacity),
			i18n.Message("A screen can be removed only if it has no shows, so no buyer is affected.")),
	})
}

func (p pages) removeScreen(c *office.Call) error {
	room, _, err := p.askedScreen(c)
	if err == nil {
		err = p.Programme.RemoveScreen(c.Context(), c.Cinema.ID, room.ID)
	}
	if err != nil {
		return err
	}
	return c.Done(setupPath(c.Cinema.ID)+"/screens", "Screen %s is removed.", room.Name)
}

func screenPath(c *office.Call, screen catalog.ID) string {
	return setupPath(c.Cinema.ID) + "/screens/" + screen.String()
}
