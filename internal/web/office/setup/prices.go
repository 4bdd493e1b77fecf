package setup

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

var channelOptions = []option{
	{catalog.OnlineChannel, i18n.Message("Online")}, {catalog.CounterChannel, i18n.Message("Counter")}, {catalog.APIChannel, i18n.Raw("API")},
}

func ticketTypeCells(t *catalog.TicketType, v *catalog.Venue) []*field {
	name := text("name", i18n.Message("Name"), &t.Name).required()
	return append(slices.Insert(typePriceCells(&t.Percent, &t.Price, &t.Prices, v), 0, name),
		checks("channels", i18n.Message("Sold only"), slices.Concat(channelOptions, partnerOptions(v)), t.Channels, func(ticked []string) error {
			t.Channels = ticked
			return nil
		}),
		text("requires", i18n.Message("Needs the membership"), &t.Requires),
		money("reported_value", i18n.Message("Value for distributors"), &t.ReportedValue, &v.Currency, v.Locale),
		count("per_booking", i18n.Message("Most in a booking"), &t.PerBooking),
		count("max_age", i18n.Message("Up to the age of"), &t.MaxAge),
		check("proof", i18n.Message("Ask for proof at the door"), &t.Proof),
	)
}

func typePriceCells(change *catalog.Percent, price **int64, byClass *map[string]int64, v *catalog.Venue) []*field {
	return []*field{
		percent("percent", i18n.Message("Change in price"), change).signed(),
		optionalPrice("price", i18n.Message("Or a fixed price"), price, v),
		pricesByName("prices", i18n.Message("Fixed by class"), byClass, v, className(v)).example("premium 12; recliner 15"),
	}
}

func familyCells(f *catalog.FamilyTicket, v *catalog.Venue) []*field {
	return []*field{
		text("name", i18n.Message("Name"), &f.Name).required(),
		ticketCounts("tickets", i18n.Message("Tickets"), &f.Tickets).required().example("2 adult; 2 child"),
		optionalPrice("price", i18n.Message("Price"), &f.Price, v),
		pricesByName("prices", i18n.Message("Or by class"), &f.Prices, v, className(v)).example("premium 36; recliner 48"),
	}
}

func priceRuleCells(r *catalog.PriceRule, lists []catalog.PriceList) []*field {
	var known []string
	for _, list := range lists {
		known = append(known, list.Name)
	}
	return []*field{
		oneOf("list", i18n.Message("Price list"), &r.List, known).required(),
		days(i18n.Message("Days"), &r.Days), clock("from", i18n.Message("From"), &r.From), endClock("until", i18n.Message("Until"), &r.Until),
		text("format", i18n.Message("Format"), &r.Format), text("tag", i18n.Message("Tag"), &r.Tag),
	}
}

func formatCells(f *catalog.Format, v *catalog.Venue) []*field {
	var addOns []string
	for _, addOn := range v.AddOns {
		addOns = append(addOns, addOn.Name)
	}
	return []*field{
		text("name", i18n.Message("Format"), &f.Name).required(), money("surcharge", i18n.Message("Surcharge"), &f.Surcharge, &v.Currency, v.Locale),
		oneOf("add_on", i18n.Message("Extra with each ticket"), &f.AddOn, addOns),
	}
}

// oneOf chooses a name or none. It leaves it to the catalog to refuse one that has gone since the page was opened.
func oneOf(name string, label i18n.Text, value *string, known []string) *field {
	f := text(name, label, value)
	f.Kind, f.Options = "select", []option{{"", i18n.Message("None")}}
	for _, name := range known {
		f.Options = append(f.Options, option{name, i18n.Raw(name)})
		if strings.EqualFold(name, f.Value) {
			f.Value = name
		}
	}
	return f
}

// ticketCounts is a table in one input, as "2 adult; 2 child".
func ticketCounts(name string, label i18n.Text, value *map[string]int) *field {
	var entries []string
	for _, kind := range slices.Sorted(maps.Keys(*value)) {
		entries = append(entries, fmt.Sprintf("%d %s", (*value)[kind], kind))
	}
	return &field{Name: name, Label: label, Kind: "text", Value: strings.Join(entries, "; "), set: func(typed string) error {
		*value = map[string]int{}
		for entry := range strings.SplitSeq(countSeparator.ReplaceAllString(typed, ";$1"), ";") {
			number, kind, _ := strings.Cut(names.Tidy(entry), " ")
			count, err := strconv.ParseInt(number, 10, 16)
			if number == "" {
				continue
			}
			if err != nil || kind == "" {
				return fault.New(fault.Invalid, "must be like “2 adult; 2 child”, not %.40q", typed)
			}
			(*value)[kind] += int(count)
		}
		return nil
	}}
}

// countSeparator is what people write in place of a semicolon. Only a number after it tells it from part of a name.
var countSeparator = regexp.MustCompile(`(?:,|\+| and ) *(\d+ )`)

// optionalPrice is an amount for which an empty input differs from zero.
func optionalPrice(name string, label i18n.Text, value **int64, v *catalog.Venue) *field {
	var amount int64
	f := money(name, label, &amount, &v.Currency, v.Locale).then(func(typed string) error {
		*value = nil
		if typed != "" {
			*value = &amount
		}
		return nil
	})
	if *value != nil {
		f.Value = amounts.Write(**value, v.Currency)
	}
	return f
}

func className(v *catalog.Venue) func(string) string {
	return func(written string) string {
		class, _ := v.Class(written)
		return class
	}
}

// pricesByName is a table in one input, as "premium 12; recliner 15". Spell gives the stored form of a name.
func pricesByName(name string, label i18n.Text, value *map[string]int64, v *catalog.Venue, spell func(string) string) *field {
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(*value)) {
		entries = append(entries, key+" "+amounts.Write((*value)[key], v.Currency))
	}
	return &field{Name: name, Label: label, Kind: "text", Value: strings.Join(entries, "; "), set: func(typed string) (err error) {
		*value, err = parsePrices(typed, v, spell)
		return err
	}}
}

func parsePrices(typed string, v *catalog.Venue, spell func(string) string) (prices map[string]int64, err error) {
	for entry := range strings.SplitSeq(typed, ";") {
		entry = names.Tidy(entry)
		if entry == "" {
			continue
		}
		split := strings.LastIndexAny(entry, " =:")
		if split <= 0 {
			return nil, fault.New(fault.Invalid, "needs a name and an amount, with a semicolon before the next, not %.40q", entry)
		}
		key := spell(strings.TrimRight(entry[:split], " =:"))
		if _, twice := prices[key]; twice {
			return nil, fault.New(fault.Invalid, "%.40q is there twice", key)
		}
		if prices == nil {
			prices = map[string]int64{}
		}
		prices[key], err = amounts.Parse(entry[split+1:], v.Currency, v.Locale)
		if err != nil {
			return nil, err
		}
	}
	return prices, nil
}
