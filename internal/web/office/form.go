package office

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// digestPrefix begins the name under which a field's digest is sent.
const digestPrefix = "was."

// Digest stands for what a field holds when its page is drawn. Sent back beside the field,
// it tells what was typed from what was merely shown, so that a form never undoes a later change.
func Digest(value string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(value))) }

// Edit is what a form has done to a field.
type Edit int

// A Conflict is a change to a field that somebody else has changed too.
const (
	Untouched Edit = iota
	Changed
	Conflict
)

// EditOf compares what was typed in a field with its digest, and with what is stored by now.
func EditOf(sent url.Values, name, typed, stored string) Edit {
	switch was := sent.Get(digestPrefix + name); {
	case typed == stored, was == Digest(typed), was == "" && !sent.Has(name):
		return Untouched
	case was != "" && was != Digest(stored):
		return Conflict
	}
	return Changed
}

// ConflictWith explains a [Conflict], after the field's label.
func ConflictWith(stored i18n.Text) i18n.Text {
	if stored.String() == "" {
		return i18n.Message("was changed by somebody else meanwhile, to nothing; save again to replace that with yours")
	}
	return i18n.Message("was changed by somebody else meanwhile, to “%.300s”; save again to replace that with yours", stored)
}

// Quoted is a field's label as a message names it.
func (c *Call) Quoted(label i18n.Text) string { return c.Language.T("“%s”", label) }

// Field is an input of a [Form].
type Field struct {
	Name  string
	Label i18n.Text
	// Stored has its value, or each of its ticked boxes.
	Stored []string
	// Text words the stored value, where that does not speak for itself.
	Text string
}

// Input is a field with one value.
func Input(name string, label i18n.Text, stored string) Field {
	return Field{Name: name, Label: label, Stored: []string{stored}}
}

// Form edits something that is stored. Its values begin as the stored ones.
type Form struct {
	url.Values
	fields []Field
}

// NewForm returns a form whose template must have [Form.Digests] in it.
func NewForm(fields ...Field) Form {
	f := Form{url.Values{}, fields}
	for _, field := range fields {
		f.Values[field.Name] = field.Stored
	}
	return f
}

// Digests are the hidden inputs that go with the fields.
func (f Form) Digests() template.HTML {
	var inputs strings.Builder
	for _, field := range f.fields {
		name := template.HTMLEscapeString(digestPrefix + field.Name)
		fmt.Fprintf(&inputs, `<input type="hidden" name="%s" value="%s">`, name, Digest(canonical(field.Stored)))
	}
	return template.HTML(inputs.String())
}

// Merge takes in the fields that were changed. It takes those in conflict too, to be shown again, and refuses them as [catalog.Problems].
func (f Form) Merge(sent url.Values) error {
	var conflicts catalog.Problems
	for _, field := range f.fields {
		stored := canonical(field.Stored)
		edit := EditOf(sent, field.Name, canonical(sent[field.Name]), stored)
		if edit != Untouched {
			f.Values[field.Name] = sent[field.Name]
		}
		if edit == Conflict {
			conflicts.Add("", "“%s” %s.", field.Label, ConflictWith(i18n.Raw(cmp.Or(field.Text, stored))))
		}
	}
	return conflicts.Err()
}

// Change returns the new value of a field that [Form.Merge] has changed, and otherwise nil.
func (f Form) Change(name string) *string {
	i := slices.IndexFunc(f.fields, func(field Field) bool { return field.Name == name })
	if value := canonical(f.Values[name]); value != canonical(f.fields[i].Stored) {
		return &value
	}
	return nil
}

// canonical is a field's value as it is before and after a trip through a browser.
func canonical(values []string) string {
	joined := strings.Join(slices.Sorted(slices.Values(values)), "\n")
	return strings.TrimSpace(strings.ReplaceAll(joined, "\r\n", "\n"))
}

// Typed returns a field of the form that was posted, without the space that comes with pasting.
func (c *Call) Typed(field string) string { return strings.TrimSpace(c.PostFormValue(field)) }
