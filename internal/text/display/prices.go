package display

import (
	"fmt"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Name is the [Label] of something that a cinema has named, such as a ticket type, in the reader's language.
func Name(name string) i18n.Text {
	if name == "" {
		return nil
	}
	return func(l *i18n.Language) string { return Label(l.Own(name)) }
}

// Price writes a listed price. It says so where tax is still to be added, as in "$9.00 + tax".
func Price(c *catalog.Cinema, minor int64) i18n.Text {
	if c.AddsTax() && minor > 0 {
		return i18n.Message("%s + tax", c.FormatMoney(minor))
	}
	return i18n.Raw(c.FormatMoney(minor))
}

// Tax names a part of the tax: "CGST 2.5%", or without a name "Tax 7%".
func Tax(part booking.TaxPart) i18n.Text {
	if part.Name == "" {
		return i18n.Message("Tax %s|a rate", fmt.Sprintf("%v%%", part.Rate))
	}
	return i18n.Raw(part.Label())
}

// People says who a family ticket is for: "2 adult + 2 child".
func People(tickets map[string]int) i18n.Text {
	var parts []i18n.Text
	for _, name := range slices.Sorted(maps.Keys(tickets)) {
		parts = append(parts, i18n.Message("%d %s|so many tickets of a type, such as adult", tickets[name], i18n.Own(name)))
	}
	return i18n.Join(parts, " + ")
}
