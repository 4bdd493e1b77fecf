package reports

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/reportstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// DistributorReport is what films earned, by cinema, business day of the show, screen and ticket type.
type DistributorReport struct {
	Scope
	Items  []BoxOffice `json:"items" doc:"A day and screen without tickets has one, with no ticket type"`
	Totals []BoxOffice `json:"totals" doc:"One for each film and currency"`
}

// BoxOffice counts valid tickets, without fees or add-ons.
type BoxOffice struct {
	Film
	Distributor string `json:"distributor,omitempty"`
	Bill        string `json:"bill,omitempty" doc:"The double bill or programme that the film was part of. Each of its films has all of the admissions"`
	Place
	Day        DayNumber `json:"day,omitempty"`
	Screen     string    `json:"screen,omitempty"`
	TicketType string    `json:"ticket_type,omitempty"`
	Currency   string    `json:"currency"`

	Admissions    int64 `json:"admissions" doc:"Tickets, used or not, but for complimentary ones"`
	Complimentary int64 `json:"complimentary"`
	Discounts     int64 `json:"discounts" doc:"The tickets' share of coupons and points, which is already taken off the gross"`
	Gross         int64 `json:"gross"`
	Tax           int64 `json:"tax"`
	Net           int64 `json:"net"`
	ReportedValue int64 `json:"reported_value,omitempty" doc:"The part of the gross that is the value set for passes and members' tickets"`

	Week    int             `json:"week_of_run,omitempty" doc:"Absent in a total, and where the film has no rental terms"`
	Percent catalog.Percent `json:"percent,omitempty" doc:"Of the net, in that week"`
	// Guarantee is positive at a run's first show, and then negative until the percentage has earned it back.
	Guarantee int64 `json:"guarantee,omitempty" doc:"What the minimum guarantee adds to the rental, or takes off while it is earned back"`
	Rental    int64 `json:"rental,omitempty" doc:"What is due to the distributor, before any tax on it"`
}

// Minus takes another row's figures off.
func (b BoxOffice) Minus(f BoxOffice) BoxOffice {
	return b.plus(BoxOffice{
		Admissions: -f.Admissions, Complimentary: -f.Complimentary, Discounts: -f.Discounts, Gross: -f.Gross, Tax: -f.Tax,
		ReportedValue: -f.ReportedValue, Guarantee: -f.Guarantee, Rental: -f.Rental,
	})
}

func (b BoxOffice) plus(f BoxOffice) BoxOffice {
	b.Admissions += f.Admissions
	b.Complimentary += f.Complimentary
	b.Discounts += f.Discounts
	b.Gross, b.Tax = b.Gross+f.Gross, b.Tax+f.Tax
	b.Net = b.Gross - b.Tax
	b.ReportedValue += f.ReportedValue
	b.Guarantee, b.Rental = b.Guarantee+f.Guarantee, b.Rental+f.Rental
	return b
}

func (b BoxOffice) compare(o BoxOffice) int {
	first := cmp.Or(cmp.Compare(b.Movie, o.Movie), b.order(o.Place), cmp.Compare(b.Currency, o.Currency), cmp.Compare(b.Day, o.Day))
	if first != 0 {
		return first // which spares most comparisons the rest
	}
	return cmp.Or(cmp.Compare(b.Week, o.Week), cmp.Compare(o.Percent, b.Percent),
		screenOrder(b.Screen, o.Screen), cmp.Compare(b.Bill, o.Bill),
		cmp.Compare(min(1, b.Complimentary), min(1, o.Complimentary)), cmp.Compare(b.TicketType, o.TicketType))
}

// Distributor is the return that a film's rental is worked out from. A bill's figures are those of its films.
func (s *Service) Distributor(ctx context.Context, c access.Caller, q Query) (report DistributorReport, err error) {
	report.Scope, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) (err error) {
		report.Items, err = r.boxOffice(ctx, q)
		return err
	})
	report.Totals = Sum(report.Items, func(b BoxOffice) BoxOffice {
		return BoxOffice{Film: b.Film, Distributor: b.Distributor, Currency: b.Currency}
	})
	return report, err
}

// BoxOffice is the items of [Service.Distributor].
func (s *Service) BoxOffice(ctx context.Context, c access.Caller, q Query) (rows []BoxOffice, err error) {
	_, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) (err error) {
		rows, err = r.boxOffice(ctx, q)
		return err
	})
	return rows, err
}

func (r snapshot) boxOffice(ctx context.Context, q Query) ([]BoxOffice, error) {
	shows, all, err := r.showsByWeek(ctx)
	if err != nil {
		return nil, err
	}
	wanted := func(film *catalogstore.MovieRecord) bool {
		isPart := slices.ContainsFunc(all[q.Movie].films, func(part *catalogstore.MovieRecord) bool { return part.ID == film.ID })
		return (q.Movie == 0 || q.Movie == film.ID || isPart) && (q.Distributor == "" || names.Key(q.Distributor) == names.Key(film.Distributor))
	}
	films := map[catalog.ID]*catalogstore.MovieRecord{}
	for _, l := range all {
		for _, film := range l.films {
			if wanted(film) {
				films[film.ID] = film
			}
		}
	}
	sums := sumsByLabel[BoxOffice]{}
	for some := range slices.Chunk(r.Cinemas, r.cinemasAtOnce()) {
		err := sqldb.ForEach(ctx, r, some, func(c *catalog.Cinema) error {
			return r.addShows(ctx, sums, c, shows[c.ID], all, films, q.DetailsFrom)
		})
		if err != nil {
			return nil, err
		}
	}
	var byFilm [][]BoxOffice
	rows := sums.rows()
	for rest := rows; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Film == rest[0].Film {
			count++
		}
		byFilm, rest = append(byFilm, rest[:count]), rest[count:]
	}
	err = sqldb.ForEach(ctx, r, byFilm, func(rows []BoxOffice) error { return r.addRental(ctx, all, films[rows[0].MovieID], rows) })
	if err != nil {
		return nil, err
	}
	// The rest of a bill's films' shows were needed only for their rental.
	bill := all[q.Movie].bill
	return slices.DeleteFunc(rows, func(b BoxOffice) bool { return b.Day < r.From || bill != "" && b.Bill != bill }), nil
}

// showsByWeek gives each cinema's shows from the beginning of the first day's week, by which rental is rounded.
func (r snapshot) showsByWeek(ctx context.Context) (map[catalog.ID][]reportstore.ReportedShow, lineups, error) {
	shows, movies := map[catalog.ID][]reportstore.ReportedShow{}, map[catalog.ID]bool{}
	err := sqldb.ForEach(ctx, r, r.Cinemas, func(cinema *catalog.Cinema) error {
		_, until := r.timeRange(cinema)
		found, err := r.Screenings(ctx, cinema, r.firstWeekBegins(cinema), until)
		shows[cinema.ID] = found
		for _, show := range found {
			movies[show.Movie.ID] = true
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	all, err := r.lineups(ctx, slices.Collect(maps.Keys(movies)))
	return shows, all, err
}

// addShows adds what one cinema's shows brought to some films.
func (r snapshot) addShows(ctx context.Context, sums sumsByLabel[BoxOffice], cinema *catalog.Cinema, shows []reportstore.ReportedShow,
	all lineups, films map[catalog.ID]*catalogstore.MovieRecord, detailsFrom DayNumber,
) error {
	shows = slices.DeleteFunc(shows, func(show reportstore.ReportedShow) bool {
		return !slices.ContainsFunc(all[show.Movie.ID].films, func(film *catalogstore.MovieRecord) bool { return films[film.ID] != nil })
	})
	sales, err := r.TicketSales(ctx, shows)
	type slot struct {
		movie  catalog.ID
		day    DayNumber
		screen string
	}
	sold := map[slot]bool{}
	add := func(at slot, ticketType string, figures BoxOffice) {
		if at.day < detailsFrom {
			ticketType = ""
		}
		l := all[at.movie]
		for i, film := range l.films {
			if films[film.ID] != nil {
				sums.add(BoxOffice{
					Film: filmOf(film.Movie), Distributor: film.Distributor, Bill: l.bill,
					Place: placeOf(cinema), Day: at.day, Screen: at.screen, TicketType: ticketType, Currency: cinema.Currency,
				}, l.share(i, figures))
			}
		}
	}
	for _, show := range shows {
		at := slot{show.Movie.ID, dayAt(cinema, show.Start), show.Screen}
		if at.day < detailsFrom {
			at.screen = ""
		}
		sold[at] = sold[at] || len(sales[show.ID]) > 0
		for ticketType, t := range sales[show.ID] {
			add(at, ticketType, BoxOffice{
				Admissions: t.Sold, Complimentary: t.Complimentary, Discounts: t.Discounts,
				Gross: t.Gross + t.ReportedValue, Tax: t.Tax + t.ReportedTax, ReportedValue: t.ReportedValue,
			})
		}
	}
	for at, hasTickets := range sold {
		if !hasTickets {
			add(at, "", BoxOffice{}) // a day without an audience is reported too
		}
	}
	return cmp.Or(err, checkRows(len(sums)))
}

// Films lists by title the films that a query could be narrowed to.
func (s *Service) Films(ctx context.Context, c access.Caller, q Query) (films []Film, err error) {
	_, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		shown, err := r.moviesShown(ctx)
		if err != nil {
			return err
		}
		movies, err := r.Movies(ctx, shown)
		for _, movie := range movies {
			films = append(films, filmOf(movie.Movie))
		}
		return err
	})
	slices.SortFunc(films, func(a, b Film) int { return cmp.Compare(a.Movie, b.Movie) })
	return films, err
}

// moviesShown lists those that have a show within the scope.
func (r snapshot) moviesShown(ctx context.Context) (shown []catalog.ID, err error) {
	err = sqldb.ForEach(ctx, r, r.Cinemas, func(cinema *catalog.Cinema) error {
		from, until := r.timeRange(cinema)
		movies, err := r.MoviesShown(ctx, cinema.ID, from, until)
		shown = append(shown, movies...)
		return err
	})
	slices.Sort(shown)
	return slices.Compact(shown), err
}

// Rented is [Service.Films] with the films of bills, and lists their distributors too.
func (s *Service) Rented(ctx context.Context, c access.Caller, q Query) (films []Film, distributors []string, err error) {
	_, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		shown, err := r.moviesShown(ctx)
		if err != nil {
			return err
		}
		all, err := r.lineups(ctx, shown)
		for _, movie := range shown {
			if bill := all[movie].bill; bill != "" {
				films = append(films, Film{movie, bill})
			}
			for _, film := range all[movie].films {
				films, distributors = append(films, filmOf(film.Movie)), append(distributors, film.Distributor)
			}
		}
		return err
	})
	slices.SortFunc(films, func(a, b Film) int { return cmp.Compare(a.Movie, b.Movie) })
	slices.SortFunc(distributors, func(a, b string) int { return cmp.Or(cmp.Compare(names.Key(a), names.Key(b)), cmp.Compare(a, b)) })
	distributors = slices.CompactFunc(distributors, func(a, b string) bool { return names.Key(a) == names.Key(b) })
	return slices.Compact(films), slices.DeleteFunc(distributors, func(name string) bool { return name == "" }), err
}

// Export implements [Report]. The columns about rental come last, and only if a row has something for them.
func (r DistributorReport) Export(w io.Writer, format sheet.Format) error {
	header := []string{"Film", "Day", "Screen", "Ticket type", "Admissions", "Complimentary", "Currency", "Discounts", "Gross", "Tax", "Net"}
	if slices.ContainsFunc(r.Items, func(b BoxOffice) bool { return b.Distributor+b.Bill != "" || b.Week != 0 || b.ReportedValue != 0 }) {
		header = append(header, "Distributor", "Part of", "Passes in gross", "Week of run", "Rental (%)", "Guarantee", "Rental")
	}
	return export(w, format, r.Items, header, func(b BoxOffice) []sheet.Cell {
		return slices.Concat([]sheet.Cell{
			sheet.Text(b.Movie), sheet.Date(b.Day.Date()), sheet.Text(b.Screen), sheet.Text(b.TicketType),
			sheet.Number(b.Admissions), sheet.Number(b.Complimentary), sheet.Text(b.Currency),
		}, amounts(b.Currency, b.Discounts, b.Gross, b.Tax, b.Net), b.rentalCells())[:len(header)]
	})
}

// rentalCells are empty where there are no terms, which is not the same as owing nothing.
func (b BoxOffice) rentalCells() []sheet.Cell {
	var week, percent, guarantee, rental sheet.Cell
	if b.Week != 0 {
		week, percent = sheet.Number(b.Week), rate(b.Percent)
	}
	if b.HasRental() {
		guarantee, rental = sheet.Amount(b.Guarantee, b.Currency), sheet.Amount(b.Rental, b.Currency)
	}
	return []sheet.Cell{sheet.Text(b.Distributor), sheet.Text(b.Bill), sheet.Amount(b.ReportedValue, b.Currency), week, percent, guarantee, rental}
}

// HasRental reports whether a row has terms, or corrects what terms gave.
func (b BoxOffice) HasRental() bool { return b.Week != 0 || b.Rental != 0 || b.Guarantee != 0 }

// Earned is the rental without the guarantee.
func (b BoxOffice) Earned() int64 { return b.Rental - b.Guarantee }

// GuaranteeLabel says what the row's Guarantee is.
func (b BoxOffice) GuaranteeLabel() string {
	if b.Guarantee < 0 {
		return "Less the guarantee charged before"
	}
	return "To make up the minimum guarantee"
}

// ByWeek adds up, by the week of the run, those of one film's rows at one cinema that have terms.
func ByWeek(rows []BoxOffice) []BoxOffice {
	weeks := Sum(rows, func(b BoxOffice) BoxOffice {
		return BoxOffice{Week: b.Week, Percent: b.Percent, Currency: b.Currency}
	})
	return slices.DeleteFunc(weeks, func(b BoxOffice) bool { return b.Week == 0 })
}
