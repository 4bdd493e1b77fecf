package staff

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/staffstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

const activityPage = 50

var done = i18n.Message("Done")

// Log records that a member is about to do something, at a cinema or with 0 for all. It comes
// first, so that nothing is done without a trace. The function that it returns adds the outcome.
// The zero Member stands for a command or an API key, which the action then names.
func (s *Service) Log(ctx context.Context, m Member, cinema catalog.ID, action string,
) (end func(outcome string, failed bool) error, err error) {
	ctx = store.WithoutPrecondition(ctx)
	entry := s.entry(m, cinema, i18n.Raw(action), nil)
	if err := s.store.AddActivity(ctx, entry); err != nil {
		return nil, err
	}
	return func(outcome string, failed bool) error {
		entry.Outcome, entry.Failed = outcome, failed
		return s.store.EndActivity(context.WithoutCancel(ctx), entry)
	}, nil
}

// entry is in English, as all of the log is.
func (s *Service) entry(m Member, cinema catalog.ID, action, outcome i18n.Text) *staffstore.ActivityRecord {
	if cinema == 0 && !m.Everywhere() {
		cinema = staffstore.OwnCinemas
	}
	return &staffstore.ActivityRecord{At: s.now(), Member: m.ID, Cinema: cinema, Action: action.String(), Outcome: outcome.String()}
}

// ActivityQuery narrows the log. Its zero fields do not.
type ActivityQuery struct {
	Member      catalog.ID
	From, Until time.Time
	Cursor      string
}

// Activity lists the log, newest first. A reader who works at only some cinemas gets
// what was done at those, and the sign-ins and the like of the staff whom they cover.
func (s *Service) Activity(ctx context.Context, reader Member, q ActivityQuery,
) (page catalog.Page[staffstore.ActivityRecord], err error) {
	before := staffstore.ActivityRecord{At: q.Until}
	if q.Until.IsZero() {
		before.At = time.UnixMicro(math.MaxInt64)
	}
	if q.Cursor != "" {
		var at int64
		if _, err := fmt.Sscanf(q.Cursor, "%x-%x", &at, &before.Number); err != nil {
			return page, store.ErrCursor
		}
		before.At = time.UnixMicro(at)
	}
	filters, err := s.activityFilters(ctx, reader, q.Member)
	if err != nil {
		return page, err
	}
	entries, err := s.store.ListActivity(ctx, filters, before, q.From, activityPage+1)
	page.Items, page.Next = store.CutPage(entries, activityPage, func(last staffstore.ActivityRecord) string {
		return fmt.Sprintf("%x-%x", last.At.UnixMicro(), last.Number)
	})
	return page, err
}

func (s *Service) activityFilters(ctx context.Context, reader Member, only catalog.ID,
) (filters []staffstore.ActivityFilter, err error) {
	if reader.Everywhere() {
		return []staffstore.ActivityFilter{{Member: only}}, nil
	}
	for _, cinema := range reader.Cinemas {
		filters = append(filters, staffstore.ActivityFilter{Member: only, Cinema: cinema})
	}
	members, err := s.List(ctx, reader.Access())
	for _, m := range members {
		if only == 0 || only == m.ID {
			filters = append(filters, staffstore.ActivityFilter{Member: m.ID, Cinema: staffstore.OwnCinemas})
		}
	}
	return filters, err
}
