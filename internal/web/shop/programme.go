package shop

import (
	"cmp"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
)

func longDate(day catalog.Day) i18n.Text { return i18n.Time(day, "Monday 2 January 2006") }

// programme is one day's shows in a city, with the means to choose others.
type programme struct {
	City    city
	Cinemas []*catalog.Cinema
	Days    []day
	// Date is the chosen day, written out. It is nil if nothing is on sale at all.
	Date  i18n.Text
	Menus []menu
	// Tonight is the address of tonight's shows with four seats together, where there is a tonight.
	Tonight string
	// Unfiltered is the address of the same day without filters, if any is set.
	Unfiltered string
	Canonical  string

	filters filters
	// shows are those that the filters admit, of all that are on that day.
	shows, wholeDay []showtime
}

// programme reads the shows of one movie, or with 0 of all.
func (s shop) programme(c *web.Call, in city, movie catalog.ID) (*programme, error) {
	f := readFilters(c.URL)
	cinemas, err := s.Search.RecentCinemas(c.Context(), in.ID.String())
	p := &programme{City: in, Cinemas: cinemas, Canonical: s.absolute(c.URL.Path), filters: f}
	if err != nil || len(cinemas) == 0 {
		return p, err
	}
	c.AtCinema(cinemas[0])
	if address := f.with("cinema", "", "together", "", "time", "", "language", "", "format", "", "kind", ""); address != f.with() {
		p.Unfiltered = address
	}
	q := catalog.Query{City: in.ID.String(), Cinema: f.query.Get("cinema"), MovieID: movie}
	days, err := s.pickDay(c.Context(), q, f)
	if err != nil || days.chosen == "" {
		return p, err
	}
	q.Date = days.chosen
	listings, err := s.listings(c.Context(), q)
	if err != nil {
		return nil, err
	}

	now := s.Now()
	today := cinemas[0].BusinessDay(now)
	listings = slices.DeleteFunc(listings, func(l catalog.Listing) bool { return !l.SalesEndAt.After(now) })
	p.wholeDay = showtimes(listings, cinemas, now)
	for _, show := range p.wholeDay {
		if f.matches(show) {
			p.shows = append(p.shows, show)
		}
	}
	chosen, _ := time.Parse(time.DateOnly, q.Date) // the dates are the database's
	p.Date, p.Days, p.Menus = longDate(chosen), days.links(f, today), f.menus(cinemas, listings)
	if date := today.Format(time.DateOnly); days.dates[0] == date && f.together() == 0 {
		p.Tonight = f.with("date", date, "time", "evening", "together", "4")
	}
	return p, nil
}

// showtime is a show as a link in a list.
type showtime struct {
	catalog.Listing
	cinema *catalog.Cinema
	// early is set until the show goes on sale.
	early bool
	// Place names the cinema, in a list that mixes several.
	Place string
}

func showtimes(listings []catalog.Listing, cinemas []*catalog.Cinema, now time.Time) []showtime {
	shows := make([]showtime, 0, len(listings))
	for _, listing := range listings {
		at := slices.IndexFunc(cinemas, func(c *catalog.Cinema) bool { return c.ID == listing.CinemaID })
		if at >= 0 { // unless the cinema was added a moment ago
			shows = append(shows, showtime{Listing: listing, cinema: cinemas[at], early: now.Before(listing.SalesStartAt)})
		}
	}
	return shows
}

func (s showtime) CinemaPath() string { return cinemaPath(s.cinema) }

func (s showtime) day() catalog.Day { return s.cinema.BusinessDay(s.StartsAt) }

func (s showtime) date() string { return s.day().Format(time.DateOnly) }

// Lines are what stands under the time on the first page: all that a buyer should know before the tap.
func (s showtime) Lines() []i18n.Text {
	lines := []i18n.Text{i18n.Raw(s.Place), s.Kinds(), i18n.Own(s.Note)}
	if s.Scarce() {
		lines = append(lines, s.Fullness())
	}
	return slices.DeleteFunc(lines, func(line i18n.Text) bool { return line == nil })
}

func (s showtime) URL() string { return showPath(s.ID) }

func (s showtime) Clock() i18n.Text { return display.Clock(s.cinema, s.StartsAt) }

func (s showtime) Kinds() i18n.Text { return listOf(kinds(s.Details), display.Name) }

// evening reports whether it starts from 17:00 on, or after midnight in the night that follows.
func (s showtime) evening() bool {
	const from = 17
	return s.StartsAt.Hour() >= from || s.StartsAt.Day() != s.day().Day()
}

// Sold is the percentage of seats that are taken.
func (s showtime) Sold() int { return 100 - 100*s.SeatsAvailable/s.Seats }

// fewSeats is the most that are counted out to a buyer.
const fewSeats = 12

// Fullness says in words what Sold does.
func (s showtime) Fullness() i18n.Text {
	const busy = 55
	switch {
	case s.early:
		return i18n.Message("On sale %s|from a date", i18n.Time(s.SalesStartAt, "2 Jan"))
	case s.SeatsAvailable == 0:
		return i18n.Message("Sold out")
	case s.SeatsAvailable <= fewSeats && s.Seating == catalog.Unreserved:
		return i18n.Plural(s.SeatsAvailable, "%d place left", "%d places left", s.SeatsAvailable)
	case s.SeatsAvailable <= fewSeats:
		return i18n.Plural(s.SeatsAvailable, "%d seat left", "%d seats left", s.SeatsAvailable)
	case s.Sold() >= busy:
		return i18n.Message("Filling up")
	}
	return i18n.Message("Plenty free")
}

// groupBy keeps the shows' order, within groups and among them.
func groupBy[K comparable](shows []showtime, key func(showtime) K) (groups [][]showtime) {
	places := map[K]int{}
	for _, show := range shows {
		i, known := places[key(show)]
		if !known {
			i = len(groups)
			places[key(show)] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], show)
	}
	return groups
}

func byCinema(shows []showtime) [][]showtime {
	groups := groupBy(shows, func(s showtime) catalog.ID { return s.CinemaID })
	slices.SortFunc(groups, func(a, b []showtime) int {
		return cmp.Compare(names.SearchKey(a[0].Cinema), names.SearchKey(b[0].Cinema))
	})
	return groups
}

// facts are what is said under a title.
type facts struct {
	Rating string
	Others []i18n.Text
}

func factsOf(d catalog.Details, minimumAge int, others ...i18n.Text) facts {
	if minimumAge > 0 {
		others = append(others, display.Age(minimumAge))
	}
	switch hours, minutes := d.Minutes/60, d.Minutes%60; {
	case hours > 0:
		others = slices.Insert(others, 0, i18n.Message("%dh %02dm|hours and minutes", hours, minutes))
	case minutes > 0:
		others = slices.Insert(others, 0, i18n.Message("%d min", minutes))
	}
	return facts{d.Rating, others}
}
