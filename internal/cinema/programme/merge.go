package programme

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// versions are the three of one thing that an import merges: as it is stored, as the last import gave it, and as this one does.
type versions struct {
	source              string
	name                i18n.Text
	stored, last, given values
	// unsure is as in [catalogstore.ImportRecord].
	unsure []string
}

// changed reports whether the import says something new about a key.
func (v versions) changed(key string) bool {
	if v.given[key] == nil && slices.Contains(v.unsure, key) {
		return false // the last import may well have left it out too
	}
	return !v.given.agrees(v.last, key) || v.given[key] == (explicitDefault{}) && v.last[key] == nil
}

// edited reports whether a key has been changed since the last import, or may have been.
func (v versions) edited(key string) bool {
	return !v.stored.agrees(v.last, key) || slices.Contains(v.unsure, key)
}

// merge returns the stored values with those that the import has changed, and the keys of those that stay unlike the import's.
// Describe says what other values would change about the stored thing.
func (d *draft) merge(v versions, describe func(values) differences) (merged values, kept []string) {
	var taken, conflicts []string
	for _, key := range keysOf(v.stored, v.given) {
		switch {
		case v.stored.agrees(v.given, key):
		case !v.changed(key):
			kept = append(kept, key)
		case v.edited(key):
			conflicts = append(conflicts, key)
		default:
			taken = append(taken, key)
		}
	}
	if len(conflicts) > 0 {
		conflict := i18n.Message("%s has %s as set in the office or through the API, and the import would change that: %s",
			v.name, strings.Join(conflicts, ", "), describe(v.stored.with(v.given, conflicts)))
		if d.overwrites(v.source, conflict) {
			taken = append(taken, conflicts...)
		} else {
			kept = append(kept, conflicts...)
		}
	}
	if len(kept) > 0 {
		d.noteAt(v.source, "%s keeps what was set in the office or through the API: %s", v.name, strings.Join(kept, ", "))
	}
	return v.stored.with(v.given, taken), kept
}

// staysRemoved decides on a thing that an earlier import gave, and that is not stored.
func (d *draft) staysRemoved(v versions) bool {
	removed := i18n.Message("%s was removed in the office or through the API", v.name)
	if slices.ContainsFunc(keysOf(v.last, v.given), v.changed) && d.overwrites(v.source, i18n.Message("%s, and this would bring it back", removed)) {
		return false
	}
	d.noteAt(v.source, "%s, and stays so until it is added there again", removed)
	return true
}

// overwrites resolves a conflict, and reports whether the import wins.
func (d *draft) overwrites(source string, conflict i18n.Text) bool {
	switch d.onConflict {
	case catalog.OverwriteEdits:
		d.noteAt(source, "a conflict goes to the import: %s", conflict)
		return true
	case catalog.KeepEdits:
	default:
		d.problems = append(d.problems, catalog.NewProblem(source, catalog.ConflictField, "a conflict: %s", conflict))
	}
	return false
}

func (d *draft) noteAt(source, message string, args ...any) {
	if source == "" {
		d.note(message, args...)
		return
	}
	d.note("%s: %s", source, i18n.Message(message, args...))
}

// merging reports whether the changes are an import. Any others are an edit, and hold as they are given.
func (d *draft) merging() bool { return d.onConflict != "" }

// recordKey names a record of imports. The migration that began them spells the keys out too.
func recordKey(parts ...any) string {
	words := make([]string, len(parts))
	for i, part := range parts {
		if id, isID := part.(catalog.ID); isID {
			part = int64(id)
		}
		words[i] = fmt.Sprint(part)
	}
	return strings.Join(words, " ")
}

// loadRecords reads what earlier imports have left under these keys, for [draft.lastImport].
func (d *draft) loadRecords(ctx context.Context, keys ...string) error {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return d.sought[key] })
	for _, key := range keys {
		d.sought[key] = true
	}
	records, err := d.tx.ImportRecords(ctx, keys)
	maps.Copy(d.records, records)
	return err
}

// lastImport decodes the first of these records that exists.
func (d *draft) lastImport(into any, keys ...string) (unsure []string, found bool) {
	for _, key := range keys {
		if record, found := d.records[key]; found {
			_ = json.Unmarshal([]byte(record.Given), into) // it was written from the same type
			return record.Unsure, true
		}
	}
	return nil, false
}

// record leaves what is given for the next import to compare with.
func (d *draft) record(given any, keys ...string) {
	encoded := encode(given)
	for _, key := range keys {
		if record := d.records[key]; record.Given != encoded || len(record.Unsure) > 0 {
			d.writes.Imported[key] = encoded
		}
	}
}
