package programme

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/settings"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

func countShows(count int) i18n.Text { return i18n.Plural(count, "%d show", "%d shows", count) }

// describe names a show as its cinema's staff would.
func describe(s *catalogstore.ShowRecord) i18n.Text {
	return describeShow(s.Movie.Title, s.Screen.Cinema.Name, s.Screen.Name, s.Start)
}

func describeShow(movie, cinema, screen string, start time.Time) i18n.Text {
	return i18n.Message("%q (%s, screen %s, %s)", movie, cinema, screen, start.Format(walltime.Layout))
}

// differences lists what differs between two versions of a thing, in words.
type differences []i18n.Text

func (d *differences) compare(what, before, after string) {
	if before != after {
		*d = append(*d, i18n.Message("%s from %s to %s|a field, and its old and new values", what, orNone(before), orNone(after)))
	}
}

func (d *differences) compareOpenings(before, after catalog.Opening) {
	answer := func(set *bool) string {
		if set == nil {
			return ""
		}
		return strconv.FormatBool(*set)
	}
	d.compare("on_sale", before.OnSale, after.OnSale)
	d.compare("waiting_room", answer(before.WaitingRoom), answer(after.WaitingRoom))
}

// comparePolicies writes prices and times as people do. A default that is spelt out is no change.
func (d *differences) comparePolicies(was, is catalog.Cinema) {
	if !maps.Equal(was.Prices, is.Prices) {
		d.compare("prices", priceList(&was, was.Prices), priceList(&is, is.Prices))
	}
	was.Prices, is.Prices = nil, nil
	before, after := takeTimes(&was.Policies), takeTimes(&is.Policies)
	for _, key := range slices.Sorted(maps.Keys(before)) {
		d.compare(key, before[key], after[key])
	}
	d.compareFields(was.Policies, is.Policies)
}

// takeTimes clears the times of p and the other fields that are pointers, and returns them as a venue file has them.
func takeTimes(p *catalog.Policies) map[string]string {
	times := map[string]string{}
	for s, field := range settings.Of(p) {
		switch value := field.(type) {
		case *time.Duration:
			times[s.Key] = walltime.Brief(*value)
			*value = 0
		case **time.Duration:
			times[s.Key] = walltime.Clock(settings.ValueOf(s, value))
			*value = nil
		case **bool:
			times[s.Key] = strconv.FormatBool(settings.ValueOf(s, value))
			*value = nil
		case **time.Weekday:
			times[s.Key] = DayName(settings.ValueOf(s, value))
			*value = nil
		}
	}
	return times
}

// compareFields names the fields that differ between two structs, by their keys in a venue file.
// It gives the values too, except of lists, tables and amounts in minor units.
func (d *differences) compareFields(before, after any) {
	was, is := valuesOf(before), valuesOf(after)
	for _, key := range keysOf(was, is) {
		if was.agrees(is, key) {
			continue
		}
		if key == "amount" || key == "cap" || isCompound(was[key]) || isCompound(is[key]) {
			*d = append(*d, i18n.Raw(key))
		} else {
			d.compare(key, fmt.Sprint(cmp.Or(was[key], "")), fmt.Sprint(cmp.Or(is[key], "")))
		}
	}
}

func isCompound(value any) bool {
	kind := reflect.ValueOf(value).Kind()
	return kind == reflect.Slice || kind == reflect.Map || kind == reflect.Struct
}

func (d differences) String() string { return i18n.Commas(d).String() }

// Parts has them worded in the language of the message that they are in.
func (d differences) Parts() (message string, args []any) { return "%s", []any{i18n.Commas(d)} }

func orNone(value string) i18n.Text {
	if value == "" {
		return i18n.Message("none|no value")
	}
	return i18n.Raw(strconv.Quote(value))
}

// ticketChanges is what a ticket says about its show and would no longer be true.
func ticketChanges(was, is *catalogstore.ShowRecord) (d differences) {
	if !was.Start.Equal(is.Start) {
		layout := walltime.Layout
		if was.Start.Format(layout) == is.Start.Format(layout) {
			layout += ":05-07:00"
		}
		d.compare("start", was.Start.Format(layout), is.Start.Format(layout))
	}
	d.compare("screen", was.Screen.Name, is.Screen.Name)
	d.compare("movie", was.Movie.Title, is.Movie.Title)
	if reseated(was, is) {
		d.compare("seating", string(cmp.Or(was.Seating, catalog.Reserved)), string(cmp.Or(is.Seating, catalog.Reserved)))
	}
	return d
}

// reseated reports whether a show's own seating turns its seats into places, or back.
func reseated(was, is *catalogstore.ShowRecord) bool {
	return !was.Plan.Unreserved && (was.Seating == catalog.Unreserved) != (is.Seating == catalog.Unreserved)
}

// corrections is whatever else a programme can change about a show.
func corrections(was, is *catalogstore.ShowRecord) (d differences) {
	minutes := func(s *catalogstore.ShowRecord) string { return strings.TrimPrefix(strconv.Itoa(s.Minutes), "0") }
	d.compare("id", was.Reference, is.Reference)
	d.compare("minutes", minutes(was), minutes(is))
	d.compare("rating", was.Rating, is.Rating)
	d.compare("language", was.Language, is.Language)
	d.compare("format", was.Format, is.Format)
	d.compare("tags", strings.Join(was.Tags, ", "), strings.Join(is.Tags, ", "))
	d.compare("price_list", was.PriceList, is.PriceList)
	if !reseated(was, is) {
		d.compare("seating", string(was.Seating), string(is.Seating))
	}
	d.compare("visibility", string(was.Visibility), string(is.Visibility))
	d.compare("note", was.Note, is.Note)
	d.compareOpenings(was.Opening, is.Opening)
	if !maps.Equal(was.Prices, is.Prices) {
		d.compare("prices", priceList(&was.Screen.Cinema.Cinema, was.Prices), priceList(&is.Screen.Cinema.Cinema, is.Prices))
	}
	return d
}

func priceList(cinema *catalog.Cinema, prices map[string]int64) string {
	var list []string
	for _, class := range slices.Sorted(maps.Keys(prices)) {
		list = append(list, class+" "+cinema.FormatMoney(prices[class]))
	}
	return strings.Join(list, ", ")
}

func screenChanges(was *ScreenRecord, is screenInput) (d differences) {
	d.compare("name", was.Name, is.name)
	switch {
	case was.Plan.Digest == is.plan.Digest:
	case is.plan.Unreserved || was.Plan.Unreserved:
		d = append(d, i18n.Message("%s in place of %s", describeRoom(is.plan.PlanSummary), describeRoom(was.Plan.PlanSummary)))
	default:
		d = append(d, i18n.Message("a new plan of %d seats in place of one of %d", is.plan.Capacity, was.Plan.Capacity))
	}
	return d
}

func describeRoom(plan catalogstore.PlanSummary) i18n.Text {
	switch wheelchairs := plan.Capacity - plan.Together; {
	case !plan.Unreserved:
		return i18n.Message("a plan of %d seats", plan.Capacity)
	case wheelchairs > 0:
		return i18n.Message("a capacity of %d %s places and %d for wheelchairs", plan.Together, plan.Classes[0], wheelchairs)
	}
	return i18n.Message("a capacity of %d %s places", plan.Together, plan.Classes[0])
}

// displayChanges are those that change how even a cinema's past shows read.
func displayChanges(was, is catalog.Cinema) (d differences) {
	d.compare("name", was.Name, is.Name)
	d.compare("city", was.City, is.City)
	d.compare("timezone", was.Zone.String(), is.Zone.String())
	d.compare("currency", was.Currency, is.Currency)
	d.compare("locale", was.Locale, is.Locale)
	return d
}

func cinemaChanges(was, is catalog.Cinema) differences {
	d := displayChanges(was, is)
	d.comparePolicies(was, is)
	return d
}
