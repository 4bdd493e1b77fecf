package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/internal/text/names"
)

// ShowDetails returns the names of all that [Screening.Clear] can remove.
func ShowDetails() []string {
	return []string{"minutes", "rating", "language", "format", "tags", "on_sale", "waiting_room", "prices"}
}

// Over returns s with the details of an earlier description that it neither gives nor clears.
// Another movie takes over only the show's opening and prices, and never a rating or a length.
func (s Screening) Over(earlier Screening) Screening {
	if s.Movie != earlier.Movie && names.Key(s.Movie) != names.Key(earlier.Movie) {
		earlier.Details = Details{Prices: earlier.Prices}
	}
	keep(&s, "minutes", &s.Minutes, earlier.Minutes)
	keep(&s, "rating", &s.Rating, earlier.Rating)
	keep(&s, "language", &s.Language, earlier.Language)
	keep(&s, "format", &s.Format, earlier.Format)
	keep(&s, "on_sale", &s.OnSale, earlier.OnSale)
	keep(&s, "waiting_room", &s.WaitingRoom, earlier.WaitingRoom)
	if len(s.Tags) == 0 && !slices.Contains(s.Clear, "tags") {
		s.Tags = earlier.Tags
	}
	if len(earlier.Prices)+len(earlier.WrittenPrices) > 0 && !slices.Contains(s.Clear, "prices") {
		settled := s.settledClasses()
		s.Prices, s.WrittenPrices = keepPrices(s.Prices, earlier.Prices, settled), keepPrices(s.WrittenPrices, earlier.WrittenPrices, settled)
	}
	if len(earlier.Clear) > 0 {
		s.Clear = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Clear, earlier.Clear))))
	}
	return s
}

func keep[T comparable](s *Screening, name string, value *T, earlier T) {
	if !slices.Contains(s.Clear, name) {
		*value = cmp.Or(*value, earlier)
	}
}

// settledClasses has the key of each class whose price s gives or clears.
func (s Screening) settledClasses() map[string]bool {
	settled := map[string]bool{}
	for _, name := range s.Clear {
		if class, ok := strings.CutPrefix(name, "prices."); ok {
			settled[classKey(class)] = true
		}
	}
	for class := range s.Prices {
		settled[classKey(class)] = true
	}
	for class := range s.WrittenPrices {
		settled[classKey(class)] = true
	}
	return settled
}

func keepPrices[T any](own, earlier map[string]T, settled map[string]bool) map[string]T {
	if len(earlier) == 0 {
		return own
	}
	prices := maps.Clone(earlier)
	maps.DeleteFunc(prices, func(class string, _ T) bool { return settled[classKey(class)] })
	maps.Copy(prices, own)
	return prices
}
