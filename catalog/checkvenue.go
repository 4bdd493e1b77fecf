package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // which zones are known must not depend on the host's files

	"github.com/bojanz/currency"
	"golang.org/x/text/language"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

const (
	// maxCoordinate keeps distances in a drawn plan finite.
	maxCoordinate = 1e6
	year          = 366 * day
)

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
	c.terms(cinema.Policies)
	c.pricing(cinema.Policies)
	c.clear(v.Clear)

	c.length("screens", len(v.Screens))
	seen := map[string]bool{}
	for i, screen := range v.Screens {
		c.source = cmp.Or(screen.Source, v.Source)
		c.distinct(entry("screens", i, "name"), screen.Name, MaxNameLength, seen)
		c.plan(entry("screens", i, "plan"), screen, v.Prices)
	}
	return c.problems
}

func (c *checker) currency(code string) {
	c.require(code != "" && currency.IsValid(code), "currency", `must be a known code of three letters such as "GBP", not %.40q`, code)
}

func (c *checker) terms(p Policies) {
	c.positiveDuration("hold", p.Hold, day)
	c.positiveDuration("payment_window", p.PaymentWindow, day)
	c.require(p.MaxHold >= p.Hold && p.MaxHold <= max(day, p.Hold), "max_hold", "must be at least as long as a new hold, and at most 1 day")
	c.require(p.MaxSeats > 0 && p.MaxSeats <= MaxBookingSeats, "max_seats", "must be from 1 to %d", MaxBookingSeats)
	c.duration("sales_close", p.SalesClose, -day, year)
	c.positiveDuration("companion_release", p.CompanionRelease, year)
	c.duration("adverts", p.Adverts, 0, 2*time.Hour)
	c.duration("cleaning", p.Cleaning, 0, 2*time.Hour)
	c.require(p.DayStart == nil || *p.DayStart >= 0 && *p.DayStart <= 12*time.Hour, "day_start", "must be from 00:00 to 12:00")
	c.require(p.WeekStart == nil || *p.WeekStart >= time.Sunday && *p.WeekStart <= time.Saturday, "week_start", "must be a day of the week")
	c.percent("reserved_share", p.ReservedShare, 0, 100)
	// A lower limit would refuse for ever a booking that max_seats allows.
	fitsABooking := func(field string, seats int) {
		c.require(seats == 0 || seats >= p.MaxSeats, field, "must be at least the most seats in a booking, which is %d", p.MaxSeats)
	}
	fitsABooking("held_per_buyer", p.HeldPerBuyer)
	fitsABooking("held_per_address", p.HeldPerAddress)
	fitsABooking("reserved_per_buyer", p.ReservedPerBuyer)
	fitsABooking("reserved_per_address", p.ReservedPerAddress)

	c.refunds(p.Refunds)
	c.length("payments", len(p.Payments))
	seen := map[string]bool{}
	for _, account := range p.Payments {
		c.distinct("payments", account, maxLabelLength, seen)
	}
}

func (c *checker) refunds(tiers []RefundTier) {
	c.length("refunds", len(tiers))
	seen := map[time.Duration]bool{}
	tiers = tiers[:min(len(tiers), maxListLength)]
	for i, tier := range tiers {
		c.duration(entry("refunds", i, "before"), tier.Before, 0, year)
		c.require(!seen[tier.Before], entry("refunds", i, "before"), "%s is there twice", walltime.InWords(tier.Before))
		c.percent(entry("refunds", i, "percent"), tier.Percent, 0, 100)
		seen[tier.Before] = true
		if j := slices.IndexFunc(tiers, func(t RefundTier) bool { return t.Before < tier.Before && t.Percent > tier.Percent }); j >= 0 {
			c.require(false, entry("refunds", i, "percent"), "pays less for more notice: %v%% at %s before the show, but %v%% at %s",
				tier.Percent, walltime.InWords(tier.Before), tiers[j].Percent, walltime.InWords(tiers[j].Before))
		}
	}
}

// clear refuses the names that are no term's.
func (c *checker) clear(given []string) {
	keys := []string{"locale"}
	for field := range reflect.TypeFor[Policies]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	for _, key := range given {
		c.require(key != "prices" && slices.Contains(keys, key) || strings.HasPrefix(key, "prices."),
			"clear", `has %.40q, which is neither a term such as "tax" nor a price such as "prices.regular"`, key)
	}
}

func (c *checker) pricing(p Policies) {
	c.prices(p.Prices)
	c.percent("tax", p.Tax, 0, 100)
	c.percent("loyalty", p.Loyalty, 0, 100)
	c.percent("demand.from", p.Demand.From, 0, 99)
	c.percent("demand.cap", p.Demand.Cap, 0, maxPercent)
	c.amount("fee.amount", p.Fee.Amount)
	c.percent("fee.tax", p.Fee.Tax, 0, 100)

	c.length("surcharges", len(p.Surcharges))
	var total Percent
	for i, s := range p.Surcharges {
		c.days(entry("surcharges", i, "days"), s.Days)
		c.require(s.From >= 0 && s.From < day, entry("surcharges", i, "from"), "must be a time of day")
		c.require(s.Until >= 0 && s.Until <= day, entry("surcharges", i, "until"), "must be a time of day")
		c.require(s.Until == 0 || s.Until != s.From, entry("surcharges", i, "until"), "must differ from the time that it begins")
		c.percent(entry("surcharges", i, "percent"), s.Percent, -100, maxPercent)
		if s.Percent > 0 && s.Percent <= maxPercent {
			total += s.Percent
		}
	}
	c.require(total <= maxPercent, "surcharges", "add up to more than %d percent", maxPercent)

	c.length("ticket_types", len(p.TicketTypes))
	seen := map[string]bool{}
	for i, kind := range p.TicketTypes {
		c.distinct(entry("ticket_types", i, "name"), kind.Name, maxLabelLength, seen)
		c.percent(entry("ticket_types", i, "percent"), kind.Percent, -100, maxPercent)
	}
	c.length("add_ons", len(p.AddOns))
	clear(seen)
	for i, addOn := range p.AddOns {
		c.distinct(entry("add_ons", i, "name"), addOn.Name, MaxNameLength, seen)
		c.amount(entry("add_ons", i, "price"), addOn.Price)
		c.percent(entry("add_ons", i, "tax"), addOn.Tax, 0, 100)
	}
}

func (c *checker) plan(field string, screen Screen, prices map[string]int64) {
	plan, err := screen.Layout()
	if onLine, ok := errors.AsType[*PlanError](err); ok {
		field, err = fmt.Sprintf("%s.%d", field, onLine.Line), onLine
	}
	refuse := func(format string, args ...any) {
		message := fmt.Sprintf("screen %.40q: %s", screen.Name, fmt.Sprintf(format, args...))
		c.problems = append(c.problems, Problem{Source: c.source, Field: field, Message: message})
	}
	if err != nil {
		refuse("%v", err)
		return
	}
	for _, class := range plan.Classes() {
		if _, priced := prices[class]; !priced {
			refuse("there is no price for its %.80q seats", class)
		}
	}
}

// Layout returns the screen's plan, whichever way it is given.
func (s Screen) Layout() (*Plan, error) {
	if len(s.Seats) == 0 {
		return ParsePlan(s.Plan)
	}
	if s.Plan != "" {
		return nil, fault.New(fault.Invalid, "give the plan as text or as seats, not both")
	}
	for i, seat := range s.Seats {
		var c checker
		c.name("id", seat.ID, MaxNameLength)
		c.require(!strings.ContainsAny(seat.ID, ", /"), "id", "%.40q must have no space, comma or slash", seat.ID)
		c.text("zone", seat.Zone, maxLabelLength)
		c.text("row", seat.Row, maxLabelLength)
		c.name("class", seat.Class, maxLabelLength)
		c.require(slices.Contains([]SeatKind{"", Standard, Wheelchair, Companion}, seat.Kind), "kind", "%.40q is unknown", seat.Kind)
		c.require(math.Abs(seat.X) <= maxCoordinate && math.Abs(seat.Y) <= maxCoordinate, "position", "is out of range")
		if len(c.problems) > 0 {
			return nil, fault.New(fault.Invalid, "seat %d of the plan: %s", i+1, c.problems[0].Message)
		}
	}
	return NewPlan(s.Seats)
}
