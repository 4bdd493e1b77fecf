package programme

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

func shows(count int) string {
	if count == 1 {
		return "1 show"
	}
	return fmt.Sprintf("%d shows", count)
}

// describe names a show as its cinema's staff would.
func describe(s *catalogstore.ShowRecord) string {
	return describeShow(s.Movie.Title, s.Screen.Cinema.Name, s.Screen.Name, s.Start)
}

func describeShow(movie, cinema, screen string, start time.Time) string {
	return fmt.Sprintf("%q (%s, screen %s, %s)", movie, cinema, screen, start.Format(walltime.Layout))
}

// differences lists what differs between two versions of a thing, in words.
type differences []string

func (d *differences) compare(what, before, after string) {
	if before != after {
		*d = append(*d, fmt.Sprintf("%s from %s to %s", what, orNone(before), orNone(after)))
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

// takeTimes clears those fields of p, and returns them as a venue file has them.
func takeTimes(p *catalog.Policies) map[string]string {
	times := map[string]string{
		"day_start":  time.Time{}.Add(p.DayClock()).Format("15:04"),
		"week_start": strings.ToLower(p.FirstWeekday().String()[:3]),
	}
	p.DayStart, p.WeekStart = nil, nil
	for key, length := range map[string]*time.Duration{
		"hold": &p.Hold, "payment_window": &p.PaymentWindow, "max_hold": &p.MaxHold, "sales_close": &p.SalesClose,
		"companion_release": &p.CompanionRelease, "adverts": &p.Adverts, "cleaning": &p.Cleaning,
	} {
		times[key], *length = walltime.Brief(*length), 0
	}
	return times
}

// compareFields names the fields that differ between two structs, as their JSON does, which is as a venue file does.
// It gives the values of those that a file writes as JSON does.
func (d *differences) compareFields(before, after any) {
	was, is := fields(before), fields(after)
	both := maps.Clone(was)
	maps.Copy(both, is)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		inMinorUnits := name == "amount"
		switch {
		case bytes.Equal(was[name], is[name]):
		case inMinorUnits || bytes.ContainsAny(slices.Concat(was[name], is[name]), "[{"):
			*d = append(*d, name)
		default:
			d.compare(name, strings.Trim(string(was[name]), `"`), strings.Trim(string(is[name]), `"`))
		}
	}
}

func fields(value any) (byName map[string]json.RawMessage) {
	// Neither can fail on a struct of plain data that has been checked.
	encoded, _ := json.Marshal(value)
	_ = json.Unmarshal(encoded, &byName)
	return byName
}

func (d differences) String() string { return strings.Join(d, ", ") }

func orNone(value string) string {
	if value == "" {
		return "none"
	}
	return strconv.Quote(value)
}

// moves is what a ticket says about its show and would no longer be true.
func moves(was, is *catalogstore.ShowRecord) (d differences) {
	if !was.Start.Equal(is.Start) {
		layout := walltime.Layout
		if was.Start.Format(layout) == is.Start.Format(layout) {
			layout += ":05-07:00"
		}
		d.compare("start", was.Start.Format(layout), is.Start.Format(layout))
	}
	d.compare("screen", was.Screen.Name, is.Screen.Name)
	d.compare("movie", was.Movie.Title, is.Movie.Title)
	return d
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

func screenChanges(was *catalogstore.ScreenRecord, is screenInput) (d differences) {
	d.compare("name", was.Name, is.name)
	if was.Plan.Digest != is.plan.Digest {
		d = append(d, fmt.Sprintf("a new plan of %d seats in place of one of %d", is.plan.Capacity, was.Plan.Capacity))
	}
	return d
}

// labelChanges are those that change how even a cinema's past shows read.
func labelChanges(was, is catalog.Cinema) (d differences) {
	d.compare("name", was.Name, is.Name)
	d.compare("city", was.City, is.City)
	d.compare("timezone", was.Zone.String(), is.Zone.String())
	d.compare("currency", was.Currency, is.Currency)
	d.compare("locale", was.Locale, is.Locale)
	return d
}

func cinemaChanges(was, is catalog.Cinema) differences {
	d := labelChanges(was, is)
	d.comparePolicies(was, is)
	return d
}
