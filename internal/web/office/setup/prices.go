package setup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/names"
)

// price is an amount that must be given, if only as zero.
func price(name, label string, value *int64, v *catalog.Venue) *field {
	return money(name, label, value, &v.Currency, v.Locale).orZero(amounts.Write(0, v.Currency))
}

func classPrices(label string, v *catalog.Venue) *field {
	type class struct {
		name  string
		price int64
	}
	var classes []class
	for name, price := range v.Prices {
		classes = append(classes, class{name, price})
	}
	slices.SortFunc(classes, func(a, b class) int { return cmp.Or(cmp.Compare(a.price, b.price), cmp.Compare(a.name, b.name)) })
	return rowsOf("prices", label, classes, func(c *class) []*field {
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
