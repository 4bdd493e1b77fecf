package catalog

import (
	"maps"
	"slices"

	"github.com/usher-cinema/usher/internal/text/names"
)

// Venue returns the description of c, without screens. Its prices are its own to change.
func (c *Cinema) Venue() Venue {
	v := Venue{Name: c.Name, City: c.City, Timezone: c.Zone.String(), Currency: c.Currency, Locale: c.Locale, Policies: c.Policies}
	v.Prices = map[string]int64{}
	maps.Copy(v.Prices, c.Prices)
	return v
}

// CheckScreenName returns what is wrong with a screen's name, in a cinema whose screens have these name keys.
func CheckScreenName(name string, keys []string) Problems {
	var c checker
	c.name("name", name, MaxNameLength)
	c.require(slices.Contains(keys, names.Key(name)) || len(keys) < maxListLength, "screens", "are limited to %d in a cinema", maxListLength)
	return c.problems
}
