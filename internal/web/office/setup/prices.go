package setup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web/office"
)

func (pages) prices(_ *office.Call, v *catalog.Venue) form {
	return form{
		{
			Title:  "Seats",
			Hint:   "The base price of each class of seat, tax included. Plans written as text use regular, premium and recliner. Bookings keep the prices that they were made at.",
			Fields: []*field{classPrices(v)},
		},
		{
			Title: "Ticket types", Hint: "Buyers choose among these, and the first is chosen for them. −30 takes 30% off the seat’s price.",
			Fields: []*field{sliceOf("ticket_types", "Ticket types", &v.TicketTypes, func(t *catalog.TicketType) []*field {
				return []*field{text("name", "Name", &t.Name).required(), percent("percent", "Change in price", &t.Percent).signed()}
			})},
		},
		{
			Title: "Surcharges and reductions",
			Hint:  "All that match a show’s start add up. No days means every day, and no times all day, with its night. From 22:00 until 02:00 runs on into the next morning.",
			Fields: []*field{sliceOf("surcharges", "Surcharges", &v.Surcharges, func(s *catalog.Surcharge) []*field {
				return []*field{
					days("days", "Days", &s.Days), clock("from", "From", &s.From), endClock("until", "Until", &s.Until),
					percent("percent", "Change in price", &s.Percent).signed().orZero("0"),
				}
			})},
		},
		{
			Title: "Demand", Hint: "Prices can rise evenly as a show fills. Leave both empty to keep them steady.",
			Fields: []*field{percent("demand.from", "Rise once this full", &v.Demand.From), percent("demand.cap", "Rise in a full house", &v.Demand.Cap)},
		},
		{Title: "Tax and fee", Fields: []*field{
			percent("tax", "Tax included in tickets", &v.Tax).otherwise("0"),
			money("fee.amount", "Booking fee", &v.Fee.Amount, &v.Currency, v.Locale).otherwise("None").hint("Once for each booking, and not at the counter."),
			percent("fee.tax", "Tax included in the fee", &v.Fee.Tax).otherwise("0"),
		}},
	}
}

// price is an amount that must be given, if only as zero.
func price(name, label string, value *int64, v *catalog.Venue) *field {
	return money(name, label, value, &v.Currency, v.Locale).orZero(amounts.Write(0, v.Currency))
}

func classPrices(v *catalog.Venue) *field {
	type class struct {
		name  string
		price int64
	}
	var classes []class
	for name, price := range v.Prices {
		classes = append(classes, class{name, price})
	}
	slices.SortFunc(classes, func(a, b class) int { return cmp.Or(cmp.Compare(a.price, b.price), cmp.Compare(a.name, b.name)) })
	return rowsOf("prices", "Seat prices", classes, func(c *class) []*field {
		return []*field{text("class", "Class", &c.name).required(), price("price", "Price", &c.price, v)}
	}, func(changed []class) error {
		known := knownClasses(v.Policies)
		v.Prices = map[string]int64{}
		for _, c := range changed {
			name, _ := known.Class(names.Tidy(c.name))
			if _, twice := v.Prices[name]; twice {
				return fmt.Errorf("%q is there twice", name)
			}
			v.Prices[name] = c.price
		}
		return nil
	})
}

// knownClasses settles the spelling of a class: that of the cinema's prices, or of a text plan.
func knownClasses(p catalog.Policies) catalog.Policies {
	known := map[string]int64{catalog.Regular: 0, catalog.Premium: 0, catalog.Recliner: 0}
	maps.Copy(known, p.Prices)
	return catalog.Policies{Prices: known}
}
