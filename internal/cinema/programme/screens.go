package programme

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

var errNoScreen = fault.New(fault.NotFound, "this cinema has no such screen")

// ErrReplanned refuses a plan that would replace another than the one that its writer saw.
var ErrReplanned = fault.New(fault.Invalid, "somebody else has changed this plan meanwhile; save again to replace theirs with yours")

// ScreenSetups lists a cinema's screens.
func (s *Service) ScreenSetups(ctx context.Context, cinema catalog.ID) ([]ScreenSetup, error) {
	if _, err := s.Cinema(ctx, cinema); err != nil {
		return nil, err
	}
	return s.catalogStore.ScreenSetups(ctx, cinema)
}

// ScreenSetup returns one of a cinema's screens with its seats.
func (s *Service) ScreenSetup(ctx context.Context, cinema, id catalog.ID) (ScreenSetup, *catalog.Plan, error) {
	rooms, err := s.ScreenSetups(ctx, cinema)
	i := slices.IndexFunc(rooms, func(r ScreenSetup) bool { return r.ID == id })
	if err != nil || i < 0 {
		return ScreenSetup{}, nil, cmp.Or(err, error(errNoScreen))
	}
	plans, err := s.PlansOf(ctx, rooms[i])
	if err != nil {
		return ScreenSetup{}, nil, err
	}
	plan := plans[0]
	stored, err := s.Cinema(ctx, cinema)
	if err == nil {
		rooms[i].Text = withOwnLetters(rooms[i].Text, plan, stored.Policies)
	}
	return rooms[i], plan, err
}

// PlansOf reads the seats of each of some screens from ScreenSetups.
func (s *Service) PlansOf(ctx context.Context, rooms ...ScreenSetup) ([]*catalog.Plan, error) {
	return s.catalogStore.PlansOf(ctx, rooms...)
}

// OldPlanShows lists some screens' coming shows that have kept an earlier plan for the sake of their bookings.
func (s *Service) OldPlanShows(ctx context.Context, cinema *catalog.Cinema, rooms ...ScreenSetup) ([]OldPlanShow, error) {
	return s.catalogStore.OldPlanShows(ctx, cinema, rooms, s.now().Add(min(0, cinema.SalesClose)))
}

// Removable reports whether a screen has no shows, past or coming.
func (s *Service) Removable(ctx context.Context, cinema, screen catalog.ID) (bool, error) {
	used, err := s.catalogStore.ScreenHasShows(ctx, cinema, screen)
	return !used, err
}

// ScreenChange adds a screen to a cinema, or changes one.
type ScreenChange struct {
	// ID is zero for a new screen. One that exists keeps its name, or its plan, if that is left out.
	ID catalog.ID
	catalog.Screen
	// Prices are for the plan's classes that have none yet. The others are ignored.
	Prices map[string]int64
	// Replaces, if set, is the digest that the screen's plan must still have for a new one to take its place.
	Replaces string
}

// SaveScreen stores a screen and returns its id. Coming shows move to a new plan, unless they have bookings.
// As with [Service.AddCinema], adding never changes a screen of the same name.
func (s *Service) SaveScreen(ctx context.Context, cinema catalog.ID, change ScreenChange) (id catalog.ID, report catalog.Report, err error) {
	var plan *catalogstore.PlanRecord
	if change.ID == 0 || change.Plan != "" || len(change.Seats) > 0 || change.Counted() {
		stored, err := s.Cinema(ctx, cinema)
		if err != nil {
			return 0, report, err
		}
		layout, err := change.LayoutWith(stored.Policies)
		if err != nil {
			return 0, report, fieldProblem("plan", "%v", err)
		}
		plan = new(catalogstore.NewPlanRecord(layout, change.Plan))
	}
	report, err = s.amend(ctx, func(d *draft) error {
		site, err := d.siteOf(ctx, cinema)
		if err != nil {
			return err
		}
		wanted, err := site.applyScreenChange(change, plan)
		if err != nil {
			return err
		}
		venue := site.cinema.Venue()
		for _, class := range wanted.plan.Classes {
			_, priced := venue.Prices[class]
			if price, given := change.Prices[class]; given && !priced {
				venue.Prices[class] = price
			}
		}
		others := slices.Collect(maps.Keys(site.screens))
		if problems := append(newProblems(site.cinema.Venue(), venue), catalog.CheckScreenName(wanted.name, others)...); len(problems) > 0 {
			return problems
		}
		if screen := site.screen(change.ID); screen != nil && screen.Name != wanted.name {
			renameScreenInChannels(&venue, screen.Name, wanted.name)
			if err := d.tx.Cinemas.AddFormerScreenName(ctx, screen); err != nil {
				return err
			}
		}
		d.compareVenue(site, venue)
		d.compareScreen(site, wanted)
		d.checkScreenPrices(site)
		if err := d.compareShows(ctx, site, nil, site.cinema.Zone); err != nil {
			return err
		}
		id = site.screens[names.Key(wanted.name)].ID
		return d.write(ctx)
	})
	return id, report, err
}

// applyScreenChange completes a change from the screen that it is about, and files that screen under its new name.
func (s *site) applyScreenChange(change ScreenChange, plan *catalogstore.PlanRecord) (screenInput, error) {
	name := names.Tidy(change.Name)
	namesake := s.screens[names.Key(name)]
	taken := fieldProblem("name", "there is already a screen called %q", name)
	if change.ID == 0 {
		if namesake != nil && (namesake.Name != name || namesake.Plan.Digest != plan.Digest) {
			return screenInput{}, taken
		}
		return screenInput{name, *plan}, nil
	}
	screen := s.screen(change.ID)
	switch {
	case screen == nil:
		return screenInput{}, errNoScreen
	case namesake != nil && namesake != screen:
		return screenInput{}, taken
	case plan != nil && change.Replaces != "" && screen.Plan.Digest != change.Replaces && screen.Plan.Digest != plan.Digest:
		return screenInput{}, ErrReplanned
	}
	name = cmp.Or(name, screen.Name)
	delete(s.screens, names.Key(screen.Name))
	s.screens[names.Key(name)] = screen
	return screenInput{name, *cmp.Or(plan, screen.Plan)}, nil
}

func (s *site) screen(id catalog.ID) *ScreenRecord {
	if i := slices.IndexFunc(s.stored.Screens, func(r *ScreenRecord) bool { return r.ID == id }); i >= 0 {
		return s.stored.Screens[i]
	}
	return nil
}

// RemoveScreen removes a screen that has no shows.
func (s *Service) RemoveScreen(ctx context.Context, cinema, id catalog.ID) error {
	_, err := s.amend(ctx, func(d *draft) error {
		site, err := d.siteOf(ctx, cinema)
		if err != nil {
			return err
		}
		screen := site.screen(id)
		if screen == nil {
			return errNoScreen
		}
		removed, err := d.tx.Cinemas.DeleteScreen(ctx, screen)
		if err == nil && !removed {
			err = fault.New(fault.Invalid, "this screen has shows, past or coming, so it stays for their tickets and reports")
		}
		return err
	})
	return err
}
