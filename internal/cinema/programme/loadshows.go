package programme

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// loadShows reads the stored shows that the input may be about or may clash with.
func (d *draft) loadShows(ctx context.Context, s *site, wanted []*show, oldZone *time.Location) ([]*show, error) {
	from, until := time.Unix(0, 0), time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	revised := s.revised || len(s.replanned) > 0
	if s.stored == nil || !revised && len(wanted) == 0 {
		return nil, nil
	}
	if !s.relabelled {
		// New terms and plans are nothing to shows that are long over, however many there are.
		first, last := d.now, d.now
		if len(wanted) > 0 {
			first, last = slices.MinFunc(wanted, byStart).Start, slices.MaxFunc(wanted, byStart).Start
		}
		if revised && d.now.Before(first) {
			first = d.now
		}
		if from = first.Add(-longestUse(s.cinema)); !revised {
			until = last.Add(longestUse(s.cinema))
		}
	}
	records, err := d.tx.Shows.Between(ctx, s.stored, from, until)
	if err != nil {
		return nil, err
	}
	if records, err = d.withFarShows(ctx, s, wanted, records); err != nil {
		return nil, err
	}

	stored := make([]*show, len(records))
	for i := range records {
		stored[i] = &show{ShowRecord: records[i], site: s, was: &records[i]}
		if s.rezoned {
			d.keepLocalTime(stored[i], oldZone)
		}
	}
	return stored, nil
}

// withFarShows adds to records the shows that are wanted by their ids, and so may be moving from further away.
func (d *draft) withFarShows(
	ctx context.Context, s *site, wanted []*show, records []catalogstore.ShowRecord,
) ([]catalogstore.ShowRecord, error) {
	references, ids := map[string]bool{}, map[catalog.ID]bool{}
	for _, want := range wanted {
		references[want.Reference], ids[want.exported] = true, true
	}
	delete(references, "")
	delete(ids, 0)
	for _, record := range records {
		delete(references, record.Reference)
		delete(ids, record.ID)
	}
	referenced, err := d.tx.Shows.ByReference(ctx, s.stored, slices.Collect(maps.Keys(references)))
	if err != nil {
		return nil, err
	}
	for _, record := range referenced {
		delete(ids, record.ID)
	}
	exported, err := d.tx.Shows.ByID(ctx, s.stored, slices.Collect(maps.Keys(ids)))
	return append(append(records, referenced...), exported...), err
}

// keepLocalTime moves a show to the same time on the clock of its cinema's new zone.
func (d *draft) keepLocalTime(s *show, oldZone *time.Location) {
	s.was.Start = s.was.Start.In(oldZone)
	start, err := walltime.Local(s.was.Start, s.site.cinema.Zone)
	if err != nil {
		d.problems.Add(s.site.source, "%s cannot keep its time in the new time zone: %v", describe(s.was), err)
		return
	}
	s.Start = start
}
