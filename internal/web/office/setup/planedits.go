package setup

import (
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"unicode"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/planedit"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/plantext"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/seatmap"
)

// point makes the edit that the manager has pointed out. One that would spoil the plan is refused, and changes nothing.
func (d *planDraft) point(sent url.Values) {
	edited, err := d.edited(sent)
	if err == nil {
		_, err = edited.LayoutWith(d.policies)
	}
	switch {
	case err != nil:
		d.Refusal = web.Message(withoutLine(err))
	case d.Drawn:
		d.draw(edited.Seats)
	default:
		d.write(edited.Plan)
	}
}

func (d *planDraft) edited(sent url.Values) (catalog.Screen, error) {
	if d.plan == nil {
		return catalog.Screen{}, fault.New(fault.Invalid, "mend the plan's text first")
	}
	edit, err := readEdit(sent, d.policies)
	if err != nil {
		return catalog.Screen{}, fault.New(fault.Invalid, "%v", err)
	}
	sheet, err := planedit.Open(d.plan, d.Text, d.policies)
	if err != nil {
		return catalog.Screen{}, err
	}
	return sheet.Apply(edit)
}

func readEdit(sent url.Values, policies catalog.Policies) (e planedit.Edit, err error) {
	e.Action = planedit.Action(sent.Get("edit"))
	e.Class, _ = knownClasses(policies).Class(sent.Get("edit.class"))
	e.Names = strings.FieldsFunc(sent.Get("edit.names"), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	for written := range strings.FieldsSeq(sent.Get("edit.places")) {
		var at planedit.Place
		if _, err := fmt.Sscanf(written, "%d,%d", &at.Row, &at.Column); err != nil {
			return e, fault.New(fault.Invalid, "%.20q is no place in the plan", written)
		}
		e.Places = append(e.Places, at)
	}
	if e.Action == planedit.Number || e.Action == planedit.NumberAll {
		words := strings.Fields(sent.Get("edit.order"))
		if first := strings.TrimSpace(sent.Get("edit.first")); first != "" {
			words = append(words, "from", first)
		}
		e.Numbering, err = plantext.ParseNumbering(words)
	}
	return e, err
}

// Palette is the classes to paint with.
func (e *editor) Palette() seatmap.Palette { return seatmap.PaletteOf(e.plan, e.Cinema) }

// Canvas is the plan to point at.
func (e *editor) Canvas(l *i18n.Language) template.HTML {
	if e.plan == nil {
		return ""
	}
	sheet, err := planedit.Open(e.plan, e.Text, e.policies)
	if err != nil {
		return template.HTML(`<p id="cells" data-width="400" data-height="200">` + template.HTMLEscapeString(web.Message(err).In(l)) + `</p>`)
	}
	return seatmap.Canvas(l, sheet, e.plan, e.Palette())
}
