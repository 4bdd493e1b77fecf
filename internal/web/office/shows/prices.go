package shows

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/pricing"
)

var pricesPage = newPage("prices")

type pricesView struct {
	showHeader
	Sheet *pricing.Sheet
}

func (p pages) pricesView(c *office.Call) (pricesView, error) {
	channel := catalog.OnlineChannel
	if c.FormValue("channel") == catalog.CounterChannel {
		channel = catalog.CounterChannel
	}
	sheet, err := p.Sales.Prices(c.Context(), c.Member.Caller(), c.Show.ID, channel)
	return pricesView{headerOf(c), sheet}, err
}

// Ruled says which shows the rule that chose the price list is for, and is nil if none did.
func (v pricesView) Ruled() i18n.Text {
	if _, rule := pricing.ListFor(v.Show); rule != nil {
		return pricing.Shows(*rule)
	}
	return nil
}

// Rates lists the parts of a tax, such as "CGST 9% SGST 9%".
func (pricesView) Rates(parts map[string]catalog.Percent) string {
	var rates []string
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		rates = append(rates, fmt.Sprintf("%s %v%%", name, parts[name]))
	}
	return strings.Join(rates, " ")
}
