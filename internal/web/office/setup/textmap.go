package setup

import (
	"maps"
	"slices"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// textMap is a list of two columns, which are named after their labels, for a map from text to text.
func textMap[M ~map[string]string](name string, label i18n.Text, keys, values column, texts *M) *field {
	type entry struct{ key, value string }
	var entries []entry
	for _, key := range slices.Sorted(maps.Keys(*texts)) {
		entries = append(entries, entry{key, (*texts)[key]})
	}

	return rowsOf(name, label, entries, func(e *entry) []*field {
		return []*field{text(keys.name, keys.label, &e.key).required(), text(values.name, values.label, &e.value).required()}
	}, func(changed []entry) error {
		*texts = nil
		if len(changed) > 0 {
			*texts = M{}
		}
		for _, e := range changed {
			if (*texts)[e.key] != "" {
				return fault.New(fault.Invalid, "%q is there twice", e.key)
			}
			(*texts)[e.key] = e.value
		}
		return nil
	})
}

// column is one of the two of a textMap.
type column struct {
	name  string
	label i18n.Text
}
