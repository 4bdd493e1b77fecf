package programme

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Timetable is what a cinema's screens are used for during some days, and for long enough around them to see every clash.
type Timetable struct {
	// Screens are in the order of their names, and Entries in that of their starts.
	Screens []*ScreenRecord
	Entries []*Entry
}

// Entry is a show in a timetable.
type Entry struct {
	catalogstore.ShowRecord
	// Booked counts the seats that are sold or held. A [Proposal] does not count them.
	Booked int
	// Proposed is set if the show is not stored like this, and New if it is not stored at all.
	Proposed, New bool
	// Clashes are the shows that need its screen at the same time.
	Clashes []*Entry
}

// ScreenFree is when its adverts, film and cleaning are over.
func (e *Entry) ScreenFree() time.Time { return screenFree(&e.ShowRecord) }

func timetableOf(b *catalogstore.Building, all []*show) Timetable {
	t := Timetable{Screens: slices.Clone(b.Screens)}
	natural := collate.New(language.Und, collate.Numeric)
	slices.SortFunc(t.Screens, func(a, b *ScreenRecord) int { return natural.CompareString(a.Name, b.Name) })
	entries := make(map[*show]*Entry, len(all))
	for _, s := range slices.SortedStableFunc(slices.Values(all), byStart) {
		entries[s] = &Entry{ShowRecord: s.ShowRecord, Proposed: s.row != nil, New: s.was == nil}
		t.Entries = append(t.Entries, entries[s])
	}
	for c := range clashes(all) {
		first, second := entries[c.first], entries[c.second]
		first.Clashes, second.Clashes = append(first.Clashes, second), append(second.Clashes, first)
	}
	return t
}

// Week returns the timetable of the seven business days from first.
func (s *Service) Week(ctx context.Context, cinema catalog.ID, first catalog.Day) (t Timetable, err error) {
	err = s.edit(ctx, sqldb.Snapshot, func(tx *catalogstore.Tx) error {
		b, err := s.allowedBuilding(ctx, tx, cinema)
		if err != nil {
			return err
		}
		around := longestUse(&b.Cinema)
		records, err := tx.Shows.Between(ctx, b, b.Cinema.DayBegins(first).Add(-around), b.Cinema.DayBegins(first.AddDate(0, 0, 7)).Add(around))
		if err != nil {
			return err
		}
		all, ids := make([]*show, len(records)), make([]catalog.ID, len(records))
		for i := range records {
			all[i], ids[i] = &show{ShowRecord: records[i], was: &records[i]}, records[i].ID
		}
		booked, err := tx.Shows.SeatsInBookings(ctx, ids)
		t = timetableOf(b, all)
		for _, entry := range t.Entries {
			entry.Booked = booked[entry.ID]
		}
		return err
	})
	return t, err
}

// InWeek returns the entries that are not cancelled and count for the seven business days from first.
func (t Timetable) InWeek(first catalog.Day) []*Entry {
	return slices.DeleteFunc(slices.Clone(t.Entries), func(e *Entry) bool {
		day := e.Screen.Cinema.BusinessDay(e.Start)
		return e.Cancelled || day.Before(first) || day.After(first.AddDate(0, 0, 6))
	})
}

// Screenings describes the entries of [Timetable.InWeek] so that applying them changes nothing. Each has an id, by which it can be moved.
func (t Timetable) Screenings(first catalog.Day) (screenings []catalog.Screening) {
	for _, entry := range t.InWeek(first) {
		s := screeningOf(&entry.ShowRecord)
		s.Reference = cmp.Or(s.Reference, exportPrefix+entry.ID.String())
		screenings = append(screenings, s)
	}
	return screenings
}

// ScreensOf lists a cinema's screens as a timetable does.
func (s *Service) ScreensOf(ctx context.Context, cinema catalog.ID) (screens []*ScreenRecord, err error) {
	err = s.edit(ctx, sqldb.Snapshot, func(tx *catalogstore.Tx) error {
		b, err := s.allowedBuilding(ctx, tx, cinema)
		if err == nil {
			screens = timetableOf(b, nil).Screens
		}
		return err
	})
	return screens, err
}

// RecentMovies lists the movies that a cinema is likely to schedule, each with the details of
// its last show there or else anywhere. Its own come first, the latest before the others.
func (s *Service) RecentMovies(ctx context.Context, cinema catalog.ID) ([]LastShown, error) {
	const latestShows, latestMovies = 1000, 100
	return s.catalogStore.LatestShown(ctx, cinema, latestShows, latestMovies)
}

func (s *Service) allowedBuilding(ctx context.Context, tx *catalogstore.Tx, cinema catalog.ID) (*catalogstore.Building, error) {
	if err := s.allowed.Check(cinema); err != nil {
		return nil, err
	}
	return tx.Cinemas.Get(ctx, cinema)
}
