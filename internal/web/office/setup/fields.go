package setup

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bojanz/currency"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// bind makes a field for a value. An empty input stands for the zero value, and a parser's error follows the label.
func bind[T comparable](name string, label i18n.Text, kind string, value *T, write func(T) string, parse func(string) (T, error)) *field {
	var zero T
	f := &field{Name: name, Label: label, Kind: kind, set: func(typed string) (err error) {
		*value = zero
		if typed != "" {
			*value, err = parse(typed)
		}
		return err
	}}
	if *value != zero {
		f.Value = write(*value)
	}
	return f
}

func (f *field) hint(message string) *field {
	f.Hint = i18n.Message(message)
	return f
}

func (f *field) unit(message string) *field {
	f.Unit = i18n.Message(message)
	return f
}

// symbol is a unit that is the same in every language.
func (f *field) symbol(text string) *field {
	f.Unit = i18n.Raw(text)
	return f
}

// placeholder says what an empty input stands for.
func (f *field) placeholder(message string, args ...any) *field {
	f.Placeholder = i18n.Message(message, args...)
	return f
}

// example is a placeholder that is typed alike in every language.
func (f *field) example(text string) *field {
	f.Placeholder = i18n.Raw(text)
	return f
}

func (f *field) required() *field {
	f.Required = true
	return f
}

// orZero shows a zero that is meant, as the price of something free.
func (f *field) orZero(zero string) *field {
	f.Value = cmp.Or(f.Value, zero)
	return f.required()
}

// then adds a step that follows the setting of the value.
func (f *field) then(step func(typed string) error) *field {
	set := f.set
	f.set = func(typed string) error {
		if err := set(typed); err != nil {
			return err
		}
		return step(typed)
	}
	return f
}

func text(name string, label i18n.Text, value *string) *field {
	return bind(name, label, "text", value, strings.Clone, func(typed string) (string, error) { return typed, nil })
}

// paragraph is text with room to read it. Its line breaks become spaces.
func paragraph(name string, label i18n.Text, value *string) *field {
	return bind(name, label, "lines", value, strings.Clone, func(typed string) (string, error) { return names.Tidy(typed), nil })
}

// nameList has a name to a line.
func nameList(name string, label i18n.Text, value *catalog.Names) *field {
	write := func(list catalog.Names) string { return string(list) }
	return bind(name, label, "lines", value, write, func(typed string) (catalog.Names, error) { return catalog.Names(typed), nil })
}

func date(name string, label i18n.Text, value *string) *field {
	f := text(name, label, value)
	f.Kind = "date"
	return f
}

// currencyCode leaves it to the change to bring any amounts along.
func currencyCode(code string, change func(to string)) *field {
	return &field{Name: "currency", Label: i18n.Message("Currency"), Kind: "text", Value: code, Required: true, set: func(typed string) error {
		change(strings.ToUpper(typed))
		return nil
	}}
}

func money(name string, label i18n.Text, value *int64, code *string, locale string) *field {
	write := func(minor int64) string { return amounts.Write(minor, *code) }
	return bind(name, label, "decimal", value, write, func(typed string) (int64, error) {
		if *code == "" || !currency.IsValid(*code) {
			return 1, nil // the currency is what will be refused
		}
		return amounts.Parse(typed, *code, locale)
	}).symbol(*code)
}

func writeNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func percent(name string, label i18n.Text, value *catalog.Percent) *field {
	write := func(p catalog.Percent) string { return writeNumber(float64(p)) }
	return bind(name, label, "decimal", value, write, func(typed string) (catalog.Percent, error) {
		n, err := amounts.ParsePercent(typed)
		return catalog.Percent(n), err
	}).symbol("%")
}

// signed gives a number an input with a minus sign, which a phone's keypad for decimals lacks.
func (f *field) signed() *field {
	f.Kind = "text"
	return f
}

// count is a limit, which is left empty for none.
func count[T int | int64](name string, label i18n.Text, value *T) *field {
	return bind(name, label, "decimal", value, func(n T) string { return fmt.Sprint(n) }, func(typed string) (T, error) {
		n, err := strconv.ParseInt(typed, 10, 32)
		if err != nil || n < 1 {
			return 0, fault.New(fault.Invalid, "must be a whole number from 1 up, not %.40q", typed)
		}
		return T(n), nil
	})
}

func check(name string, label i18n.Text, value *bool) *field {
	return bind(name, label, "checkbox", value, func(bool) string { return "yes" }, func(string) (bool, error) { return true, nil })
}

func lines(name string, label i18n.Text, values *[]string) *field {
	return &field{Name: name, Label: label, Kind: "lines", Value: strings.Join(*values, "\n"), set: func(typed string) error {
		*values = strings.FieldsFunc(typed, func(r rune) bool { return r == '\n' })
		return nil
	}}
}

// checks chooses any of the options, which it keeps in their order.
func checks(name string, label i18n.Text, options []option, chosen []string, keep func([]string) error) *field {
	var ticked []string
	for _, o := range options {
		if slices.Contains(chosen, o.Value) {
			ticked = append(ticked, o.Value)
		}
	}
	f := lines(name, label, &ticked).then(func(string) error {
		for _, value := range ticked {
			if !slices.ContainsFunc(options, func(o option) bool { return o.Value == value }) {
				return fault.New(fault.Invalid, "has no choice %.40q", value)
			}
		}
		return keep(ticked)
	})
	f.Kind, f.Options = "checks", options
	return f
}

// choice chooses one of the options.
func choice(name string, label i18n.Text, options []option, chosen string, keep func(string)) *field {
	f := checks(name, label, options, []string{chosen}, func(values []string) error {
		if len(values) != 1 {
			return fault.New(fault.Invalid, "needs one choice")
		}
		keep(values[0])
		return nil
	})
	f.Kind = "select"
	return f
}

// weekdays has the days from Monday, named in so many letters at most.
func weekdays(name func(time.Weekday) i18n.Text) (options []option) {
	for i := range 7 {
		day := time.Weekday((i + 1) % 7)
		options = append(options, option{writeWeekday(day), name(day)})
	}
	return options
}

func writeWeekday(day time.Weekday) string { return strconv.Itoa(int(day)) }

func parseWeekday(option string) time.Weekday { return time.Weekday(option[0] - '0') }

func days(label i18n.Text, value *[]time.Weekday) *field {
	var chosen []string
	for _, day := range *value {
		chosen = append(chosen, writeWeekday(day))
	}
	return checks("days", label, weekdays(i18n.ShortWeekday), chosen, func(ticked []string) error {
		*value = nil
		for _, day := range ticked {
			*value = append(*value, parseWeekday(day))
		}
		return nil
	})
}

var durationPart = regexp.MustCompile(`^(\d[\d.,]*) *(?:(d)(?:ays?)?|(h)(?:ours?|rs?)?|(m)(?:in(?:ute)?s?)?|(s)(?:ec(?:ond)?s?)?)(?:,| |and)*`)

// parseDuration reads what walltime.InWords writes, and shorter forms such as "1h30m". It never guesses the unit of a number but zero.
func parseDuration(typed string) (time.Duration, error) {
	var total float64
	for rest := strings.ToLower(typed); rest != "" && typed != "0"; {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil {
			return 0, fault.New(fault.Invalid, "must be a length of time such as “2 hours” or “20 minutes”, not %.40q", typed)
		}
		n, err := amounts.ParseNumber(part[1])
		if err != nil {
			return 0, err
		}
		for i, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second} {
			if part[2+i] != "" {
				total += n * float64(unit)
			}
		}
		rest = rest[len(part[0]):]
	}
	return duration(total)
}

func duration(nanoseconds float64) (time.Duration, error) {
	if math.Abs(nanoseconds) > math.MaxInt64/2 {
		return 0, fault.New(fault.Invalid, "is far too long")
	}
	return time.Duration(nanoseconds).Round(time.Second), nil
}

// durationInWords is a length of time in words, for one that may be minutes or days.
func durationInWords(name string, label i18n.Text, value *time.Duration) *field {
	write := func(d time.Duration) string { return walltime.InWords(d).String() }
	f := bind(name, label, "text", value, write, parseDuration)
	f.lengthOfTime = true
	return f
}

func minutes(name string, label i18n.Text, value *time.Duration) *field {
	write := func(d time.Duration) string { return writeNumber(math.Round(d.Minutes()*100) / 100) }
	return bind(name, label, "decimal", value, write, func(typed string) (time.Duration, error) {
		n, err := amounts.ParseNumber(typed)
		if err != nil {
			return 0, err
		}
		return duration(n * float64(time.Minute))
	}).unit("minutes")
}

// positive refuses a zero, which the catalog would quietly replace with its default.
func positive(f *field, value *time.Duration) *field {
	return f.required().then(func(string) error {
		if *value == 0 {
			return fault.New(fault.Invalid, "must be more than 0")
		}
		return nil
	})
}

// clock is a time of day, as an offset from midnight.
func clock(name string, label i18n.Text, value *time.Duration) *field {
	return bind(name, label, "time", value, walltime.Clock, func(typed string) (time.Duration, error) {
		offset, ok := importer.ParseClock(typed)
		if !ok {
			return 0, fault.New(fault.Invalid, "must be a time such as 18:30, not %.40q", typed)
		}
		return offset, nil
	})
}

// endClock is a clock for the end of a span, where 00:00 is the midnight after it and so differs from no time at all.
func endClock(name string, label i18n.Text, value *time.Duration) *field {
	return clock(name, label, value).then(func(typed string) error {
		if typed != "" && *value == 0 {
			*value = 24 * time.Hour
		}
		return nil
	})
}
