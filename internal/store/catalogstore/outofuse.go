package catalogstore

import (
	"context"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var insertOutOfUse = sqldb.Insert("out_of_use", "screen_id seat")

// OutOfUse lists the seats of a screen that are out of use, some of which a plan may lack.
func (t CinemaTx) OutOfUse(ctx context.Context, screen *ScreenRecord) ([]string, error) {
	return sqldb.Values[string](ctx, t.tx, "SELECT seat FROM out_of_use WHERE screen_id = $1 ORDER BY seat", int64(screen.ID))
}

// SetOutOfUse replaces that list. The caller blocks the seats at the shows that exist.
func (t CinemaTx) SetOutOfUse(ctx context.Context, screen *ScreenRecord, seats []string) error {
	if _, err := t.tx.Exec(ctx, "DELETE FROM out_of_use WHERE screen_id = $1", int64(screen.ID)); err != nil {
		return err
	}
	rows := insertOutOfUse.Rows()
	for _, seat := range seats {
		rows.Add(int64(screen.ID), seat)
	}
	return t.tx.Apply(ctx, rows)
}

// renumberOutOfUse keeps the same chairs out of use when a screen's new plan has all of them where they were, under any ids.
// After any other change the places say nothing, and so the ids stay.
func (t *Tx) renumberOutOfUse(ctx context.Context, screen *ScreenRecord, former *PlanRecord) error {
	seats, err := t.Cinemas.OutOfUse(ctx, screen)
	if err != nil || len(seats) == 0 {
		return err
	}
	was, err := t.Plan(ctx, former)
	if err != nil {
		return err
	}
	is, err := t.Plan(ctx, screen.Plan)
	samePlace := func(a, b catalog.Seat) bool { return a.X == b.X && a.Y == b.Y }
	if err != nil || !slices.EqualFunc(was.Seats(), is.Seats(), samePlace) {
		return err
	}
	for n, id := range seats {
		if i, found := was.Find(id); found {
			seats[n] = is.Seats()[i].ID
		}
	}
	slices.Sort(seats)
	return t.Cinemas.SetOutOfUse(ctx, screen, slices.Compact(seats))
}

// initialSeating is a plan in which nothing is taken but the seats that are out of use.
type initialSeating struct {
	blocked  []string
	together int
}

// room is a plan as a show uses it.
type room struct {
	plan       catalog.ID
	unreserved bool
}

func roomOf(show *ShowRecord) room { return room{show.Plan.ID, show.Unreserved()} }

// initialSeatings returns how each show starts out, by its room. The plans must be stored.
func (t *Tx) initialSeatings(ctx context.Context, shows []*ShowRecord) (map[room]initialSeating, error) {
	outOfUse := map[catalog.ID][]string{}
	var screen catalog.ID
	var seat string
	err := sqldb.Each(ctx, t.tx, []any{&screen, &seat}, func() {
		outOfUse[screen] = append(outOfUse[screen], seat)
	}, "SELECT screen_id, seat FROM out_of_use")
	if err != nil {
		return nil, err
	}
	examples := map[room]*ShowRecord{}
	for _, show := range shows {
		examples[roomOf(show)] = show
	}
	seatings := map[room]initialSeating{}
	return seatings, sqldb.ForEach(ctx, t.tx, slices.Collect(maps.Values(examples)), func(show *ShowRecord) (err error) {
		seatings[roomOf(show)], err = t.initialSeating(ctx, show, outOfUse[show.Screen.ID])
		return err
	})
}

func (t *Tx) initialSeating(ctx context.Context, show *ShowRecord, outOfUse []string) (seating initialSeating, err error) {
	if outOfUse == nil && show.Unreserved() == show.Plan.Unreserved {
		return initialSeating{together: show.Plan.Together}, nil
	}
	plan, err := t.Plan(ctx, show.Plan)
	if err != nil {
		return seating, err
	}
	taken := make([]bool, len(plan.Seats()))
	for _, seat := range plan.WholeSofas(outOfUse) {
		if i, ok := plan.Find(seat); ok {
			taken[i], seating.blocked = true, append(seating.blocked, plan.Seats()[i].ID)
		}
	}
	seating.together = plan.WithSeating(show.Seating).Together(taken)
	return seating, nil
}

// clock is the least that the head of such a show may have, since a show whose clock is 0 is loaded without its blocks.
func (s initialSeating) clock() int64 { return sqldb.Flag(s.blocked != nil) }

// writeHeads gives new shows their heads, and blocks what is out of use at them and at those that have another plan.
func (t *Tx) writeHeads(ctx context.Context, w *Writes) error {
	shows := slices.Concat(w.NewShows, w.Replanned)
	if len(shows) == 0 {
		return nil
	}
	seatings, err := t.initialSeatings(ctx, shows)
	if err != nil {
		return err
	}
	replanned := map[room][]catalog.ID{}
	for _, show := range w.Replanned {
		replanned[roomOf(show)] = append(replanned[roomOf(show)], show.ID)
	}
	err = sqldb.ForEach(ctx, t.tx, slices.Collect(maps.Keys(replanned)), func(room room) error {
		seating, ids := seatings[room], sqldb.SortedIDs(replanned[room])
		if err := sqldb.RunIn(ctx, t.tx, "DELETE FROM blocks WHERE show_id = ANY($1)", ids); err != nil {
			return err
		}
		return sqldb.RunIn(ctx, t.tx, `UPDATE show_heads SET taken = $1, together = $2, clock = CASE clock WHEN 0 THEN $3 ELSE clock END
			WHERE show_id = ANY($4)`, int64(len(seating.blocked)), int64(seating.together), seating.clock(), ids)
	})
	if err != nil {
		return err
	}
	heads, blocks := insertNewHeads.Rows(), showstore.InsertBlocks.Rows()
	for n, show := range shows {
		const first, none = int64(1), int64(0)
		seating := seatings[roomOf(show)]
		if n < len(w.NewShows) {
			heads.Add(int64(show.ID), first, first, seating.clock(), none, none, int64(len(seating.blocked)), int64(seating.together))
		}
		for _, seat := range seating.blocked {
			blocks.Add(int64(show.ID), seat)
		}
		if heads.Len()+blocks.Len() >= showsPerBatch {
			if err := t.tx.Apply(ctx, heads, blocks); err != nil {
				return err
			}
			heads, blocks = insertNewHeads.Rows(), showstore.InsertBlocks.Rows()
		}
	}
	return t.tx.Apply(ctx, heads, blocks)
}

// idleBlocks counts, in a query on show_heads, the seats that are taken only because they are out of use on the show's screen.
const idleBlocks = `(SELECT count(*) FROM blocks WHERE blocks.show_id = show_heads.show_id
	AND seat IN (SELECT seat FROM out_of_use WHERE screen_id = (SELECT screen_id FROM shows WHERE id = show_heads.show_id))
	AND NOT EXISTS (SELECT 1 FROM show_seats WHERE show_seats.show_id = blocks.show_id AND show_seats.seat = blocks.seat))`
