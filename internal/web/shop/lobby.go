package shop

import (
	"context"
	"net/http"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/web"
)

// latecomersFor is how long a show stays on the screen after its start, for those who look for its room.
const latecomersFor = 10 * time.Minute

var lobbyPage = newPage("lobby")

// lobbyView is the foyer screen, which assets/lobby.js keeps up to date.
type lobbyView struct {
	Cinema *catalog.Cinema
	// Now is to the minute, so that the page seldom changes.
	Now time.Time
	// Tomorrow is set if today has no more shows, and these are the next day's.
	Tomorrow bool
	Shows    []lobbyShow
}

type lobbyShow struct {
	showtime
	Started bool
}

// Leaves is when the show leaves the screen.
func (s lobbyShow) Leaves() time.Time { return s.StartsAt.Add(latecomersFor) }

func (s shop) lobby(c *web.Call) error {
	cinema, err := s.cinemaOfPath(c)
	if err != nil {
		return err
	}
	c.AtCinema(cinema)
	now := s.Now()
	view := lobbyView{Cinema: cinema, Now: now.Truncate(time.Minute)}
	today := cinema.BusinessDay(now)
	view.Shows, err = s.lobbyShows(c.Context(), cinema, today, now)
	if err == nil && view.Shows == nil {
		view.Shows, err = s.lobbyShows(c.Context(), cinema, today.AddDate(0, 0, 1), now)
		view.Tomorrow = view.Shows != nil
	}
	if err != nil {
		return err
	}
	c.W.Header().Set("X-Robots-Tag", "noindex")
	return c.Render(http.StatusOK, lobbyPage, view)
}

func (s shop) lobbyShows(ctx context.Context, cinema *catalog.Cinema, day catalog.Day, now time.Time) (shows []lobbyShow, err error) {
	listings, err := s.listings(ctx, catalog.Query{CinemaID: cinema.ID, Date: day.Format(time.DateOnly)})
	for _, listed := range showtimes(listings, []*catalog.Cinema{cinema}, now) {
		show := lobbyShow{listed, !now.Before(listed.StartsAt)}
		if now.Before(show.Leaves()) {
			shows = append(shows, show)
		}
	}
	return shows, err
}
