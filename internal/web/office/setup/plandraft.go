package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/cinema/planedit"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/plantext"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

const (
	// maxPlanMegabytes is room for the largest plan as pretix's editor saves it.
	maxPlanMegabytes = 16
	maxGridSide      = 200
)

// planDraft is a seat plan on its way to being stored. The form carries it from one request to the next.
type planDraft struct {
	Text string
	// Drawn is set for a plan that is no text. Seats is its JSON, unless it is the stored one.
	Drawn bool
	Seats string
	// JustUploaded is set until the manager has seen a preview of the plan.
	JustUploaded bool
	// Refusal says why an edit by pointing was not made.
	Refusal      i18n.Text
	Rows, PerRow string
	// Replaces and TextWas are digests of the seats and the text that were stored when the page was opened.
	Replaces, TextWas string

	policies catalog.Policies
	plan     *catalog.Plan
	fault    error
}

// Fault says what is wrong with the plan.
func (d *planDraft) Fault() i18n.Text {
	if d.fault == nil {
		return nil
	}
	return web.Message(d.fault)
}

// read takes in the form. It fails on an upload or a size that cannot be used, and then keeps the plan that there was.
func (d *planDraft) read(c *office.Call) error {
	if strings.HasPrefix(c.Header.Get("Content-Type"), "multipart/") {
		if err := c.ParseUpload(maxPlanMegabytes); err != nil {
			return err
		}
	}
	sent := c.PostForm
	d.Rows, d.PerRow, d.Replaces, d.TextWas = sent.Get("rows"), sent.Get("per_row"), sent.Get("replaces"), sent.Get("was.plan")
	var seats []catalog.Seat
	switch {
	case sent.Has("plan"):
		d.write(sent.Get("plan"))
	case sent.Get("seats") != "":
		if json.Unmarshal([]byte(sent.Get("seats")), &seats) != nil {
			return fault.New(fault.Invalid, "the plan could not be read; upload it again")
		}
		d.draw(seats)
	}
	if sent.Has("edit") {
		d.point(sent)
	}
	if sent.Get("step") == "fill" {
		return d.fill()
	}
	files, err := c.Files("file")
	if len(files) == 0 {
		if sent.Get("step") == "upload" {
			return cmp.Or(err, error(fault.New(fault.Invalid, "choose a file first")))
		}
		return err
	}
	seats, err = importer.ReadPretix(files[0], knownClasses(c.Cinema.Policies))
	if err == nil {
		d.draw(seats)
		d.JustUploaded = true
	}
	return err
}

// tidyPlan gives text the form in which it comes back from a browser unchanged.
func tidyPlan(text string) string {
	return strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), " \t\n")
}

func (d *planDraft) write(text string) {
	d.Text, d.Drawn, d.Seats = tidyPlan(text), false, ""
	d.plan, d.fault = d.policies.ParsePlan(d.Text)
	if onLine, ok := errors.AsType[*catalog.PlanError](d.fault); ok {
		d.fault = fault.New(fault.Invalid, "line %d: %v", onLine.Line, onLine.Err)
	}
}

// withoutLine is for a manager who points, and is not looking at the text.
func withoutLine(err error) error {
	if onLine, ok := errors.AsType[*catalog.PlanError](err); ok {
		return onLine.Err
	}
	return err
}

func (d *planDraft) draw(seats []catalog.Seat) {
	encoded, _ := json.Marshal(seats) // Layout refuses what cannot be encoded
	d.Text, d.Drawn, d.Seats = "", true, string(encoded)
	d.plan, d.fault = catalog.Screen{Seats: seats}.Layout()
}

// fill writes a plan of equal rows.
func (d *planDraft) fill() error {
	rows, _ := strconv.Atoi(strings.TrimSpace(d.Rows))
	seats, _ := strconv.Atoi(strings.TrimSpace(d.PerRow))
	if min(rows, seats) < 1 || max(rows, seats) > maxGridSide {
		return fault.New(fault.Invalid, "the rows, and the seats in each, must be whole numbers from 1 to %d", maxGridSide)
	}
	var grid plantext.Grid
	row := plantext.Row{Cells: slices.Repeat([]plantext.Cell{{Letter: plantext.Regular}}, seats)}
	for range rows {
		row.Label = planedit.NextLabel(row.Label)
		grid.Rows = append(grid.Rows, row)
	}
	d.write(grid.String())
	return nil
}

// changed returns the plan in one of its two forms, or in neither if it was left as it was.
func (d *planDraft) changed() (text string, seats []catalog.Seat) {
	switch {
	case d.Seats != "":
		return "", d.plan.Seats()
	case d.Drawn || office.Digest(d.Text) == d.TextWas:
		return "", nil
	}
	return d.Text, nil
}

func (d *planDraft) classes() []string {
	if d.plan == nil {
		return nil
	}
	return d.plan.Classes()
}
