package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // which zones are known must not depend on the host's files

	"github.com/bojanz/currency"
	"golang.org/x/text/language"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Venue returns the description of c, without screens. Its prices are its own to change.
func (c *Cinema) Venue() Venue {
	v := Venue{Name: c.Name, City: c.City, Timezone: c.Zone.String(), Currency: c.Currency, Locale: c.Locale, Policies: c.Policies}
	v.Prices = map[string]int64{}
	maps.Copy(v.Prices, c.Prices)
	v.Classes, v.Accounts = maps.Clone(c.Classes), maps.Clone(c.Accounts)
	return v
}

// CheckScreenName returns what is wrong with a screen's name, in a cinema whose screens have these name keys.
func CheckScreenName(name string, keys []string) Problems {
	var c checker
	c.name("name", name, MaxNameLength)
	c.require(slices.Contains(keys, names.Key(name)) || len(keys) < maxListLength, "screens", "are limited to %d in a cinema", maxListLength)
	return c.problems
}

// maxCoordinate keeps distances in a drawn plan finite.
const maxCoordinate = 1e6

// Cinema returns the cinema that v describes, without an id and with the defaults filled in.
// Its Zone is nil if the time zone is unknown.
func (v Venue) Cinema() Cinema {
	cinema := Cinema{
		Name: names.Tidy(v.Name), City: names.Tidy(v.City), Currency: v.Currency,
		Locale: cmp.Or(v.Locale, defaultLocale(v.Currency)), Policies: v.WithDefaults(),
	}
	// To LoadLocation, "" is UTC and "Local" is whatever the server is set to.
	if v.Timezone != "" && v.Timezone != "Local" {
		cinema.Zone, _ = time.LoadLocation(v.Timezone)
	}
	return cinema
}

// defaultLocale is English as written in the country whose code the currency's begins with.
func defaultLocale(code string) string {
	country := code[:min(2, len(code))]
	if used, ok := currency.ForCountryCode(country); ok && used == code {
		return "en-" + country
	}
	return "en"
}

// Check returns all that is wrong with v in itself.
func (v Venue) Check() Problems {
	c, cinema := checker{source: v.Source}, v.Cinema()
	c.name("name", v.Name, MaxNameLength)
	c.name("city", v.City, MaxNameLength)
	c.require(cinema.Zone != nil, "timezone", `must be a region and a city such as "Europe/London", not %.40q`, v.Timezone)
	c.currency(v.Currency)
	_, err := language.Parse(cinema.Locale)
	c.require(err == nil && len(v.Locale) <= maxLabelLength, "locale", `must be a language tag such as "en-GB", not %.40q`, v.Locale)
	c.policies(&cinema.Policies)
	c.clear(v.Clear)

	c.length("screens", len(v.Screens))
	seen := map[string]bool{}
	for i, screen := range v.Screens {
		c.source = cmp.Or(screen.Source, v.Source)
		c.distinct(entry("screens", i, "name"), screen.Name, MaxNameLength, seen)
		c.plan(entry("screens", i, "plan"), screen, v.Policies)
	}
	return c.problems
}

func (c *checker) currency(code string) { c.currencyIn("currency", code) }

func (c *checker) currencyIn(field, code string) {
	c.require(code != "" && currency.IsValid(code), field, `must be a known code of three letters such as "GBP", not %.40q`, code)
}

func (c *checker) plan(field string, screen Screen, policies Policies) {
	plan, err := screen.LayoutWith(policies)
	if onLine, ok := errors.AsType[*PlanError](err); ok {
		field, err = fmt.Sprintf("%s.%d", field, onLine.Line), onLine
	}
	refuse := func(why any) {
		c.problems = append(c.problems, NewProblem(c.source, field, "screen %.40q: %s", screen.Name, why))
	}
	if err != nil {
		refuse(err)
		return
	}
	for _, class := range plan.Classes() {
		if _, priced := policies.Prices[class]; !priced {
			refuse(i18n.Message("there is no price for its %.80q seats", class))
		}
	}
}

// Layout returns the screen's plan, whichever way it is given.
func (s Screen) Layout() (*Plan, error) { return s.LayoutWith(Policies{}) }

// LayoutWith is [Screen.Layout] with a cinema's further letters for text plans.
func (s Screen) LayoutWith(policies Policies) (*Plan, error) {
	if s.Counted() {
		return s.places()
	}
	if len(s.Seats) == 0 {
		return policies.ParsePlan(s.Plan)
	}
	if s.Plan != "" {
		return nil, fault.New(fault.Invalid, "give the plan as text or as seats, not both")
	}
	for i, seat := range s.Seats {
		var c checker
		c.name("id", seat.ID, MaxNameLength)
		c.require(!strings.ContainsAny(seat.ID, ", /"), "id", "%.40q must have no space, comma or slash", seat.ID)
		c.require(!isReservedID(seat.ID), "id", "%.40q must not begin with %s or %s", seat.ID, ticketPrefix, placePrefix)
		c.text("zone", seat.Zone, maxLabelLength)
		c.text("row", seat.Row, maxLabelLength)
		c.name("class", seat.Class, maxLabelLength)
		c.require(slices.Contains([]SeatKind{"", Standard, Wheelchair, Companion}, seat.Kind), "kind", "%.40q is unknown", seat.Kind)
		c.require(math.Abs(seat.X) <= maxCoordinate && math.Abs(seat.Y) <= maxCoordinate, "position", "is out of range")
		if len(c.problems) > 0 {
			return nil, fault.New(fault.Invalid, "seat %d of the plan: %s", i+1, i18n.Of(c.problems[0]))
		}
	}
	return NewPlan(s.Seats)
}
