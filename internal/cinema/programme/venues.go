package programme

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

// site is a cinema as it will be.
type site struct {
	cinema  *catalogstore.CinemaRecord
	screens map[string]*ScreenRecord // by name key
	// formerScreens has the screens that gave up a name key.
	formerScreens map[string]catalog.ID
	// storedSalesClose is the cinema's SalesClose before the changes.
	storedSalesClose time.Duration
	// storedChannels are its terms for channels before the changes.
	storedChannels []catalog.ChannelTerms
	// stored is nil for a new cinema. Its shows and screens point to cinema, and so follow the changes.
	stored *catalogstore.Building
	// source is that of the venue, if the input has one.
	source string

	// What has changed about a stored cinema.
	revised, rezoned, newCurrency bool
	replanned                     map[*ScreenRecord]bool
	// relabelled is a revision that changes how even past shows read, such as a new name.
	relabelled bool
}

// heading begins a line of the report.
func (s *site) heading() string {
	return catalog.Problem{Source: s.source, Message: s.cinema.Name}.String()
}

func (d *draft) compareCinema(ctx context.Context, in *cinemaInput) error {
	if in.refused {
		return nil
	}
	s, err := d.loadSite(ctx, in.key)
	if err != nil {
		return err
	}
	var renamed *catalogstore.Building
	if s.stored == nil {
		renamed, err = d.tx.Cinemas.ByFormerName(ctx, in.key.city, in.key.name)
		if err != nil {
			return err
		}
	}
	switch {
	case renamed != nil && d.allowed.Has(renamed.Cinema.ID):
		in.refuse(&d.problems, "%q in %q is now %q in %q; write that instead, or add a new cinema of the old name in the office first",
			renamed.Cinema.Name, renamed.Cinema.City)
		return nil
	case !d.allowed.Has(s.cinema.ID):
		in.refuse(&d.problems, "%q in %q is not among your cinemas")
		return nil
	case s.stored == nil && in.venue == nil:
		in.refuse(&d.problems, "there is no cinema %q in %q; import its venue file too")
		return nil
	}
	if s.stored == nil && d.merging() {
		if refused, err := d.refuseLookalikeCinema(ctx, in); refused || err != nil {
			return err
		}
	}
	s.formerScreens, err = d.tx.Cinemas.FormerScreenNames(ctx, s.cinema.ID)
	if err != nil {
		return err
	}
	// Stored shows are read on the clock that they were scheduled by.
	oldZone := s.cinema.Zone
	if in.venue != nil {
		s.source = in.venue.Source
		if ok, err := d.importVenue(ctx, s, in.venue.Venue); !ok {
			return err
		}
		if err := d.importScreens(ctx, s, in.venue.screens); err != nil {
			return err
		}
		d.checkScreenPrices(s)
	}
	if err := d.compareShows(ctx, s, in.rows, oldZone); err != nil {
		return err
	}
	return d.checkClosedShows(ctx, s)
}

// refuseLookalikeCinema refuses a new cinema that differs from a stored one only by accents, and reports whether it did.
func (d *draft) refuseLookalikeCinema(ctx context.Context, in *cinemaInput) (bool, error) {
	alike, err := d.tx.Cinemas.Like(ctx, in.key.city, in.key.name)
	for _, c := range alike {
		if names.Unaccented(c.Name) == names.Unaccented(in.key.name) && names.Unaccented(c.City) == names.Unaccented(in.key.city) {
			in.refuse(&d.problems, "%q in %q is much like %q in %q; write that instead, or add the new cinema in the office first",
				c.Name, c.City)
			return true, err
		}
	}
	return false, err
}

func (d *draft) loadSite(ctx context.Context, key cinemaKey) (s *site, err error) {
	if _, known := d.cities[key.city]; !known {
		d.cities[key.city], err = d.tx.Cinemas.City(ctx, key.city)
		if err != nil {
			return nil, err
		}
	}
	s = &site{cinema: &catalogstore.CinemaRecord{}, screens: map[string]*ScreenRecord{}, replanned: map[*ScreenRecord]bool{}}
	s.stored, err = d.tx.Cinemas.ByKey(ctx, d.cities[key.city].ID, key.name)
	if s.stored != nil {
		s.cinema, s.storedSalesClose = &s.stored.Cinema, s.stored.Cinema.SalesClose
		s.storedChannels = slices.Clone(s.cinema.Channels)
		for _, screen := range s.stored.Screens {
			s.screens[names.Key(screen.Name)] = screen
		}
	}
	return s, err
}

// compareVenue makes the site what a venue describes.
func (d *draft) compareVenue(s *site, venue catalog.Venue) {
	key, is := keyOf(venue), venue.Cinema()
	city := d.cities[key.city]
	if city.ID == 0 {
		city = catalog.City{ID: d.newID(), Name: is.City}
		d.cities[key.city], d.writes.Cities = city, append(d.writes.Cities, city)
	}
	was := *s.cinema
	is.ID, is.City = was.ID, city.Name
	*s.cinema = catalogstore.CinemaRecord{Cinema: is, CityID: city.ID}
	if s.stored == nil {
		s.cinema.ID = d.newID()
		d.writes.Cinemas = append(d.writes.Cinemas, s.cinema)
		d.report.Cinemas.Added++
		return
	}

	diff := cinemaChanges(was.Cinema, is)
	if len(diff) == 0 {
		d.report.Cinemas.Unchanged++
		return
	}
	d.writes.Cinemas, s.relabelled = append(d.writes.Cinemas, s.cinema), len(displayChanges(was.Cinema, is)) > 0
	s.revised, s.rezoned, s.newCurrency = true, was.Zone.String() != is.Zone.String(), was.Currency != is.Currency
	if s.rezoned || s.newCurrency {
		d.rebased = append(d.rebased, s)
	}
	d.compareMemberships(s, was.Memberships)
	d.report.Cinemas.Updated++
	d.changed("%s: %s", s.heading(), diff)
}

func (d *draft) compareScreen(s *site, in screenInput) {
	key := names.Key(in.name)
	screen := s.screens[key]
	if screen == nil {
		s.screens[key] = &ScreenRecord{ID: d.newID(), Cinema: s.cinema, Name: in.name, Plan: d.addPlan(s, in.plan)}
		d.writes.Screens = append(d.writes.Screens, s.screens[key])
		d.report.Screens.Added++
		return
	}
	diff := screenChanges(screen, in)
	if len(diff) == 0 {
		d.report.Screens.Unchanged++
		return
	}
	if screen.Name != in.name {
		screen.Name, s.revised, s.relabelled = in.name, true, true
	}
	if screen.Plan.Digest != in.plan.Digest {
		d.writes.Replaced = append(d.writes.Replaced, catalogstore.Replacement{Screen: screen, Former: screen.Plan})
		screen.Plan, s.replanned[screen] = d.addPlan(s, in.plan), true
	}
	d.writes.Screens = append(d.writes.Screens, screen)
	d.report.Screens.Updated++
	d.changed("%s, screen %s: %s", s.heading(), screen.Name, diff)
}

// checkScreenPrices covers the screens that a venue leaves out, which its own check did not see.
func (d *draft) checkScreenPrices(s *site) {
	for _, key := range slices.Sorted(maps.Keys(s.screens)) {
		screen := s.screens[key]
		if class, lacks := unpriced(screen.Plan, s.cinema.Prices, nil); lacks {
			d.problems.Add(s.source, "screen %q: there is no price for its %q seats", screen.Name, class)
		}
	}
}

func (d *draft) addPlan(s *site, plan catalogstore.PlanRecord) *catalogstore.PlanRecord {
	plan.ID, plan.CinemaID = d.newID(), s.cinema.ID
	d.writes.Plans = append(d.writes.Plans, &plan)
	return &plan
}

// unpriced returns a class of the plan that neither the cinema nor the show has a price for.
func unpriced(plan *catalogstore.PlanRecord, cinema, show map[string]int64) (class string, found bool) {
	for _, class := range plan.Classes {
		_, usual := cinema[class]
		if _, own := show[class]; !usual && !own {
			return class, true
		}
	}
	return "", false
}
