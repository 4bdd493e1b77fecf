package reports

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
)

// Query asks for a report. The zero Query is this week at all of the caller's cinemas.
type Query struct {
	Cinemas []catalog.ID
	// From and To are both included, and either alone is that one day. Week is any day of the cinemas' week instead.
	From, To, Week DayNumber
	// Movie narrows the reports that go by shows to one film.
	Movie catalog.ID
	// Distributor narrows the distributor's return to the films of one, by name.
	Distributor string
	// DetailsFrom is the first day that the distributor's return tells screens and ticket types apart for. Default: all.
	DetailsFrom DayNumber
	// By is for occupancy. Default: ByShow.
	By Grouping
	// StopAfter lets a list of bookings, refunds or documents end once it has more than so many rows. Default: it is whole.
	StopAfter int
	// Channel narrows the report on channels to one.
	Channel string

	// byReach is set by a report that keeps to the sales which the caller reaches.
	byReach bool
}

// ParseQuery reads the parameters cinema, from, to, week, movie, distributor, channel and by.
func ParseQuery(values url.Values) (q Query, err error) {
	for i, day := range []*DayNumber{&q.From, &q.To, &q.Week} {
		if text := strings.TrimSpace(values.Get([]string{"from", "to", "week"}[i])); text != "" {
			if err := day.UnmarshalText([]byte(text)); err != nil {
				return q, err
			}
		}
	}
	for text := range strings.FieldsFuncSeq(strings.Join(values["cinema"], ","), func(r rune) bool { return r == ',' || r == ' ' }) {
		id, err := catalog.ParseID(text)
		if err != nil {
			return q, err
		}
		q.Cinemas = append(q.Cinemas, id)
	}
	if text := values.Get("movie"); text != "" {
		q.Movie, err = catalog.ParseID(text)
	}
	q.Channel = strings.TrimSpace(values.Get("channel"))
	q.By, q.Distributor = Grouping(values.Get("by")), strings.TrimSpace(values.Get("distributor"))
	return q, err
}

// Scope is what a report covers.
type Scope struct {
	From DayNumber `json:"from" doc:"The first business day"`
	To   DayNumber `json:"to" doc:"The last business day"`
	// Cinemas are in the order of their names, and there is at least one.
	Cinemas []*catalog.Cinema `json:"-"`
}

// Scope checks a query, and fills in what it leaves out.
func (s *Service) Scope(ctx context.Context, c access.Caller, q Query) (scope Scope, err error) {
	if err := c.CheckUnconfined(); err != nil && !q.byReach {
		return scope, err
	}
	switch {
	case q.Week != 0 && (q.From != 0 || q.To != 0):
		return scope, fault.New(fault.Invalid, "give a week, or the first and the last day, and not both")
	case q.From == 0 || q.To == 0:
		q.From, q.To = max(q.From, q.To), max(q.From, q.To)
	case q.To < q.From:
		return scope, fault.New(fault.Invalid, "the last day, %s, is before the first, %s", q.To, q.From)
	case q.To-q.From >= MaxDays:
		return scope, fault.New(fault.Invalid, "a report covers at most %d days, and from %s to %s is %d", MaxDays, q.From, q.To, q.To-q.From+1)
	}
	scope = Scope{From: q.From, To: q.To}
	scope.Cinemas, err = s.cinemas(ctx, c, q.Cinemas)
	if err != nil || scope.From != 0 {
		return scope, err
	}
	first, day := scope.Cinemas[0], q.Week
	if day == 0 {
		day = dayAt(first, s.now())
	}
	scope.From = DayOf(first.WeekOf(day.Date()))
	scope.To = scope.From + 6
	if q.Week != 0 && slices.ContainsFunc(scope.Cinemas, func(c *catalog.Cinema) bool { return DayOf(c.WeekOf(day.Date())) != scope.From }) {
		err = fault.New(fault.Invalid, "these cinemas' weeks begin on different days: ask for each alone, or give the first and the last day")
	}
	return scope, err
}

func (s *Service) cinemas(ctx context.Context, c access.Caller, ids []catalog.ID) ([]*catalog.Cinema, error) {
	if c.Buyer != "" || !c.Cinemas.Covers(access.Only(ids...)) {
		return nil, fault.New(fault.Forbidden, "you may not see this cinema's reports")
	}
	among, err := c.Cinemas.Filter()
	if err != nil {
		return nil, err
	}
	if len(ids) > 0 {
		among = ids
	}
	cinemas, err := s.showStore.Cinemas(ctx, among)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if !slices.ContainsFunc(cinemas, func(c *catalog.Cinema) bool { return c.ID == id }) {
			return nil, fault.New(fault.NotFound, "there is no cinema %s", id)
		}
	}
	if len(cinemas) == 0 {
		return nil, fault.New(fault.NotFound, "there is no cinema to report on yet")
	}
	return cinemas, nil
}

// Filename names a report's file, without its extension.
func (s Scope) Filename(report string) string {
	return report + "_" + s.From.String() + "_" + s.To.String()
}

func (s Scope) has(day DayNumber) bool { return s.From <= day && day <= s.To }

func (s Scope) timeRange(cinema *catalog.Cinema) (from, until time.Time) {
	return cinema.DayBegins(s.From.Date()), cinema.DayBegins((s.To + 1).Date())
}

func (s Scope) ids() (ids []catalog.ID) {
	for _, cinema := range s.Cinemas {
		ids = append(ids, cinema.ID)
	}
	return ids
}
