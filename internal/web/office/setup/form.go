package setup

import (
	"errors"
	"iter"
	"net/url"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// form shows the fields of one value, and writes back to it what was changed in them.
// As in an [office.Form], each field is sent along with its [office.Digest].
type form []section

type section struct {
	Title, Hint i18n.Text
	Fields      []*field
}

// field is one input, or a list with a row of inputs for each entry. Its name is its path in a [catalog.Problem].
type field struct {
	Name                           string
	Label, Hint, Unit, Placeholder i18n.Text
	// Kind is the type of an input, or "decimal", "select", "checks", "lines" or "list".
	Kind     string
	Options  []option
	Required bool
	// HiddenUntilRefused is set for a field that appears only once a refusal is about it.
	HiddenUntilRefused bool
	// Value has a line for each of several choices or names.
	Value  string
	Errors []string

	set func(typed string) error
	// lengthOfTime is set if Value is one in English, which is shown and typed in the member's language.
	lengthOfTime bool
	// was is the digest that came with the form.
	was     string
	changed bool
	list    *list
}

type option struct {
	Value string
	Label i18n.Text
}

// Was is the digest to send along with the field.
func (f *field) Was() string {
	if f.was == "" {
		return office.Digest(f.Value)
	}
	return f.was
}

// Shown reports whether the field is on the page.
func (f *field) Shown() bool { return !f.HiddenUntilRefused || f.Value != "" || len(f.Errors) > 0 }

// Has reports whether an option is chosen.
func (f *field) Has(value string) bool { return strings.Contains("\n"+f.Value+"\n", "\n"+value+"\n") }

func (f form) fields() iter.Seq[*field] {
	return func(yield func(*field) bool) {
		for _, s := range f {
			for _, one := range s.Fields {
				if !yield(one) {
					return
				}
			}
		}
	}
}

// read takes in what was sent. Its refusal is [catalog.Problems].
func (f form) read(sent url.Values) error {
	var problems catalog.Problems
	for one := range f.fields() {
		typed, stored := one.typed(sent, one.Name), one.Value
		switch edit := office.EditOf(sent, one.Name, typed, stored); {
		case edit == office.Untouched && (stored != "" || !one.Required):
		case edit == office.Conflict:
			one.was, one.Value = office.Digest(stored), typed
			problems = append(problems, catalog.FieldProblem("", one.Name, "%s", office.ConflictWith(one.summary(stored))))
		default:
			one.was, one.Value, one.changed = office.Digest(stored), typed, true
			problems = append(problems, one.accept(one.Name, typed)...)
		}
	}
	return problems.Err()
}

// typed is what was sent under a name, in the form of Value.
func (f *field) typed(sent url.Values, name string) string {
	if f.list != nil {
		return f.list.typed(sent, name)
	}
	var lines []string
	for line := range strings.Lines(strings.Join(sent[name], "\n")) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	typed := strings.Join(lines, "\n")
	for _, l := range i18n.All() {
		if f.lengthOfTime && l.Office {
			typed = walltime.Reword(typed, l, i18n.Source)
		}
	}
	return typed
}

// In is the value as an input shows it.
func (f *field) In(l *i18n.Language) string {
	if f.lengthOfTime {
		return walltime.Reword(f.Value, i18n.Source, l)
	}
	return f.Value
}

func (f *field) accept(name, typed string) catalog.Problems {
	if typed == "" && f.Required {
		return catalog.Problems{catalog.FieldProblem("", name, "is missing")}
	}
	err := f.set(typed)
	if several, ok := errors.AsType[catalog.Problems](err); ok || err == nil {
		return several
	}
	return catalog.Problems{catalog.FieldProblem("", name, "%v", err)}
}

// saved says which fields were changed.
func (f form) saved() i18n.Text {
	if changes := f.changes(); changes != nil {
		return i18n.Message("Saved: %s", changes)
	}
	return i18n.Message("Nothing was changed")
}

// savedFor is saved for a form about something that has a name.
func (f form) savedFor(name string) i18n.Text {
	if changes := f.changes(); changes != nil {
		return i18n.Message("%s: saved: %s", name, changes)
	}
	return i18n.Message("%s: nothing was changed", name)
}

// changes lists the labels of the fields that were changed, and is nil if none was.
func (f form) changes() i18n.Text {
	var labels []i18n.Text
	for one := range f.fields() {
		if one.changed {
			labels = append(labels, one.Label)
		}
	}
	if len(labels) == 0 {
		return nil
	}
	return func(l *i18n.Language) string {
		list := i18n.Commas(labels).In(l)
		if strings.HasPrefix(l.Tag, "en") { // German's nouns, for one, keep their capitals
			return strings.ToLower(list)
		}
		return list
	}
}

// editing returns the step of an operation that applies the request to a stored value. It leaves the form in shown.
func editing[T any](c *office.Call, shown *form, build func(*T) form) func(*T) error {
	return func(value *T) error {
		*shown = build(value)
		return shown.read(c.PostForm)
	}
}

// refuse shows a form, with each of err's problems in a manager's words above it and beside its field. The error may be nil.
func (f form) refuse(c *office.Call, err error, page *web.Page, view any) error {
	if f == nil {
		return err
	}
	if problems, ok := errors.AsType[catalog.Problems](err); ok {
		var explained catalog.Problems
		for _, p := range problems {
			explained.Add("", "%s", f.explain(c.Language, p))
		}
		err = explained
	}
	return c.Answer(err, page, view)
}

func (f form) explain(l *i18n.Language, p catalog.Problem) string {
	at, label := f.find(p.Field)
	message := i18n.Of(p).In(l)
	if rest, named := strings.CutPrefix(message, p.Field+" "); named && at != nil {
		message = label.In(l) + " " + rest
		if rest[0] == '"' {
			message = label.In(l) + ": " + rest
		}
	}
	message = display.Label(message) + "."
	if at != nil {
		at.Errors = append(at.Errors, message)
	}
	return message
}

// find returns the input that a problem's path leads to, and what to call it.
func (f form) find(path string) (at *field, label i18n.Text) {
	for one := range f.fields() {
		for i, row := range one.Rows() {
			for _, cell := range row {
				if cell.Name == path {
					return cell, i18n.Message("%s, row %d: “%s”", one.Label, i+1, cell.Label)
				}
			}
		}
		if one.Name == path {
			return one, i18n.Message("“%s”", one.Label)
		}
		if entry, within := strings.CutPrefix(path, one.Name+"."); within && one.list != nil {
			return one, i18n.Message("%s: “%s”", one.Label, entry)
		}
	}
	return nil, nil
}
