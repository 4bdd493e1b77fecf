// Package reports adds up what cinemas took, owe in tax and to distributors, gave back and filled.
//
// A report is read from one snapshot and is complete before any of it is sent, so that a slow client holds no connection.
// Amounts are minor units, and those of different currencies are never added together.
package reports

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/documents"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/reportstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// The limits of one report.
const (
	MaxDays = 366
	MaxRows = 100_000
)

const (
	maxWait = 10 * time.Second
	maxWork = 90 * time.Second
)

// Service makes reports.
type Service struct {
	reportStore reportstore.Queries
	showStore   showstore.Queries
	documents   *documents.Service
	till        *till.Service
	now         func() time.Time
	slots       chan struct{}
}

// New returns the reports of a store.
func New(st *store.Store, documents *documents.Service, till *till.Service, now func() time.Time) *Service {
	// A report keeps a core busy. Half of the cores are left to sales, and most of the searches' connections to the shop.
	atOnce := min(max(runtime.GOMAXPROCS(0)/2, 1), 2)
	return &Service{
		reportStore: reportstore.New(st), showStore: showstore.New(st), documents: documents, till: till,
		now: now, slots: make(chan struct{}, atOnce),
	}
}

// snapshot is a read transaction with the scope of its report.
type snapshot struct {
	reportstore.Tx
	Scope
}

// read waits for a free slot, and calls work with a snapshot for the query's scope.
func (s *Service) read(ctx context.Context, c access.Caller, q Query, work func(context.Context, snapshot) error) (Scope, error) {
	scope, err := s.Scope(ctx, c, q)
	if err != nil {
		return scope, err
	}
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return scope, ctx.Err()
	case <-time.After(maxWait):
		return scope, fault.New(fault.Unavailable, "other reports are being made; try again in a minute")
	}
	limited, cancel := context.WithTimeout(ctx, maxWork)
	defer cancel()
	err = s.reportStore.Read(limited, func(tx reportstore.Tx) error { return work(limited, snapshot{tx, scope}) })
	if err != nil && ctx.Err() == nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		err = fault.New(fault.Invalid, "this report takes more than %d seconds: ask for fewer days or fewer cinemas", int(maxWork.Seconds()))
	}
	return scope, err
}

func checkRows(rows int) error {
	if rows > MaxRows {
		return fault.New(fault.Invalid, "this report has more than %d rows: ask for fewer days or fewer cinemas", MaxRows)
	}
	return nil
}

func (r snapshot) cinemasByID() map[catalog.ID]*catalog.Cinema {
	cinemas := map[catalog.ID]*catalog.Cinema{}
	for _, cinema := range r.Cinemas {
		cinemas[cinema.ID] = cinema
	}
	return cinemas
}

// span covers the days at all of the cinemas, whose clocks may differ.
func (r snapshot) span() (from, until time.Time) {
	for i, cinema := range r.Cinemas {
		begin, end := r.timeRange(cinema)
		if i == 0 || begin.Before(from) {
			from = begin
		}
		if i == 0 || end.After(until) {
			until = end
		}
	}
	return from, until
}

// books calls each with the ledger's sums for every cinema and day of the scope that has any.
func (r snapshot) books(ctx context.Context, each func(*catalog.Cinema, DayNumber, *reportstore.Book) error) error {
	cinemas := r.cinemasByID()
	return r.DayBooks(ctx, r.ids(), r.From.Date(), r.To.Date(),
		func(b *reportstore.Book) error { return each(cinemas[b.Cinema], DayOf(b.Day), b) })
}

// movements is books for the reports that need only the money.
func (r snapshot) movements(ctx context.Context, each func(*catalog.Cinema, DayNumber, *reportstore.Movement) error) error {
	return r.books(ctx, func(cinema *catalog.Cinema, day DayNumber, b *reportstore.Book) error {
		for i := range b.Movements {
			if err := each(cinema, day, &b.Movements[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// SumPastDays stores the ledger's sums for the days that are over, which spares reports from reading their entries.
func (s *Service) SumPastDays(ctx context.Context) error { return s.reportStore.SumDays(ctx, s.now()) }

// eachCinema calls each with the shows of every cinema, in any order. See showsAt for the movie.
func (r snapshot) eachCinema(ctx context.Context, movie catalog.ID, each func(*catalog.Cinema, []reportstore.ReportedShow) error) error {
	for some := range slices.Chunk(r.Cinemas, r.cinemasAtOnce()) {
		err := sqldb.ForEach(ctx, r, some, func(cinema *catalog.Cinema) error {
			shows, err := r.showsAt(ctx, cinema, movie)
			if err != nil {
				return err
			}
			return each(cinema, shows)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// cinemasAtOnce is how many share their round trips.
func (r snapshot) cinemasAtOnce() int {
	return reportstore.CinemaDaysAtOnce / max(1, int(r.To-r.From+1))
}

// showsAt includes the cancelled ones, and keeps to one film if that is not zero.
func (r snapshot) showsAt(ctx context.Context, cinema *catalog.Cinema, movie catalog.ID) ([]reportstore.ReportedShow, error) {
	from, until := r.timeRange(cinema)
	shows, err := r.Shows(ctx, cinema, from, until)
	return slices.DeleteFunc(shows, func(show reportstore.ReportedShow) bool { return movie != 0 && show.Movie.ID != movie }), err
}

// days lists those of the scope.
func (r snapshot) days() (days []DayNumber) {
	for day := r.From; day <= r.To; day++ {
		days = append(days, day)
	}
	return days
}

func withoutCancelled(shows []reportstore.ReportedShow) []reportstore.ReportedShow {
	return slices.DeleteFunc(shows, func(show reportstore.ReportedShow) bool { return show.Cancelled })
}
