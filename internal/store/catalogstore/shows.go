package catalogstore

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ShowRecord is a show as it is stored.
type ShowRecord struct {
	ID        catalog.ID
	Screen    *ScreenRecord
	Plan      *PlanRecord
	Movie     catalog.Movie // without its details
	Reference string
	Start     time.Time // in the cinema's zone
	catalog.Details
	Opening catalog.Opening
	// Cancelled is only read. Cancelling is a sale's business.
	Cancelled bool
}

// Unreserved reports whether the show's buyers sit where they like.
func (s *ShowRecord) Unreserved() bool { return s.Plan.Unreserved || s.Seating == catalog.Unreserved }

// widest is at least the largest party that the empty room takes.
func (s *ShowRecord) widest() int {
	if s.Unreserved() {
		return s.Plan.Capacity
	}
	return s.Plan.Together
}

// Between returns the building's shows that start from one instant until another.
func (t ShowTx) Between(ctx context.Context, b *Building, from, until time.Time) ([]ShowRecord, error) {
	return t.where(ctx, b, "starts_at BETWEEN $2 AND $3 ORDER BY starts_at, id", from.UnixMicro(), until.UnixMicro())
}

// OnScreen returns the shows of one of the building's screens that start from an instant on.
func (t ShowTx) OnScreen(ctx context.Context, b *Building, screen catalog.ID, from time.Time) ([]ShowRecord, error) {
	return t.where(ctx, b, "starts_at >= $2 AND screen_id = $3 ORDER BY starts_at, id", from.UnixMicro(), int64(screen))
}

// ByReference returns the building's shows that have these ids of the programme's own.
func (t ShowTx) ByReference(ctx context.Context, b *Building, references []string) ([]ShowRecord, error) {
	if len(references) == 0 {
		return nil, nil
	}
	return t.where(ctx, b, "reference <> '' AND reference = ANY($2)", references)
}

// ByID returns those of these shows that are the building's.
func (t ShowTx) ByID(ctx context.Context, b *Building, ids []catalog.ID) ([]ShowRecord, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return t.where(ctx, b, "id = ANY($2)", sqldb.SortedIDs(ids))
}

// InBuilding reads one show of a building.
func (t ShowTx) InBuilding(ctx context.Context, b *Building, id catalog.ID) (*ShowRecord, error) {
	found, err := t.where(ctx, b, "id = $2", int64(id))
	if err != nil || len(found) == 0 {
		return nil, cmp.Or(err, showstore.NoShow(id))
	}
	return &found[0], nil
}

// Get returns a show as it is stored.
func (t ShowTx) Get(ctx context.Context, id catalog.ID) (*ShowRecord, error) {
	var cinema catalog.ID
	err := sqldb.Require(ctx, t.tx, showstore.NoShow(id), []any{&cinema}, "SELECT cinema_id FROM shows WHERE id = $1", int64(id))
	if err != nil {
		return nil, err
	}
	b, err := CinemaTx{t.tx}.Get(ctx, cinema)
	if err != nil {
		return nil, err
	}
	return t.InBuilding(ctx, b, id)
}

func (t ShowTx) where(ctx context.Context, b *Building, condition string, args ...any) ([]ShowRecord, error) {
	return t.list(ctx, b, `SELECT id, screen_id, plan_id, movie_id, (SELECT title FROM movies WHERE movies.id = movie_id),
			reference, starts_at, details, opening, (SELECT cancelled_at FROM show_heads WHERE show_id = shows.id)
		FROM shows WHERE cinema_id = $1 AND `+condition, append([]any{int64(b.Cinema.ID)}, args...)...)
}

func (t ShowTx) list(ctx context.Context, b *Building, sql string, args ...any) ([]ShowRecord, error) {
	screens := map[catalog.ID]*ScreenRecord{}
	for _, screen := range b.Screens {
		screens[screen.ID] = screen
	}
	return sqldb.List(ctx, t.tx, func(row sqldb.Row, show *ShowRecord) error {
		var screen, plan catalog.ID
		var start int64
		var opening string
		err := sqldb.Scan(row, &show.ID, &screen, &plan, &show.Movie.ID,
			&show.Movie.Title, &show.Reference, &start, sqldb.FromJSON{Into: &show.Details}, &opening, &show.Cancelled)
		show.Screen, show.Plan, show.Start = screens[screen], b.plans[plan], sqldb.Time(start, b.Cinema.Zone)
		return errors.Join(err, showstore.DecodeOpening(opening, &show.Opening))
	}, sql, args...)
}

// ShowIDs returns the ids of a movie's shows.
func (t MovieTx) ShowIDs(ctx context.Context, movie catalog.ID) ([]catalog.ID, error) {
	return sqldb.Values[catalog.ID](ctx, t.tx, "SELECT id FROM shows WHERE movie_id = $1", int64(movie))
}

// MoveShows stores shows whose heads and blocks the caller writes through [Tx.Sales].
func (t *Tx) MoveShows(ctx context.Context, shows []*ShowRecord) error {
	return t.writeShows(ctx, upsertShows, shows)
}

// Delete removes every trace of a show that has had no buyers.
func (t ShowTx) Delete(ctx context.Context, show catalog.ID) error {
	for _, table := range []string{"show_heads", "blocks", "events", "waiting_rooms", "queue_places"} {
		if _, err := t.tx.Exec(ctx, "DELETE FROM "+table+" WHERE show_id = $1", int64(show)); err != nil {
			return err
		}
	}
	if _, err := t.tx.Exec(ctx, "DELETE FROM jobs WHERE subject = $1", show.String()); err != nil {
		return err
	}
	// A mark without a head is how the feed of changes learns of a deletion, even of a show that it has not seen yet.
	const mark = "INSERT INTO change_marks SELECT id, cinema_id, 0, 0 FROM shows WHERE id = $1 ON CONFLICT DO NOTHING"
	if err := sqldb.RunIn(ctx, t.tx, mark, int64(show)); err != nil {
		return err
	}
	return sqldb.RunIn(ctx, t.tx, "DELETE FROM shows WHERE id = $1", int64(show))
}

// ReplaceLink raises the number that a show's link is signed with. That follows the clock, so none is used twice after a restore.
func (t ShowTx) ReplaceLink(ctx context.Context, show catalog.ID, now time.Time) error {
	if err := showstore.ReviseShows(ctx, t.tx, show); err != nil {
		return err
	}
	return sqldb.RunIn(ctx, t.tx, "UPDATE shows SET link_number = CASE WHEN link_number < $2 THEN $2 ELSE link_number + 1 END WHERE id = $1",
		int64(show), now.UnixMicro())
}
