package shop

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
)

const largestParty = 8

// filters are the query of a page of listings. Every choice is a link, so none needs a script.
type filters struct {
	path  string
	query url.Values
}

func readFilters(address *url.URL) filters {
	f, given := filters{address.Path, url.Values{}}, address.Query()
	for _, key := range []string{"date", "from", "cinema", "together", "time", "kind"} {
		if value := given.Get(key); value != "" {
			f.query.Set(key, value)
		}
	}
	return f
}

// at is the address of a page under the same filters, but for pairs of a key and its new value.
func (f filters) at(path string, changes ...string) string {
	query := maps.Clone(f.query)
	for pair := range slices.Chunk(changes, 2) {
		if query.Del(pair[0]); pair[1] != "" {
			query.Set(pair[0], pair[1])
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

func (f filters) with(changes ...string) string { return f.at(f.path, changes...) }

func (f filters) together() int {
	party, _ := strconv.Atoi(f.query.Get("together")) // what is no number filters nothing
	return party
}

func (f filters) admits(show showtime) bool {
	kind, evening := f.query.Get("kind"), show.evening()
	return show.SeatsTogether >= f.together() &&
		(kind == "" || slices.Contains(kinds(show.Details), kind)) &&
		f.query.Get("time") != map[bool]string{true: "daytime", false: "evening"}[evening]
}

// kinds are what sets a screening apart, such as "IMAX", "Hindi" and "Subtitled".
func kinds(d catalog.Details) (labels []string) {
	for _, label := range append([]string{d.Format, d.Language}, d.Tags...) {
		if label != "" {
			labels = append(labels, display.Label(label))
		}
	}
	return labels
}

type link struct {
	Text, URL string
	Current   bool
}

// menu is one filter. Its first choice is to do without it.
type menu struct {
	Text    string
	Active  bool
	Choices []link
}

// menu takes pairs of a value and its text.
func (f filters) menu(key, none string, choices ...string) menu {
	m := menu{Text: none}
	for pair := range slices.Chunk(append([]string{"", none}, choices...), 2) {
		current := f.query.Get(key) == pair[0]
		m.Choices = append(m.Choices, link{pair[1], f.with(key, pair[0]), current})
		if current && pair[0] != "" {
			m.Text, m.Active = pair[1], true
		}
	}
	return m
}

// menus leaves out the filters that would offer no choice.
func (f filters) menus(cinemas []*catalog.Cinema, shows []catalog.Listing) (menus []menu) {
	var places, parties, labels []string
	for _, cinema := range cinemas {
		places = append(places, cinema.ID.String(), cinema.Name)
	}
	if len(cinemas) > 1 {
		menus = append(menus, f.menu("cinema", "All cinemas", places...))
	}
	for party := 2; party <= largestParty; party++ {
		parties = append(parties, strconv.Itoa(party), fmt.Sprintf("%d seats together", party))
	}
	menus = append(menus, f.menu("time", "Any time", "daytime", "Daytime", "evening", "Evening"), f.menu("together", "Any seats", parties...))

	found := slices.Clone(f.query["kind"])
	for _, show := range shows {
		found = append(found, kinds(show.Details)...)
	}
	for _, kind := range slices.Compact(slices.Sorted(slices.Values(found))) {
		labels = append(labels, kind, kind)
	}
	if labels != nil {
		menus = append(menus, f.menu("kind", "Any screening", labels...))
	}
	return menus
}
