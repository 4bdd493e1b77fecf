package catalog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/core/settings"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

const year = 366 * day

// policies checks each setting by its kind and the bounds in its row. The defaults must be filled in.
func (c *checker) policies(p *Policies) {
	for s, field := range settings.Of(p) {
		switch value := field.(type) {
		case *bool, **bool:
		case *string:
			_, longest := settings.Bounds[int](s)
			c.text(s.Key, *value, cmp.Or(longest, maxLabelLength))
		case *int:
			c.countSetting(s, *value, p.MaxSeats)
		case *Percent:
			least, most := settings.Bounds[Percent](s)
			c.percent(s.Key, *value, least, most)
		case *time.Duration:
			c.durationSetting(s, *value, p.Hold)
		case **time.Duration:
			least, most := settings.Bounds[time.Duration](s)
			clock := settings.ValueOf(s, value)
			c.require(clock >= least && clock <= most, s.Key, "must be from %s to %s", walltime.Clock(least), walltime.Clock(most))
		case **time.Weekday:
			weekday := settings.ValueOf(s, value)
			c.require(weekday >= time.Sunday && weekday <= time.Saturday, s.Key, "must be a day of the week")
		case *map[string]int64:
			c.prices(*value)
		case *Seller:
			c.seller(value)
		case *ClassLetters:
			c.classLetters(s.Key, p)
		case *Demand:
			c.percent("demand.from", value.From, 0, 99)
			c.percent("demand.cap", value.Cap, 0, maxPercent)
		case *Fee:
			c.amount("fee.amount", value.Amount)
			c.taxOf("fee.", p, value.Tax, value.TaxClass, value.TaxCode)
		case *[]TaxBand:
			c.ticketTaxBands(s.Key, *value)
		case *[]TaxClass:
			c.taxClasses(s.Key, *value)
		case *[]Surcharge:
			c.surcharges(*value)
		case *[]TicketType:
			c.ticketTypes(p)
		case *[]FamilyTicket:
			c.familyTickets(p)
		case *[]PriceRule:
			c.priceRules(*value)
		case *[]Format:
			c.formats(p)
		case *[]AddOn:
			c.addOns(p)
		case *[]Membership:
			c.memberships(p)
		case *[]ChannelTerms:
			c.channelTerms(*value)
		case *[]RefundTier:
			c.refunds(*value)
		case *[]string:
			c.labels(s.Key, *value)
		case *AccountCodes:
			c.accountCodes(s.Key, *value)
		case *Tenders:
			c.tenders(s.Key, *value)
		case *Amounts:
			c.length(s.Key, len(*value))
			for _, amount := range *value {
				c.amount(s.Key, amount)
				c.require(amount != 0, s.Key, "must be more than nothing")
			}
		default:
			panic(s.UnknownKind(field))
		}
	}
}

func (c *checker) labels(key string, labels []string) {
	c.length(key, len(labels))
	seen := map[string]bool{}
	for _, label := range labels {
		c.distinct(key, label, maxLabelLength, seen)
	}
}

func (c *checker) tenders(key string, tenders Tenders) {
	c.labels(key, tenders)
	for _, name := range tenders {
		own := slices.Contains([]string{"gift-card", "gift card", "exchange", "external", "counter"}, strings.ToLower(name))
		c.require(!own, key, "cannot have %q, which Usher uses for something else", name)
	}
}

// countSetting lets zero pass, which is a count that is not set.
func (c *checker) countSetting(s *settings.Setting, count, maxSeats int) {
	if s.FitsBooking {
		// A lower limit would refuse for ever a booking that max_seats allows.
		c.require(count == 0 || count >= maxSeats, s.Key, "must be at least the most seats in a booking, which is %d", maxSeats)
		return
	}
	least, most := settings.Bounds[int](s)
	least = max(least, 1)
	c.require(count == 0 || count >= least && count <= most, s.Key, "must be from %d to %d", least, most)
}

func (c *checker) durationSetting(s *settings.Setting, d, hold time.Duration) {
	least, most := settings.Bounds[time.Duration](s)
	switch {
	case s.FitsHold:
		c.require(d >= hold && d <= max(most, hold), s.Key,
			"must be at least as long as a new hold, and at most %s", walltime.InWords(most))
	case s.Default != nil && s.Min == nil:
		c.require(d >= time.Millisecond && d <= most, s.Key,
			"must be more than 0 and at most %s, not %s", walltime.InWords(most), walltime.InWords(d))
	default:
		c.duration(s.Key, d, least, most)
	}
}

func (c *checker) surcharges(surcharges []Surcharge) {
	c.length("surcharges", len(surcharges))
	var total Percent
	for i, s := range surcharges {
		c.hours("surcharges", i, s.Days, s.From, s.Until)
		c.percent(entry("surcharges", i, "percent"), s.Percent, -100, maxPercent)
		if s.Percent > 0 && s.Percent <= maxPercent {
			total += s.Percent
		}
	}
	c.require(total <= maxPercent, "surcharges", "add up to more than %d percent", maxPercent)
}

// hours checks when the entry at an index of a list applies.
func (c *checker) hours(list string, index int, days []time.Weekday, from, until time.Duration) {
	c.days(entry(list, index, "days"), days)
	c.require(from >= 0 && from < day, entry(list, index, "from"), "must be a time of day")
	c.require(until >= 0 && until <= day, entry(list, index, "until"), "must be a time of day")
	c.require(until == 0 || until != from, entry(list, index, "until"), "must differ from the time that it begins")
}

func (c *checker) addOns(p *Policies) {
	c.length("add_ons", len(p.AddOns))
	seen := map[string]bool{}
	for i, addOn := range p.AddOns {
		c.distinct(entry("add_ons", i, "name"), addOn.Name, MaxNameLength, seen)
		c.amount(entry("add_ons", i, "price"), addOn.Price)
		c.taxOf(entry("add_ons", i, ""), p, addOn.Tax, addOn.TaxClass, addOn.TaxCode)
		c.text(entry("add_ons", i, "group"), addOn.Group, MaxNameLength)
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
		paysMoreLater := func(t RefundTier) bool { return t.Before < tier.Before && t.Percent > tier.Percent }
		if j := slices.IndexFunc(tiers, paysMoreLater); j >= 0 {
			c.require(false, entry("refunds", i, "percent"), "pays less for more notice: %v%% at %s before the show, but %v%% at %s",
				tier.Percent, walltime.InWords(tier.Before), tiers[j].Percent, walltime.InWords(tiers[j].Before))
		}
	}
}

// clear refuses the keys that are no setting's. Prices are cleared one by one.
func (c *checker) clear(given []string) {
	known := map[string]bool{"locale": true}
	for s := range settings.Of(&Policies{}) {
		known[s.Key] = s.Key != "prices"
	}
	for _, key := range given {
		c.require(known[key] || strings.HasPrefix(key, "prices."),
			"clear", `has %.40q, which is neither a term such as "tax" nor a price such as "prices.regular"`, key)
	}
}
