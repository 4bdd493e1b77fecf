// Package settings describes each of a cinema's settings once. Its [Table] drives the defaults, the checks,
// the venue file, the API, the office's forms and the summary of changes.
//
// To add a setting, give catalog.Policies a field and the table a row. The field's type is the setting's kind:
//
//	time.Duration    a length of time
//	int              a count from 1 up
//	catalog.Percent  a percentage
//	bool             yes or no
//	string           a line of text, of up to Max characters or else 64
//	*time.Duration   a time of day
//	*time.Weekday    a day of the week
//
// Each list and struct is a kind of its own. A new kind needs a case wherever [Setting.UnknownKind] is called.
package settings

import (
	"fmt"
	"iter"
	"reflect"
	"strings"
	"sync"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Section is a group of settings under one heading of a form.
type Section struct {
	Tab         string
	Title, Hint i18n.Text
	Settings    []Setting
}

// Setting describes a field of catalog.Policies.
type Setting struct {
	// Key is the field's JSON name, and the setting's in files and forms. The API adds "_seconds" for a time.
	Key string
	// Default takes the place of an empty field, so a length of time that has one cannot be zero.
	// Min and Max bound a number or a time. All three are converted to the field's type, and nil is zero.
	Default, Min, Max any
	// FitsBooking bounds a count by max_seats from below, in place of Max. FitsHold bounds a length of time by hold.
	FitsBooking, FitsHold bool
	// InWords has the form take a length of time as "2 hours", in place of a number of minutes.
	InWords bool
	// Paragraph has the form give a text several rows.
	Paragraph bool
	// Label and Hint are for the form, whose Placeholder says what an empty input means.
	Label, Hint, Placeholder i18n.Text
	// APIDoc is the description in the OpenAPI document.
	APIDoc string
}

// Of yields each setting with a pointer to its field in a *catalog.Policies.
// It cannot name that type, since the catalog imports this package.
func Of(policies any) iter.Seq2[*Setting, any] {
	return func(yield func(*Setting, any) bool) {
		for _, section := range Table {
			for i := range section.Settings {
				s := &section.Settings[i]
				if !yield(s, s.Field(policies)) {
					return
				}
			}
		}
	}
}

// Field returns a pointer to the setting's field in a *catalog.Policies.
func (s *Setting) Field(policies any) any {
	v := reflect.ValueOf(policies).Elem()
	return v.FieldByIndex(FieldIndexes(v.Type())[s.Key]).Addr().Interface()
}

// FillIn gives an empty field its default. A pointer stays nil, and is read with [ValueOf].
func (s *Setting) FillIn(field any) {
	v := reflect.ValueOf(field).Elem()
	if s.Default != nil && v.IsZero() && v.Kind() != reflect.Pointer {
		v.Set(reflect.ValueOf(s.Default).Convert(v.Type()))
	}
}

// ValueOf returns what a pointer field holds, or the default if it is nil.
func ValueOf[T any](s *Setting, field **T) T {
	if *field == nil {
		return as[T](s.Default)
	}
	return **field
}

// Bounds returns a setting's Min and Max.
func Bounds[T any](s *Setting) (least, most T) { return as[T](s.Min), as[T](s.Max) }

func as[T any](value any) (converted T) {
	if value == nil {
		return converted
	}
	return reflect.ValueOf(value).Convert(reflect.TypeFor[T]()).Interface().(T)
}

// UnknownKind is what to panic with at a field whose type has no case, so that any test that comes by fails.
func (s *Setting) UnknownKind(field any) string {
	return fmt.Sprintf("the setting %s needs a case for %T here", s.Key, field)
}

var fieldIndexes sync.Map // by reflect.Type

// FieldIndexes locates the fields of a struct type by their JSON names, with those of the structs that it embeds.
func FieldIndexes(t reflect.Type) map[string][]int {
	if cached, found := fieldIndexes.Load(t); found {
		return cached.(map[string][]int)
	}
	indexes := map[string][]int{}
	for _, field := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key != "" && key != "-" {
			indexes[key] = field.Index
		}
	}
	fieldIndexes.Store(t, indexes)
	return indexes
}
