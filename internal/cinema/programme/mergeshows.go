package programme

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
)

// showFields is all that a programme says about a show, besides its id.
type showFields struct {
	Start  int64         `json:"start"`
	Screen catalog.ID    `json:"screen"`
	Movie  catalog.Movie `json:"movie"`
	catalog.Details
	catalog.Opening
}

func showValues(s *catalogstore.ShowRecord) values {
	return valuesOf(showFields{s.Start.Unix(), s.Screen.ID, s.Movie, s.Details, s.Opening})
}

// withValues returns a show with other values.
func (s *site) withValues(show catalogstore.ShowRecord, t values) *catalogstore.ShowRecord {
	v := structOf[showFields](t)
	show.Start, show.Movie, show.Details, show.Opening = time.Unix(v.Start, 0).In(s.cinema.Zone), v.Movie, v.Details, v.Opening
	for _, screen := range s.screens {
		if screen.ID == v.Screen {
			show.Screen, show.Plan = screen, screen.Plan
		}
	}
	if len(show.Prices) == 0 {
		show.Prices = nil
	}
	return &show
}

// mergeShows brings into the wanted shows what has been edited since they were last imported, and leaves out the deleted ones.
func (d *draft) mergeShows(ctx context.Context, s *site, wanted []*show) ([]*show, error) {
	// Times and prices from before a new zone or currency cannot be compared.
	if !d.merging() || s.stored == nil || len(wanted) == 0 || s.rezoned || s.newCurrency {
		return wanted, nil
	}
	edited, err := d.tx.Shows.Edited(ctx, s.stored,
		slices.MinFunc([]time.Time{d.now, slices.MinFunc(wanted, byStart).Start}, time.Time.Compare))
	if err != nil || len(edited) == 0 {
		return wanted, err
	}
	edited = slices.DeleteFunc(edited, func(last catalogstore.ShowRecord) bool { return last.Screen == nil }) // which has been removed
	ids := make([]catalog.ID, len(edited))
	for i, last := range edited {
		ids[i] = last.ID
	}
	found, err := d.tx.Shows.ByID(ctx, s.stored, ids)
	if err != nil {
		return nil, err
	}
	stored := map[catalog.ID]*catalogstore.ShowRecord{}
	for i := range found {
		stored[found[i].ID] = &found[i]
	}
	lastOf := lastImports(wanted, edited, stored, d.now)
	return slices.DeleteFunc(wanted, func(want *show) bool {
		last := lastOf[want]
		return last != nil && !d.mergeShow(want, last, stored[last.ID])
	}), nil
}

// lastImports finds for wanted shows how the last import had them, among those that have been edited since.
func lastImports(
	wanted []*show, edited []catalogstore.ShowRecord, stored map[catalog.ID]*catalogstore.ShowRecord, now time.Time,
) map[*show]*catalogstore.ShowRecord {
	byReference, byID := map[string]*catalogstore.ShowRecord{}, map[catalog.ID]*catalogstore.ShowRecord{}
	bySlot := map[slot]*catalogstore.ShowRecord{}
	for i := range edited {
		last := &edited[i]
		byReference[last.Reference], bySlot[slotOf(last)] = last, last
		if is := stored[last.ID]; is != nil && is.Start.After(now) {
			byID[last.ID] = last
		}
	}
	found, claimed, followed := map[*show]*catalogstore.ShowRecord{}, map[*catalogstore.ShowRecord]bool{}, map[slot]catalog.ID{}
	for _, want := range wanted {
		last := byID[want.exported]
		if want.Reference != "" {
			last = byReference[want.Reference]
		}
		found[want], claimed[last] = last, true
		if bySlot[want.slot()] == nil {
			followed[want.slot()] = want.Movie.ID
		}
	}
	for _, want := range wanted {
		last := bySlot[want.slot()]
		if last == nil || claimed[last] || found[want] != nil || want.Reference != "" {
			continue
		}
		is := stored[last.ID]
		switch {
		case is != nil && followed[slotOf(is)] == is.Movie.ID: // another row has it where it has moved to
		case want.Movie.ID == last.Movie.ID, is != nil && !is.Cancelled && slotOf(is) == want.slot():
			found[want], claimed[last] = last, true
		}
	}
	return found
}

// mergeShow reports whether the show is still wanted. Stored is nil if it has been deleted.
func (d *draft) mergeShow(want *show, last, stored *catalogstore.ShowRecord) bool {
	given := want.over(last)
	given.ID, given.Reference = last.ID, last.Reference
	v := versions{source: want.source(), name: describe(last), last: showValues(last), given: showValues(&given)}
	if !maps.Equal(v.last, v.given) {
		d.writes.ImportedShows = append(d.writes.ImportedShows, &given)
	}
	if stored == nil {
		d.report.ShowIDs[want.row.index] = last.ID
		return !d.staysRemoved(v)
	}
	v.name, v.stored = describe(stored), showValues(stored)
	merged := v.stored
	if !stored.Cancelled {
		merged, _ = d.merge(v, func(t values) differences {
			other := want.site.withValues(*stored, t)
			return slices.Concat(ticketChanges(stored, other), corrections(stored, other))
		})
	}
	want.ShowRecord, want.merged = *want.site.withValues(want.ShowRecord, merged), true
	return true
}

// over returns the show with the details of an earlier version that its row does not mention.
func (s *show) over(earlier *catalogstore.ShowRecord) catalogstore.ShowRecord {
	given := catalog.Screening{Movie: s.Movie.Title, Details: s.Details, Opening: s.Opening, Clear: s.row.Clear}
	if s.merged {
		given.Clear = catalog.ShowDetails()
	}
	whole := given.Over(catalog.Screening{Movie: earlier.Movie.Title, Details: earlier.Details, Opening: earlier.Opening})
	record := s.ShowRecord
	record.Details, record.Opening = whole.Details, whole.Opening
	return record
}

// recordShows stores what the rows say for the next import, where that has changed. Merged shows are recorded already.
func (d *draft) recordShows(ctx context.Context, all []*show) error {
	if !d.merging() {
		return nil
	}
	unchanged := map[catalog.ID]*show{}
	for _, s := range all {
		switch {
		case s.row == nil || s.merged:
		case s.was == nil || s.differs():
			d.writes.ImportedShows = append(d.writes.ImportedShows, &s.ShowRecord)
		default:
			unchanged[s.ID] = s
		}
	}
	unrecorded, err := d.tx.Shows.NotAsImported(ctx, slices.Collect(maps.Keys(unchanged)))
	for _, id := range unrecorded {
		d.writes.ImportedShows = append(d.writes.ImportedShows, &unchanged[id].ShowRecord)
	}
	return err
}

// differs reports whether a stored show is to be moved or corrected.
func (s *show) differs() bool {
	return len(ticketChanges(s.was, &s.ShowRecord)) > 0 || len(corrections(s.was, &s.ShowRecord)) > 0
}
