package i18n

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

// catalogue has a language's wordings by their ids. A plural's id is its English for "other".
type catalogue map[string]entry

type entry struct {
	other string
	// forms has a plural's wordings by CLDR category.
	forms map[string]string
}

// parseCatalogue reads TOML whose keys are ids, and whose values are wordings or tables of plural forms.
// An empty wording is one that is still to be translated.
func parseCatalogue(file []byte) (catalogue, error) {
	if !utf8.Valid(file) {
		return nil, errors.New("save the file as UTF-8")
	}
	var values map[string]any
	err := toml.Unmarshal(bytes.TrimPrefix(file, []byte("\uFEFF")), &values)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	parsed := make(catalogue, len(values))
	problems := []error{err}
	for _, id := range slices.Sorted(maps.Keys(values)) {
		entry, err := parseEntry(id, values[id])
		if err != nil {
			problems = append(problems, fmt.Errorf("%q: %w", id, err))
		} else if entry.other != "" {
			parsed[id] = entry
		}
	}
	return parsed, errors.Join(problems...)
}

func parseEntry(id string, value any) (entry, error) {
	if wording, plain := value.(string); plain {
		return entry{other: wording}, checkWording(id, wording, true)
	}
	table, _ := value.(map[string]any)
	if table["other"] == nil {
		return entry{}, errors.New(`give a text in quotes, or plural forms such as { one = "…", other = "…" }`)
	}
	forms := make(map[string]string, len(table))
	for category, form := range table {
		wording, plain := form.(string)
		if !plain || !slices.Contains(slices.Collect(maps.Values(categoryNames)), category) {
			return entry{}, fmt.Errorf("%s is not a text for zero, one, two, few, many or other", category)
		}
		if err := checkWording(id, wording, category == "other"); err != nil {
			return entry{}, err
		}
		forms[category] = wording
	}
	return entry{other: forms["other"], forms: forms}, nil
}

var (
	verbs = regexp.MustCompile(`%[-+#0]*\d*(?:\.\d*)?(?:\[(\d+)\])?(.?)`)
	tags  = regexp.MustCompile(`</?[a-zA-Z][^>]*>?`)
)

// checkWording refuses a wording that would garble its arguments or change a page's markup.
// Unless it must be whole, it may leave out a number, as "one seat" does.
func checkWording(id, wording string, whole bool) error {
	if wording == "" {
		return nil
	}
	english := withoutHint(id)
	want, got := arguments(english), arguments(wording)
	for position, kind := range got {
		if want[position] != kind {
			return fmt.Errorf("%q has a %% that the English has not: keep each one's letter, and write %%%% for the sign itself", wording)
		}
	}
	for position, kind := range want {
		if got[position] == "" && (whole || kind != "d") {
			return fmt.Errorf("%q leaves out argument %d", wording, position)
		}
	}
	if !slices.Equal(markupOf(english), markupOf(wording)) {
		return fmt.Errorf("%q must have the same HTML tags as the English", wording)
	}
	return nil
}

// arguments returns the kind of each verb by the position of its argument, from 1.
func arguments(wording string) map[int]string {
	kinds := map[int]string{}
	position := 0
	for _, verb := range verbs.FindAllStringSubmatch(wording, -1) {
		kind := cmp.Or(verb[2], "none")
		if kind == "%" {
			continue
		}
		if kind == "q" || kind == "v" {
			kind = "s"
		}
		position++
		if verb[1] != "" {
			position, _ = strconv.Atoi(verb[1])
		}
		if earlier := kinds[position]; earlier != "" && earlier != kind {
			kind = "mixed"
		}
		kinds[position] = kind
	}
	return kinds
}

func markupOf(wording string) []string {
	return slices.Sorted(slices.Values(tags.FindAllString(verbs.ReplaceAllString(wording, "%"), -1)))
}

// CountArguments says how many arguments a message takes.
func CountArguments(id string) int { return len(arguments(withoutHint(id))) }

// WithoutVerbs is a message without the places for its arguments.
func WithoutVerbs(id string) string { return verbs.ReplaceAllString(id, "") }
