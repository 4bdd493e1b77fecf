package programme

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// cinemaRecords has the keys under which a cinema's last description is looked for. The first is the one to write.
// An edit keeps a record of its own, so that it never makes an unchanged file look changed.
func (d *draft) cinemaRecords(id catalog.ID) []string {
	imported := recordKey("cinema", id)
	if d.merging() {
		return []string{imported}
	}
	return []string{recordKey("edited cinema", id), imported}
}

// importVenue merges a venue with the stored cinema, and reports whether the two go together.
func (d *draft) importVenue(ctx context.Context, s *site, given catalog.Venue) (bool, error) {
	before, venue := len(d.problems), given
	if s.stored != nil {
		if err := d.loadRecords(ctx, d.cinemaRecords(s.cinema.ID)...); err != nil {
			return false, err
		}
		venue = d.mergeVenue(s, given)
	}
	// An account may be another cinema's, and only the set-up knows which are on offer.
	if !d.allowed.All() && !slices.Equal(venue.Payments, s.cinema.Payments) {
		d.problems.Add(s.source, "payments must stay as it is, since you are limited to some cinemas; change it in the cinema's set-up")
	}
	// What is in conflict has stayed as it is, so the rest can still be checked.
	if slices.ContainsFunc(d.problems[before:], func(p catalog.Problem) bool { return p.Field != catalog.ConflictField }) {
		return false, nil
	}
	d.compareVenue(s, venue)
	d.record(given, d.cinemaRecords(s.cinema.ID)[0])
	return true, nil
}

func (d *draft) mergeVenue(s *site, given catalog.Venue) catalog.Venue {
	stored := s.cinema.Venue()
	last := catalog.Venue{Name: stored.Name}
	unsure, _ := d.lastImport(&last, d.cinemaRecords(s.cinema.ID)...)
	v := versions{
		s.source, i18n.Raw(stored.Name), venueValues(stored, given), venueValues(last, given), venueValues(given, given), unsure,
	}
	if !d.merging() {
		v = v.asEdit()
	}
	venueOf := func(t values) catalog.Venue {
		venue := structOf[catalog.Venue](t)
		venue.City = stored.City
		return venue
	}
	merged, kept := d.merge(v, func(t values) differences { return cinemaChanges(s.cinema.Cinema, venueOf(t).Cinema()) })
	venue := venueOf(merged)
	if len(kept) == 0 {
		return venue
	}
	for _, problem := range newProblems(stored, venue) {
		d.problems.Add(s.source, "%s; %s keeps what was set in the office or through the API: %s",
			i18n.Of(problem), stored.Name, strings.Join(kept, ", "))
	}
	for _, key := range keysOf(merged) {
		switch {
		case !hasAmounts(merged[key]):
		case venue.Currency != stored.Currency && slices.Contains(kept, key):
			d.problems.Add(s.source, "%s was set in %s in the office or through the API; give it here in %s", key, stored.Currency, venue.Currency)
		case venue.Currency != given.Currency && !merged.agrees(v.stored, key):
			d.problems.Add(s.source, "%s is in %s here, but the currency was changed to %s in the office or through the API",
				key, given.Currency, venue.Currency)
		}
	}
	return venue
}

// hasAmounts reports whether the value of a setting is in the cinema's currency.
func hasAmounts(value any) bool {
	switch value := value.(type) {
	case int64, catalog.Fee, []catalog.AddOn, []catalog.Membership, catalog.Amounts, []catalog.FamilyTicket, []catalog.Format:
		return true
	case []catalog.ChannelTerms:
		return slices.ContainsFunc(value, func(t catalog.ChannelTerms) bool { return t.Fee != nil })
	case []catalog.TaxBand:
		return slices.ContainsFunc(value, func(b catalog.TaxBand) bool { return b.UpTo != 0 })
	case []catalog.TaxClass:
		return slices.ContainsFunc(value, func(c catalog.TaxClass) bool { return c.UpTo != 0 })
	case []catalog.TicketType:
		return slices.ContainsFunc(value, func(t catalog.TicketType) bool { return t.Price != nil || len(t.Prices) > 0 || t.ReportedValue != 0 })
	}
	return false
}

// asEdit makes every given key hold, and leaves the others as they are if they have been edited.
func (v versions) asEdit() versions {
	last := values{}
	for key := range v.stored {
		if v.given[key] != nil || !v.edited(key) {
			last[key] = v.stored[key]
		}
	}
	v.last, v.unsure = last, nil
	return v
}

// venueValues spells the classes of seat as another venue does.
func venueValues(v, spelling catalog.Venue) values {
	filledIn := func(v catalog.Venue) values {
		c := v.Cinema()
		return valuesOf(catalog.Venue{Name: c.Name, Timezone: v.Timezone, Currency: c.Currency, Locale: c.Locale, Policies: c.Policies})
	}
	prices := map[string]int64{}
	for class, price := range v.Prices {
		class, _ = spelling.Class(class)
		prices[class] = price
	}
	v.Prices = prices
	t, defaults := filledIn(v), filledIn(catalog.Venue{Timezone: v.Timezone, Currency: v.Currency})
	defaults["max_hold"] = filledIn(catalog.Venue{Policies: catalog.Policies{Hold: v.Hold}})["max_hold"]
	maps.DeleteFunc(t, func(key string, _ any) bool { return t.agrees(defaults, key) && key != "timezone" && key != "currency" })
	for _, key := range v.Clear {
		if t[key] == nil {
			t[key] = explicitDefault{}
		}
	}
	return t
}

// newProblems leaves out those that the stored venue has too, since a rule that came after it must not stop other changes.
func newProblems(stored, edited catalog.Venue) catalog.Problems {
	standing := stored.Check()
	return slices.DeleteFunc(edited.Check(), func(p catalog.Problem) bool {
		return slices.ContainsFunc(standing, func(old catalog.Problem) bool { return old.Message == p.Message })
	})
}
