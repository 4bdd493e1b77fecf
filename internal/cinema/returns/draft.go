package returns

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/returnstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

// CorrectedWeeks is how far back a return looks for changes.
const CorrectedWeeks = 26

// Drafts are the returns of one period, before they are stored.
type Drafts struct {
	Items []Statement `json:"items" doc:"One for each distributor that has a show or a correction"`
	// Unclaimed has the titles of the period's films that have no distributor, and so are in no return.
	Unclaimed []string `json:"films_without_distributor,omitempty"`
}

// account is one distributor's figures.
type account struct {
	name string
	// items are the rows of the period.
	items []reports.BoxOffice
	// unreturned has the figures of earlier days as they are now, less what was returned for them.
	unreturned map[filmDay]reports.BoxOffice
	// titles has the latest of each film, since one that is renamed has not changed.
	titles map[catalog.ID]string
}

type filmDay struct {
	movie    catalog.ID
	day      reports.DayNumber
	currency string
}

func (a *account) subtract(row reports.BoxOffice) {
	key := filmDay{row.MovieID, row.Day, row.Currency}
	a.unreturned[key], a.titles[row.MovieID] = a.unreturned[key].Minus(row), row.Movie
}

func (a *account) subtractReturn(cinema *catalog.Cinema, record returnstore.Record, covered map[reports.DayNumber]bool) error {
	earlier, err := statementOf(cinema, record)
	for _, row := range earlier.all() {
		if covered[row.Day] {
			a.subtract(row)
		}
	}
	return err
}

func (s *Service) draft(ctx context.Context, p plan) (Drafts, error) {
	since := p.cinema.WeekOf(p.Next).AddDate(0, 0, -7*CorrectedWeeks)
	records, err := s.Store.Since(ctx, p.cinema.ID, since)
	if err != nil {
		return Drafts{}, err
	}
	accounts := map[string]*account{}
	accountOf := func(name string) *account {
		key := names.Key(name)
		if accounts[key] == nil {
			accounts[key] = &account{unreturned: map[filmDay]reports.BoxOffice{}, titles: map[catalog.ID]string{}}
		}
		accounts[key].name = name
		return accounts[key]
	}
	// Days on which returns were switched off have nothing to correct.
	covered := map[reports.DayNumber]bool{}
	cover := func(first, last catalog.Day) {
		for day := max(reports.DayOf(first), reports.DayOf(since)); day <= reports.DayOf(last); day++ {
			covered[day] = true
		}
	}
	cover(p.First, p.last())
	for _, record := range records {
		cover(record.First, record.Last)
	}
	// Decoding half a year of returns takes as long as reading its sales.
	var decoding errgroup.Group
	decoding.Go(func() error {
		for _, record := range records {
			if err := accountOf(record.Distributor).subtractReturn(p.cinema, record, covered); err != nil {
				return err
			}
		}
		return nil
	})
	rows, err := s.Reports.BoxOffice(ctx, access.System(), reports.Query{
		Cinemas: []catalog.ID{p.cinema.ID}, From: slices.Min(slices.Collect(maps.Keys(covered))), To: reports.DayOf(p.last()),
		DetailsFrom: reports.DayOf(p.Next),
	})
	if err := cmp.Or(decoding.Wait(), err); err != nil {
		return Drafts{}, err
	}
	for _, row := range rows {
		switch a := accountOf(row.Distributor); {
		case row.Day >= reports.DayOf(p.Next):
			a.items = append(a.items, row)
		case covered[row.Day]:
			a.subtract(labelsOf(row).Minus(row))
		}
	}
	return p.drafts(accounts, s.Now()), nil
}

func (p plan) drafts(accounts map[string]*account, now time.Time) Drafts {
	drafts := Drafts{Items: []Statement{}}
	for _, key := range slices.Sorted(maps.Keys(accounts)) {
		a := accounts[key]
		if a.name == "" {
			for _, film := range byFilm(a.items) {
				drafts.Unclaimed = append(drafts.Unclaimed, film.Movie)
			}
			continue
		}
		s := Statement{Cinema: p.cinema, First: p.Next, Last: p.last()}
		s.Lines = Lines{append([]reports.BoxOffice{}, a.items...), a.corrections(p.cinema)}
		s.Return = catalog.Return{
			Distributor: a.name, From: s.First.Format(time.DateOnly), To: s.Last.Format(time.DateOnly),
			MadeAt: now, Currency: p.cinema.Currency, Sendings: []catalog.Sending{},
		}
		for _, row := range s.all() {
			s.Net, s.Rental = s.Net+row.Net, s.Rental+row.Rental
		}
		if len(s.all()) > 0 {
			drafts.Items = append(drafts.Items, s)
		}
	}
	return drafts
}

func byFilm(rows []reports.BoxOffice) []reports.BoxOffice {
	return reports.Sum(rows, func(b reports.BoxOffice) reports.BoxOffice {
		return reports.BoxOffice{Film: b.Film, Currency: b.Currency}
	})
}

// corrections has a row for each film and day whose tickets have changed. A refund can move the rounding of the rental
// or the guarantee on other days, so what has changed only in those is added to another row of its week, if there is one.
func (a *account) corrections(cinema *catalog.Cinema) []reports.BoxOffice {
	onDay := func(b reports.BoxOffice, day reports.DayNumber) reports.BoxOffice {
		return reports.BoxOffice{
			Film: reports.Film{MovieID: b.MovieID, Movie: a.titles[b.MovieID]}, Distributor: a.name,
			Place: reports.Place{CinemaID: cinema.ID, Cinema: cinema.Name, City: cinema.City}, Day: day, Currency: b.Currency,
		}
	}
	var changes []reports.BoxOffice
	for key, row := range a.unreturned {
		if !isNothing(row) {
			row.MovieID, row.Day, row.Currency = key.movie, key.day, key.currency
			changes = append(changes, row)
		}
	}
	changes = reports.Sum(changes, func(b reports.BoxOffice) reports.BoxOffice { return onDay(b, b.Day) })

	weekOf := func(b reports.BoxOffice) reports.BoxOffice {
		return onDay(b, reports.DayOf(cinema.WeekOf(b.Day.Date())))
	}
	hosts := map[reports.BoxOffice]reports.BoxOffice{}
	for _, row := range changes {
		if host, found := hosts[weekOf(row)]; !found || onlyRental(host) && !onlyRental(row) {
			hosts[weekOf(row)] = row
		}
	}
	return slices.DeleteFunc(reports.Sum(changes, func(b reports.BoxOffice) reports.BoxOffice {
		if onlyRental(b) {
			return labelsOf(hosts[weekOf(b)])
		}
		return labelsOf(b)
	}), isNothing)
}

func labelsOf(b reports.BoxOffice) reports.BoxOffice { return b.Minus(b) }

func isNothing(b reports.BoxOffice) bool { return b == labelsOf(b) }

func onlyRental(b reports.BoxOffice) bool {
	b.Guarantee, b.Rental = 0, 0
	return isNothing(b)
}
