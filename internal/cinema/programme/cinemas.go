package programme

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Cinema returns one cinema.
func (s *Service) Cinema(ctx context.Context, id catalog.ID) (*catalog.Cinema, error) {
	if err := s.allowed.Check(id); err != nil {
		return nil, err
	}
	return s.showStore.Cinema(ctx, id)
}

// Cinemas returns all that the service is for, by name.
func (s *Service) Cinemas(ctx context.Context) ([]*catalog.Cinema, error) {
	all, err := s.showStore.Cinemas(ctx, nil)
	return slices.DeleteFunc(all, func(c *catalog.Cinema) bool { return !s.allowed.Has(c.ID) }), err
}

// Show returns all that the catalog says about a show.
func (s *Service) Show(ctx context.Context, id catalog.ID) (*catalog.Show, error) {
	show, err := s.showStore.Show(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := s.allowed.Check(show.Cinema.ID); err != nil {
		return nil, err
	}
	return show, nil
}

// HasCinemaBesides reports whether there is any but these.
func (s *Service) HasCinemaBesides(ctx context.Context, ids []catalog.ID) (bool, error) {
	return s.showStore.HasCinemaBesides(ctx, ids)
}

// AddCinema adds a cinema without screens. It never changes one of the same name and city:
// if that is just as described, as after a retry, its id is returned, and otherwise it is a problem.
func (s *Service) AddCinema(ctx context.Context, venue catalog.Venue) (id catalog.ID, report catalog.Report, err error) {
	if err := venue.Check().Err(); err != nil {
		return 0, report, err
	}
	report, err = s.amend(ctx, func(d *draft) error {
		site, err := d.loadSite(ctx, keyOf(venue))
		if err != nil {
			return err
		}
		d.compareVenue(site, venue)
		if site.revised {
			return nameTaken(venue)
		}
		if err := d.checkListNames(ctx, site, nil); err != nil {
			return err
		}
		if err := d.checkClosedShows(ctx, site); err != nil {
			return err
		}
		id = site.cinema.ID
		return d.write(ctx)
	})
	return id, report, err
}

func keyOf(v catalog.Venue) cinemaKey {
	return cinemaKey{names.Key(v.City), names.Key(v.Name)}
}

func nameTaken(v catalog.Venue) error {
	return fieldProblem("name", "there is already a cinema called %q in %s", names.Tidy(v.Name), names.Tidy(v.City))
}

// EditCinema changes a cinema's details and policies. Edit is given them as they are stored, perhaps more than once.
// No other cinema changes, whatever name and city it gives this one.
func (s *Service) EditCinema(ctx context.Context, id catalog.ID, edit func(*catalog.Venue) error) (catalog.Report, error) {
	return s.amend(ctx, func(d *draft) error { return d.editCinema(ctx, id, edit) })
}

func (d *draft) editCinema(ctx context.Context, id catalog.ID, edit func(*catalog.Venue) error) error {
	site, err := d.siteOf(ctx, id)
	if err != nil {
		return err
	}
	was, venue := *site.cinema, site.cinema.Venue()
	if err := edit(&venue); err != nil {
		return err
	}
	if err := newProblems(was.Venue(), venue).Err(); err != nil {
		return err
	}
	if err := d.rename(ctx, site.cinema, venue); err != nil {
		return err
	}
	d.compareVenue(site, venue)
	d.checkScreenPrices(site)
	if err := d.compareShows(ctx, site, nil, was.Zone); err != nil {
		return err
	}
	if err := d.checkClosedShows(ctx, site); err != nil {
		return err
	}
	if err := d.write(ctx); err != nil || site.cinema.CityID == was.CityID {
		return err
	}
	return d.tx.Cinemas.LeaveCity(ctx, site.cinema, was.CityID)
}

func (d *draft) siteOf(ctx context.Context, cinema catalog.ID) (*site, error) {
	if err := d.allowed.Check(cinema); err != nil {
		return nil, err
	}
	city, name, err := d.tx.Cinemas.Keys(ctx, cinema)
	if err != nil {
		return nil, err
	}
	return d.loadSite(ctx, cinemaKey{city, name})
}

// rename prepares the catalog for a cinema to take the venue's name and city.
func (d *draft) rename(ctx context.Context, cinema *catalogstore.CinemaRecord, venue catalog.Venue) error {
	name, city, key := names.Tidy(venue.Name), names.Tidy(venue.City), keyOf(venue)
	if name == cinema.Name && city == cinema.City {
		return nil
	}
	there, err := d.loadSite(ctx, key)
	if err != nil {
		return err
	}
	if there.stored != nil && there.cinema.ID != cinema.ID {
		return nameTaken(venue)
	}
	if err := d.tx.Cinemas.AddFormerName(ctx, cinema); err != nil {
		return err
	}
	if err := d.renameCinemaInTerms(ctx, cinema, name); err != nil {
		return err
	}
	if err := d.renameCinemaInCoupons(ctx, cinema, name); err != nil {
		return err
	}
	// A cinema that shares its city, or joins one that exists, moves. One that is alone renames its city.
	if found := d.cities[key.city].ID; city == cinema.City || found != 0 && found != cinema.CityID {
		return nil
	}
	shared, err := d.tx.Cinemas.SharesCity(ctx, cinema)
	if shared && d.cities[key.city].ID != 0 {
		d.note("%s keeps its spelling, since other cinemas are there too", cinema.City)
	}
	if err != nil || shared {
		return err
	}
	d.cities[key.city] = catalog.City{ID: cinema.CityID, Name: city}
	return d.tx.Cinemas.RenameCity(ctx, d.cities[key.city])
}
