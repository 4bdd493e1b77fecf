package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

const (
	// MaxAmount is the largest price in minor units. It leaves room to multiply without overflow.
	MaxAmount = 100_000_000_000
	// MaxNameLength bounds the name of a city, cinema or screen, and a title, in characters.
	MaxNameLength = 300

	maxLabelLength = 64
	maxListLength  = 200
	maxPercent     = 1000
	day            = 24 * time.Hour
)

// checker gathers the problems of one item. Every message begins with the field that it is about.
type checker struct {
	source   string
	problems Problems
}

func (c *checker) require(ok bool, field, message string, args ...any) bool {
	if !ok {
		c.problems = append(c.problems, FieldProblem(c.source, field, message, args...))
	}
	return ok
}

// text checks a value that may be empty.
func (c *checker) text(field, value string, longest int) bool {
	return c.require(names.IsText(value), field, "%.40q has a control character or is not UTF-8", value) &&
		c.require(utf8.RuneCountInString(value) <= longest, field, "is longer than %d characters", longest)
}

func (c *checker) name(field, value string, longest int) bool {
	return c.require(strings.TrimSpace(value) != "", field, "is missing") && c.text(field, value, longest)
}

// distinct checks the name of an entry in a list against those before it.
func (c *checker) distinct(field, value string, longest int, seen map[string]bool) {
	if key := names.Key(value); c.name(field, value, longest) {
		c.require(!seen[key], field, "%q is there twice", value)
		seen[key] = true
	}
}

func (c *checker) length(field string, entries int) {
	c.require(entries <= maxListLength, field, "has more than %d entries", maxListLength)
}

func (c *checker) amount(field string, minor int64) {
	c.require(minor >= 0, field, "must not be negative")
	c.require(minor <= MaxAmount, field, "is too large")
}

func (c *checker) prices(prices map[string]int64) {
	c.length("prices", len(prices))
	seen := map[string]bool{}
	for _, class := range slices.Sorted(maps.Keys(prices)) {
		c.distinct("prices", class, maxLabelLength, seen)
		c.amount("prices."+class, prices[class])
	}
}

func (c *checker) percent(field string, p, least, most Percent) {
	c.require(p >= least && p <= most, field, "must be from %v to %v percent, not %v", least, most, p)
}

func (c *checker) duration(field string, d, least, most time.Duration) {
	c.require(d >= least && d <= most, field, "must be from %s to %s, not %s",
		walltime.InWords(least), walltime.InWords(most), walltime.InWords(d))
}

func (c *checker) days(field string, days []time.Weekday) {
	c.length(field, len(days))
	outside := func(d time.Weekday) bool { return d < time.Sunday || d > time.Saturday }
	c.require(!slices.ContainsFunc(days, outside), field, "must be from 0 (Sunday) to 6 (Saturday)")
}

// entry is the path to a field of the entry at index of a list.
func entry(list string, index int, field string) string {
	return fmt.Sprintf("%s.%d.%s", list, index+1, field)
}

func isNotAlphanumeric(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}
