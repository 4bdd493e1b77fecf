package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// document is a venue file being read.
type document struct {
	sources sources
	// figures has the text of the bare numbers whose last zeros may matter, such as 5.000, by their paths.
	figures  map[string]string
	problems catalog.Problems
	// refused has the paths of the values that have a problem already.
	refused map[string]bool
}

// table hands out the values of a TOML table by key, as the type that is asked for.
// A value of another type is a problem and reads as absent, so that reading goes on to the end.
type table struct {
	*document
	path   string
	values map[string]any
	asked  []string
}

// read calls each with a table, and then refuses the keys that it did not ask for.
func (d *document) read(path string, values map[string]any, each func(*table)) {
	t := &table{document: d, path: path, values: values}
	each(t)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(t.asked, key) {
			d.problems.Add(t.source(key), "unknown key %.80q; the keys here are %s", key, strings.Join(t.asked, ", "))
		}
	}
}

func (t *table) source(key string) string { return t.sources.of(strings.ToLower(join(t.path, key))) }

func (t *table) refuse(key, message string, args ...any) {
	t.problems.Add(t.source(key), "%s %s", key, i18n.Message(message, args...))
	t.refused[strings.ToLower(join(t.path, key))] = true
}

func (t *table) value(key string) any {
	if !slices.Contains(t.asked, key) {
		t.asked = append(t.asked, key)
	}
	return t.values[key]
}

func (t *table) has(key string) bool { return t.value(key) != nil }

// scalar writes a single value as text, so that 200 and "200" are alike.
func scalar(value any) (text string, ok bool) {
	switch v := value.(type) {
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	case string, int64, bool, fmt.Stringer: // the last for dates and times
		return fmt.Sprint(v), true
	}
	return "", false
}

// parsed converts the value under key. Wanted describes what parse takes.
func parsed[T any](t *table, key, message string, parse func(string) (T, bool)) (result T) {
	if !t.has(key) {
		return result
	}
	text, single := scalar(t.value(key))
	converted, ok := parse(cmp.Or(t.figures[strings.ToLower(join(t.path, key))], text))
	if !single || !ok {
		t.refuse(key, "must be %s", i18n.Message(message))
		return result
	}
	return converted
}

// verbatim is text with its spaces and lines.
func (t *table) verbatim(key string) string {
	return parsed(t, key, "text in quotes", func(text string) (string, bool) { return text, true })
}

func (t *table) text(key string) string { return Tidy(t.verbatim(key)) }

func (t *table) flag(key string) bool {
	set, ok := t.value(key).(bool)
	if t.has(key) && !ok {
		t.refuse(key, "must be true or false")
	}
	return set
}

// count is a whole number. Zero would silently mean the default, and so is refused.
func (t *table) count(key string) int64 {
	return parsed(t, key, "a whole number above zero", func(text string) (int64, bool) {
		n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
		return n, err == nil && n > 0
	})
}

func (t *table) percent(key string) catalog.Percent {
	return parsed(t, key, "a number of percent, such as 20", func(text string) (catalog.Percent, bool) {
		n, err := amounts.ParsePercent(text)
		return catalog.Percent(n), err == nil
	})
}

func parseDuration(text string) (time.Duration, bool) {
	d, err := time.ParseDuration(strings.ReplaceAll(strings.ToLower(text), " ", ""))
	return d, err == nil
}

func (t *table) duration(key string) time.Duration {
	return parsed(t, key, `a length of time in hours, minutes or seconds, such as "20m", "1h30m" or "48h"`, parseDuration)
}

func (t *table) positiveDuration(key string) time.Duration {
	return parsed(t, key, `a length of time above zero, in hours, minutes or seconds, such as "5m" or "90s"`,
		func(text string) (time.Duration, bool) {
			d, ok := parseDuration(text)
			return d, ok && d > 0
		})
}

// date is a day as a programme may have it, written as "2031-01-23".
func (t *table) date(key string, opts Options) string {
	written := t.text(key)
	if written == "" {
		return ""
	}
	day, err := parseDate(strings.ToLower(written), opts)
	if err != nil {
		t.refuse(key, "%.60q %v", written, err)
		return ""
	}
	return day.Format(time.DateOnly)
}

// clock is a time of day, as an offset from midnight.
func (t *table) clock(key string) time.Duration {
	return parsed(t, key, `a time of day, such as "18:00"`, func(text string) (time.Duration, bool) {
		if Tidy(text) == "24:00" {
			return 24 * time.Hour, true
		}
		return ParseClock(text)
	})
}

// money is in major units. With an unknown currency, which is a problem of its own, it reads as zero.
func (t *table) money(key string, cinema *catalog.Cinema) int64 {
	text := parsed(t, key, `an amount, such as "9.50"`, func(text string) (string, bool) { return text, text != "" })
	return t.amount(key, text, cinema)
}

func (t *table) amount(key, text string, cinema *catalog.Cinema) int64 {
	if _, err := amounts.Parse("0", cinema.Currency, ""); text == "" || err != nil {
		return 0
	}
	minor, err := amounts.Parse(text, cinema.Currency, cinema.Locale)
	if err != nil {
		t.refuse(key, "%v", err)
	}
	return minor
}

// list returns the entries under key. A single value stands for a list of one.
func (t *table) list(key string) []any {
	if list, ok := t.value(key).([]any); ok || !t.has(key) {
		return list
	}
	return []any{t.value(key)}
}

func (t *table) texts(key string) (texts []string) {
	for _, value := range t.list(key) {
		text, ok := scalar(value)
		if !ok {
			t.refuse(key, `must be a list of text, such as ["one", "two"]`)
			return nil
		}
		texts = append(texts, Tidy(text))
	}
	return texts
}

func (t *table) days(key string) (days []time.Weekday) {
	names := []string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}
	for _, text := range t.texts(key) {
		day := slices.IndexFunc(names, func(name string) bool { return len(text) >= 3 && strings.HasPrefix(name, strings.ToLower(text)) })
		if day < 0 {
			t.refuse(key, "has %.40q, which is none of mon, tue, wed, thu, fri, sat and sun", text)
			return nil
		}
		days = append(days, time.Weekday(day))
	}
	return days
}

// require refuses the absence of keys whose zero would be taken for a value.
func (t *table) require(keys ...string) {
	for _, key := range keys {
		if !t.has(key) {
			t.refuse(key, "is missing")
		}
	}
}

// table reads the table under key, if there is one.
func (t *table) table(key string, each func(*table)) {
	if values, ok := t.value(key).(map[string]any); ok {
		t.read(join(t.path, key), values, each)
	} else if t.has(key) {
		t.refuse(key, "must be a table, such as { key = value }")
	}
}

// tables converts each table in the list under key. An absent list is nil, and an empty one is not.
func tables[T any](t *table, key string, convert func(*table) T) []T {
	if !t.has(key) {
		return nil
	}
	list, isList := t.value(key).([]any)
	converted := []T{}
	for i, value := range list {
		values, isTable := value.(map[string]any)
		if !isTable {
			isList = false
			break
		}
		t.read(item(join(t.path, key), i), values, func(entry *table) { converted = append(converted, convert(entry)) })
	}
	if !isList {
		t.refuse(key, "must be a list of tables: give each a heading in double brackets, or write [{ key = value }]")
	}
	return converted
}

// addProblems records the problems of what was made from t on the lines of their values, except where one has a problem already.
func (t *table) addProblems(problems catalog.Problems) {
	for _, problem := range problems {
		field := strings.ToLower(problem.Field)
		if rest, ok := strings.CutPrefix(field, "screens"); ok {
			field = "screen" + rest
		}
		if !t.refused[join(t.path, field)] {
			problem.Source = t.source(field)
			t.problems = append(t.problems, problem)
		}
	}
}
