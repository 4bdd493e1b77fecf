package catalogstore

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// PlanSummary is what scheduling needs to know about a plan.
type PlanSummary struct {
	// Digest is equal for plans with the same seats.
	Digest   string   `json:"digest"`
	Capacity int      `json:"capacity"`
	Together int      `json:"together"`
	Classes  []string `json:"classes"`
	// Unreserved is set for a room without a plan. Together is then the capacity that it was given, and the rest are wheelchair spaces.
	Unreserved bool `json:"unreserved,omitempty"`
}

// PlanRecord is a plan as it is stored. Only a new one carries its seats.
type PlanRecord struct {
	ID, CinemaID catalog.ID
	PlanSummary
	source, seats string
}

// Enlarges reports whether both are unreserved rooms, and this one has all of the other's places. Nobody then needs to be moved.
func (p *PlanRecord) Enlarges(old *PlanRecord) bool {
	return p.Unreserved && old.Unreserved && p.Together >= old.Together && p.Capacity-p.Together >= old.Capacity-old.Together
}

// NewPlanRecord prepares a plan for storing, with the text that it was written as, if any. It has no ids yet.
func NewPlanRecord(plan *catalog.Plan, source string) PlanRecord {
	seats := sqldb.JSON(plan.Seats())
	digest := sha256.Sum256([]byte(seats))
	return PlanRecord{source: source, seats: seats, PlanSummary: PlanSummary{
		Digest: hex.EncodeToString(digest[:]), Capacity: len(plan.Seats()), Together: plan.Together(nil), Classes: plan.Classes(),
		Unreserved: plan.Unreserved(),
	}}
}

// Plan reads the seats of a stored plan.
func (t *Tx) Plan(ctx context.Context, plan *PlanRecord) (*catalog.Plan, error) {
	if plan.seats != "" { // it is not committed, and so must not be remembered
		return new(showstore.PlanCache).Read(ctx, t.tx, plan.ID)
	}
	return t.store.plans.Read(ctx, t.tx, plan.ID)
}

// ScreenRecord is a screen as it is stored. Its plan is the one that new shows get.
type ScreenRecord struct {
	ID     catalog.ID
	Cinema *CinemaRecord
	Name   string
	Plan   *PlanRecord
}

// ScreenSetup is a screen as its set-up shows it.
type ScreenSetup struct {
	ID   catalog.ID
	Name string
	PlanSummary
	// Text is what the plan was written as, and empty for a drawn one.
	Text string
	plan catalog.ID
}

// ScreenSetups lists a cinema's screens in the order in which they were added.
func (q Queries) ScreenSetups(ctx context.Context, cinema catalog.ID) ([]ScreenSetup, error) {
	return sqldb.List(ctx, q.db, func(row sqldb.Row, screen *ScreenSetup) error {
		return sqldb.Scan(row, &screen.ID, &screen.Name, &screen.plan, sqldb.FromJSON{Into: &screen.PlanSummary}, &screen.Text)
	}, `SELECT screens.id, name, plan_id, summary, source FROM screens JOIN plans ON plans.id = plan_id
		WHERE screens.cinema_id = $1 ORDER BY screens.id`, int64(cinema))
}

// PlansOf reads the seats of each of some screens.
func (q Queries) PlansOf(ctx context.Context, screens ...ScreenSetup) ([]*catalog.Plan, error) {
	return sqldb.Gather(ctx, q.db, screens, func(r sqldb.Reader, s ScreenSetup) (*catalog.Plan, error) { return q.plans.Read(ctx, r, s.plan) })
}

// ScreenHasShows reports whether a screen has any show, past or coming.
func (q Queries) ScreenHasShows(ctx context.Context, cinema, screen catalog.ID) (bool, error) {
	return sqldb.Exists(ctx, q.db, "SELECT id FROM shows WHERE cinema_id = $1 AND screen_id = $2 LIMIT 1", int64(cinema), int64(screen))
}

// DeleteScreen removes a screen unless it has a show, and reports whether it did.
func (t CinemaTx) DeleteScreen(ctx context.Context, screen *ScreenRecord) (bool, error) {
	deleted, err := t.tx.Exec(ctx,
		"DELETE FROM screens WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM shows WHERE cinema_id = $2 AND screen_id = $1)",
		int64(screen.ID), int64(screen.Cinema.ID))
	return deleted > 0, err
}

// OldPlanShow is a show that still has an earlier plan of its screen.
type OldPlanShow struct {
	ID, Screen catalog.ID
	Movie      string
	Start      time.Time
	// Taken counts its seats that are not available.
	Taken int
}

// OldPlanShows lists, by their start, some screens' shows from an instant on whose seats differ from their screen's.
func (q Queries) OldPlanShows(
	ctx context.Context, cinema *catalog.Cinema, screens []ScreenSetup, from time.Time,
) (found []OldPlanShow, err error) {
	earlier, err := sqldb.Values[int64](ctx, q.db, `SELECT id FROM plans WHERE cinema_id = $1
		AND id NOT IN (SELECT plan_id FROM screens WHERE cinema_id = $1)`, int64(cinema.ID))
	if err != nil || len(earlier) == 0 {
		return nil, err
	}
	digests := map[catalog.ID]string{}
	for _, screen := range screens {
		digests[screen.ID] = screen.Digest
	}
	err = q.db.Query(ctx, func(row sqldb.Row) error {
		var show OldPlanShow
		var start int64
		var plan PlanSummary
		err := sqldb.Scan(row, &show.ID, &show.Screen, &show.Movie, &start, &show.Taken, sqldb.FromJSON{Into: &plan})
		show.Start = sqldb.Time(start, cinema.Zone)
		if plan.Digest != digests[show.Screen] {
			found = append(found, show)
		}
		return err
	}, `SELECT shows.id, screen_id, title, starts_at, taken, summary FROM shows
		JOIN show_heads ON show_id = shows.id JOIN movies ON movies.id = movie_id JOIN plans ON plans.id = plan_id
		WHERE shows.cinema_id = $1 AND starts_at > $2 AND screen_id = ANY($3) AND plan_id = ANY($4) AND cancelled_at = 0
		ORDER BY starts_at`, int64(cinema.ID), from.UnixMicro(), sqldb.SortedIDs(slices.Collect(maps.Keys(digests))), earlier)
	return found, err
}
