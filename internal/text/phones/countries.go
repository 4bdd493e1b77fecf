package phones

import (
	_ "embed" // for the zones
	"strings"
	"sync"

	"golang.org/x/text/language"

	"github.com/usher-cinema/usher/catalog"
)

//go:embed zones.txt
var zones string

var countryOfZone = sync.OnceValue(func() map[string]string {
	_, table, _ := strings.Cut(zones, "\n")
	countries := map[string]string{}
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		for _, zone := range fields[1:] {
			countries[zone] = fields[0]
		}
	}
	return countries
})

// countries lists where a cinema may be, by its locale, its time zone and its currency. None tells
// by itself: a locale need name no country, and a cinema may give a neighbour's zone or an old name of its own.
func countries(cinema *catalog.Cinema) []string {
	_, _, region := language.Make(cinema.Locale).Raw()
	ofCurrency := cinema.Currency[:min(2, len(cinema.Currency))] // a national currency's code begins with its country's
	return []string{region.String(), countryOfZone()[cinema.Zone.String()], ofCurrency}
}
