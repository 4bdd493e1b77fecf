package setup

import (
	"cmp"
	"errors"
	"html/template"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/display"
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
	// Room is the screen as it is stored, and has no ID if it is new.
	Room         programme.ScreenSetup
	OldPlanShows []programme.OldPlanShow
	// First is set for a cinema's first screen.
	First, Removable bool
	Name             *field
	// Prices ask for those of the plan's classes that have none.
	Prices []*field
	change programme.ScreenChange
}

// open returns the editor with the screen as it is stored.
func (p pages) open(c *office.Call) (e *editor, err error) {
	e = &editor{tabBar: barOf(c, "Screens"), Path: setupPath(c.Cinema.ID) + "/screens/" + newScreen}
	e.Rows, e.PerRow = "8", "12"
	if c.PathValue("screen") == newScreen {
		rooms, err := p.Programme.ScreenSetups(c.Context(), c.Cinema.ID)
		e.change.Name, e.First = freeNumber(rooms), len(rooms) == 0
		e.Name = text("name", "Name", &e.change.Name).required()
		return e, cmp.Or(err, e.fill())
	}
	if e.Room, e.plan, err = p.room(c); err != nil {
		return nil, err
	}
	e.change.ID, e.Path = e.Room.ID, screenPath(c, e.Room.ID)
	e.Name = text("name", "Name", &e.change.Name).required()
	e.Name.Value = e.Room.Name
	e.Text, e.Drawn = tidyPlan(e.Room.Text), e.Room.Text == ""
	e.Replaces, e.TextWas = e.Room.Digest, office.Digest(e.Text)
	if e.Removable, err = p.Programme.Removable(c.Context(), c.Cinema.ID, e.Room.ID); err != nil {
		return nil, err
	}
	e.OldPlanShows, err = p.Programme.OldPlanShows(c.Context(), c.Cinema, e.Room)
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
			price := money("prices."+class, display.Label(class), &amount, &e.Cinema.Currency, e.Cinema.Locale)
			e.Prices = append(e.Prices, price.required().then(func(string) error {
				e.change.Prices[class] = amount
				return nil
			}))
		}
	}
	return form{{Fields: append([]*field{e.Name}, e.Prices...)}}
}

// Drawing is the plan as it stands, and empty while it has a fault.
func (e *editor) Drawing() (template.HTML, error) {
	if e.plan == nil {
		return "", nil
	}
	return seatmap.Sketch(e.plan, e.Cinema)
}

func (p pages) screen(c *office.Call) error {
	e, err := p.open(c)
	if err != nil {
		return err
	}
	e.form()
	return c.Page(screenPage, e)
}

// drawScreen shows the editor again with what was typed or uploaded, and stores nothing.
func (p pages) drawScreen(c *office.Call) error {
	e, err := p.open(c)
	if err != nil {
		return err
	}
	return e.show(c, e.read(c))
}

func (e *editor) show(c *office.Call, refusal error) error {
	f := e.form()
	for one := range f.fields() {
		if c.PostForm.Has(one.Name) {
			one.Value, one.was = one.typed(c.PostForm, one.Name), c.PostFormValue("was."+one.Name)
		}
	}
	if refusal != nil {
		return f.refuse(c, refusal, screenPage, e)
	}
	return c.Page(screenPage, e)
}

func (p pages) saveScreen(c *office.Call) error {
	e, err := p.open(c)
	if err != nil {
		return err
	}
	if err := e.read(c); err != nil || e.Fresh {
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
		e.Replaces = e.Room.Digest
	}
	if err != nil {
		return f.refuse(c, err, screenPage, e)
	}
	if e.Room.ID == 0 {
		return c.Done(e.Base+"/screens", "Screen %s is added, with %d seats.", e.Name.Value, len(e.plan.Seats()))
	}
	return done(c, screenPath(c, id), "Screen "+e.Name.Value+" is saved", report)
}

// UploadMegabytes is the limit that the page names.
func (*editor) UploadMegabytes() int { return maxPlanMegabytes }
