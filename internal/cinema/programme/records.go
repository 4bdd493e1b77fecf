package programme

import "github.com/usher-cinema/usher/internal/store/catalogstore"

// The stored records that operations return, under names that pages and routes can use.
type (
	// MovieRecord is a movie with its opening.
	MovieRecord = catalogstore.MovieRecord
	// LastShown is a movie with the details of its last show.
	LastShown = catalogstore.LastShown
	// ScreenRecord is a screen with its cinema and its plan.
	ScreenRecord = catalogstore.ScreenRecord
	// ScreenSetup is a screen as its set-up shows it.
	ScreenSetup = catalogstore.ScreenSetup
	// OldPlanShow is a show that still has an earlier plan of its screen.
	OldPlanShow = catalogstore.OldPlanShow
)
