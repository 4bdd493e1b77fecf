package reports

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/reportstore"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// Grouping is what a row of occupancy stands for, within its cinema.
type Grouping string

// The groupings.
const (
	ByShow   Grouping = "show"
	ByMovie  Grouping = "movie"
	ByScreen Grouping = "screen"
	ByDay    Grouping = "day"
)

// OccupancyReport is how full the shows are. It leaves out those that were cancelled.
type OccupancyReport struct {
	Scope
	By    Grouping    `json:"by" enum:"show,movie,screen,day"`
	Items []Occupancy `json:"items"`
	Days  []Occupancy `json:"days" doc:"All of the cinemas together"`
	Total Occupancy   `json:"total"`
}

// Occupancy counts the seats of some shows.
type Occupancy struct {
	Place
	Day   DayNumber  `json:"day,omitempty"`
	Show  catalog.ID `json:"show,omitempty"`
	Start time.Time  `json:"start,omitzero"`
	Film
	Screen string `json:"screen,omitempty"`

	Shows         int64 `json:"shows"`
	Seats         int64 `json:"seats"`
	Sold          int64 `json:"sold" doc:"Valid tickets, but for complimentary ones"`
	Complimentary int64 `json:"complimentary"`
	Admitted      int64 `json:"admitted" doc:"Valid tickets of either kind that were let in at the door"`
	Blocked       int64 `json:"blocked" doc:"Off sale, and neither sold nor held"`
}

// Share is a count in tenths of a percent of the seats.
func (o Occupancy) Share(count int64) int64 {
	return int64(math.Round(1000 * float64(count) / float64(max(1, o.Seats))))
}

// Full is the Share of the seats that have a ticket.
func (o Occupancy) Full() int64 { return o.Share(o.Sold + o.Complimentary) }

func (o Occupancy) plus(f Occupancy) Occupancy {
	o.Shows += f.Shows
	o.Seats += f.Seats
	o.Sold += f.Sold
	o.Complimentary += f.Complimentary
	o.Admitted += f.Admitted
	o.Blocked += f.Blocked
	return o
}

func (o Occupancy) compare(b Occupancy) int {
	return cmp.Or(o.order(b.Place), cmp.Compare(o.Day, b.Day), o.Start.Compare(b.Start), screenOrder(o.Screen, b.Screen),
		cmp.Compare(o.Movie, b.Movie), cmp.Compare(o.Show, b.Show))
}

// labels are those of the row that a show counts for.
func (by Grouping) labels(cinema *catalog.Cinema, show *reportstore.ReportedShow) Occupancy {
	place, day, film := placeOf(cinema), dayAt(cinema, show.Start), filmOf(show.Movie)
	switch by {
	case ByMovie:
		return Occupancy{Place: place, Film: film}
	case ByScreen:
		return Occupancy{Place: place, Screen: show.Screen}
	case ByDay:
		return Occupancy{Place: place, Day: day}
	default:
		return Occupancy{Place: place, Day: day, Show: show.ID, Start: show.Start, Film: film, Screen: show.Screen}
	}
}

// Occupancy goes by the business day of the show.
func (s *Service) Occupancy(ctx context.Context, c access.Caller, q Query) (report OccupancyReport, err error) {
	report.By = cmp.Or(q.By, ByShow)
	if !slices.Contains([]Grouping{ByShow, ByMovie, ByScreen, ByDay}, report.By) {
		return report, fault.New(fault.Invalid, "occupancy goes by show, movie, screen or day, and not by %.20q", q.By)
	}
	items, days := sumsByLabel[Occupancy]{}, sumsByLabel[Occupancy]{}
	report.Scope, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		return r.eachCinema(ctx, q.Movie, func(cinema *catalog.Cinema, shows []reportstore.ReportedShow) error {
			shows = withoutCancelled(shows)
			sales, err := r.TicketSales(ctx, shows)
			for _, show := range shows {
				t := sales[show.ID].Total()
				figures := Occupancy{
					Shows: 1, Seats: show.Capacity, Blocked: show.Blocked,
					Sold: t.Sold, Complimentary: t.Complimentary, Admitted: t.Admitted,
				}
				items.add(report.By.labels(cinema, &show), figures)
				days.add(Occupancy{Day: dayAt(cinema, show.Start)}, figures)
				report.Total = report.Total.plus(figures)
			}
			return cmp.Or(err, checkRows(len(items)))
		})
	})
	report.Items, report.Days = items.rows(), days.rows()
	return report, err
}

// Export implements [Report].
func (r OccupancyReport) Export(w io.Writer, format sheet.Format) error {
	columns := map[Grouping][2]int{ByShow: {0, 4}, ByDay: {0, 1}, ByMovie: {2, 3}, ByScreen: {3, 4}}[r.By]
	header := slices.Concat([]string{"Day", "Start", "Film", "Screen"}[columns[0]:columns[1]],
		[]string{"Shows", "Seats", "Sold", "Complimentary", "Admitted", "Blocked", "Full (%)"})
	return export(w, format, r.Items, header, func(o Occupancy) []sheet.Cell {
		labels := []sheet.Cell{sheet.Date(o.Day.Date()), sheet.DateTime(o.Start), sheet.Text(o.Movie), sheet.Text(o.Screen)}
		return append(labels[columns[0]:columns[1]], sheet.Number(o.Shows), sheet.Number(o.Seats), sheet.Number(o.Sold),
			sheet.Number(o.Complimentary), sheet.Number(o.Admitted), sheet.Number(o.Blocked), sheet.Decimal(o.Full(), 1))
	})
}
