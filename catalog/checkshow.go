package catalog

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// MaxMinutes is the longest running time: a marathon of two days.
const MaxMinutes = 48 * 60

const maxTags = 20

// Check returns all that is wrong with s in itself, before its cinema is known.
func (s Screening) Check() Problems {
	c := checker{source: s.Source}
	c.text("id", s.Reference, MaxNameLength)
	c.name("city", s.City, MaxNameLength)
	c.name("cinema", s.Cinema, MaxNameLength)
	c.name("screen", s.Screen, MaxNameLength)
	c.name("movie", s.Movie, MaxNameLength)
	if c.require(s.Start != "", "start", "is missing") {
		_, err := walltime.Parse(s.Start, time.UTC)
		c.require(err == nil, "start", "%v", err)
	}
	c.require(s.Minutes >= 0 && s.Minutes <= MaxMinutes, "minutes", "must be from 1 to %d, or empty, not %d", MaxMinutes, s.Minutes)
	c.text("rating", s.Rating, maxLabelLength)
	c.text("language", s.Language, maxLabelLength)
	c.text("format", s.Format, maxLabelLength)
	c.require(len(s.Tags) <= maxTags, "tags", "has more than %d entries", maxTags)
	for _, tag := range s.Tags {
		c.name("tag", tag, maxLabelLength)
		c.require(!strings.ContainsAny(tag, names.TagSeparators), "tag", "%.80q may have none of %s", tag, names.TagSeparators)
	}
	c.prices(s.Prices)
	c.opening(s.Opening)
	for _, name := range s.Clear {
		if !slices.Contains(ShowDetails(), name) && !strings.HasPrefix(name, "prices.") {
			c.require(false, "clear", "has %.40q, which is none of %s", name, strings.Join(ShowDetails(), ", "))
		}
	}
	return c.problems
}

// Class returns the spelling in Prices of a class written in any letter case, with spaces or underscores.
func (p Policies) Class(written string) (class string, ok bool) {
	if _, ok := p.Prices[written]; ok {
		return written, true
	}
	for _, class := range slices.Sorted(maps.Keys(p.Prices)) {
		if classKey(class) == classKey(written) {
			return class, true
		}
	}
	return written, false
}

func classKey(class string) string { return names.Key(strings.ReplaceAll(class, "_", " ")) }
