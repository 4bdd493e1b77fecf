package usher

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
)

// These have the members that the API documents.
type (
	// Series is a show to add, with its Screen, Movie and Start, and perhaps its Repeat.
	Series = programme.Series
	// Repeat puts a show on at the same time on the clock, Until a day, on all or some Days of the week.
	Repeat = programme.Repeat
	// Adding can ask for a DryRun, and to SkipClashes in place of refusing all.
	Adding = programme.Adding
	// Screen is one of a cinema's rooms, with its ID and Name.
	Screen = programme.ScreenSetup
)

// AddShows adds shows to a cinema, all or none. Unlike [Usher.UpdateCatalog] it never alters a stored show.
func (u *Usher) AddShows(ctx context.Context, cinema catalog.ID, how Adding, shows ...Series) (catalog.Report, error) {
	shows = slices.Clone(shows)
	for i := range shows {
		shows[i].Source = fmt.Sprintf("show %d", i+1)
	}
	added, err := u.app.Programme.AddShows(ctx, cinema, how, shows...)
	return added.Report, err
}

// CopyLastWeek fills the week of a business day with the shows of the week before, but for those of some movies.
func (u *Usher) CopyLastWeek(ctx context.Context, cinema catalog.ID, day time.Time, how Adding, without ...catalog.ID) (catalog.Report, error) {
	copied, err := u.app.Programme.CopyLastWeek(ctx, cinema, dayOf(day), how, without...)
	return copied.Report, err
}

// EditShow changes a show's movie, details and opening. Edit is given the show as it is, perhaps more than once.
// For another time or screen, see [Usher.MoveShow].
func (u *Usher) EditShow(ctx context.Context, id catalog.ID, edit func(*catalog.Screening) error) (catalog.Report, error) {
	edited, err := u.app.Programme.EditShow(ctx, id, edit)
	return edited.Report, err
}

// DeleteShow removes a show that has never had a booking, or fails with fault.ShowBooked.
func (u *Usher) DeleteShow(ctx context.Context, id catalog.ID) error {
	return u.app.Programme.DeleteShow(ctx, id)
}

// EditCinema changes a cinema's name, details and policies. Edit is given them as they are, perhaps more than once.
func (u *Usher) EditCinema(ctx context.Context, id catalog.ID, edit func(*catalog.Venue) error) (catalog.Report, error) {
	return u.app.Programme.EditCinema(ctx, id, edit)
}

// EditMovie is EditCinema for a movie's title, details and opening.
func (u *Usher) EditMovie(ctx context.Context, id catalog.ID, edit func(*catalog.Release) error) (catalog.Report, error) {
	return u.app.Programme.EditMovie(ctx, id, edit)
}

// Screens lists a cinema's.
func (u *Usher) Screens(ctx context.Context, cinema catalog.ID) ([]Screen, error) {
	return u.app.Programme.ScreenSetups(ctx, cinema)
}

// RemoveScreen removes a screen that has no shows, past or coming.
func (u *Usher) RemoveScreen(ctx context.Context, cinema, screen catalog.ID) error {
	return u.app.Programme.RemoveScreen(ctx, cinema, screen)
}

// Coupons lists them by code.
func (u *Usher) Coupons(ctx context.Context, cursor string) (catalog.Page[catalog.Coupon], error) {
	return u.app.Programme.Coupons(ctx, cursor)
}
