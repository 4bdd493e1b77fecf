package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/usher-cinema/usher/bench/load"
)

// Both chains have the same cinemas and as many shows a day. The large one has ten times the days.
const (
	chainCinemas, chainScreens = 10, 5
	showsPerScreen             = 4
	showsPerDay                = chainCinemas * chainScreens * showsPerScreen
	bookingsPerShow            = 25
	largeDays, smallDays       = 500, 50

	// soldAhead is today and tomorrow, the last of the days with bookings.
	soldAhead = 2

	// chainTerms give the ledger what its reports add up.
	chainTerms = `tax_bands = [{ up_to = "300", parts = { CGST = 2.5, SGST = 2.5 } }, { parts = { CGST = 9, SGST = 9 } }]
add_ons = [{ name = "Popcorn", price = "180", tax = 5 }, { name = "Cola", price = "90", tax = 18 }]
gift_cards = ["500"]
memberships = [{ name = "Friend", price = "900", tax = 18, days = 365 }]
channels = [{ name = "` + partner + `" }]
price_rules = [{ list = "Morning", until = "12:00" }]
`
)

var (
	chainCities = []string{"Pune", "Mumbai", "Delhi", "Chennai", "Kolkata"}
	chainZone   = time.FixedZone("IST", 5*3600+1800)
)

// A chain is a database with a history.
type chain struct {
	db, key string
	// today is midnight. The days that have bookings end with tomorrow.
	today          time.Time
	days, soldDays int
	// times is its size, as a multiple of the small chain's.
	times int
	clock pastClock
	pageData
}

func (h *harness) planChain(days int) *chain {
	const leastSold, leastUnsold = 9, 10 // a whole week is over, and another is to come
	year, month, day := time.Now().In(chainZone).Date()
	small := h.scaled(smallDays)
	sold, times := max(small*4/5, leastSold), min(days/smallDays, small)
	return &chain{
		today: time.Date(year, month, day, 0, 0, 0, 0, chainZone),
		days:  times * max(small, sold+leastUnsold), soldDays: times * sold, times: times,
	}
}

func (c *chain) day(fromToday int) time.Time { return c.today.AddDate(0, 0, fromToday) }

func (c *chain) date(fromToday int) string { return c.day(fromToday).Format(time.DateOnly) }

// write writes the files from which Usher imports the chain. Its first cinema has a 50-seat room and a 4,000-seat hall.
func (c *chain) write(folder string) (venueFile, programmeFile string, err error) {
	venue := &bytes.Buffer{}
	for cinema := range chainCinemas {
		writeCinema(venue, chainCities[cinema%len(chainCities)], fmt.Sprint("Plaza ", cinema+1), payAtCounter+longHolds+chainTerms)
		for screen := range chainScreens {
			hall := load.Standard
			if cinema == 0 && screen < 2 {
				hall = []load.Hall{load.Small, load.Large}[screen]
			}
			writeScreen(venue, screen+1, hall)
		}
	}
	programme := bytes.NewBufferString("city,cinema,screen,movie,start,minutes,language,tags\n")
	// Eight films play at a time, and three open each week.
	const playing = 8
	oldestFilm := func(day int) int { return (day + 7*100) / 7 * 3 }
	for show := range c.days * showsPerDay {
		day, slot := show/showsPerDay+soldAhead-c.soldDays, show%showsPerDay/(chainCinemas*chainScreens)
		cinema, screen := show/chainScreens%chainCinemas, show%chainScreens
		film, tag := oldestFilm(day)+(cinema+screen+slot)%playing, ""
		if screen == 2 && slot == 1 && day < 10 {
			tag = "Classics"
		}
		fmt.Fprintf(programme, "%s,Plaza %d,%d,Feature %d,%s %d:00,120,%s,%s\n", chainCities[cinema%len(chainCities)], cinema+1, screen+1,
			film, c.date(day), 10+3*slot, []string{"Hindi", "English"}[film%2], tag)
	}
	venue.WriteString(chainExtras)
	writeFilms(venue, oldestFilm(soldAhead-c.soldDays), oldestFilm(c.days+soldAhead-c.soldDays)+playing)
	return writeCatalog(folder, venue, programme)
}

// chain returns the chain of so many days, which is made on first use.
func (h *harness) chain(ctx context.Context, database string, days int) (_ *chain, err error) {
	if c := h.chains[days]; c != nil {
		return c, nil
	}
	began, c, others := time.Now(), h.planChain(days), len(h.cleanups)
	c.db, err = h.newDatabase(ctx, database)
	h.cleanups, h.dropChains = h.cleanups[:others], append(h.dropChains, h.cleanups[others:]...)
	if err != nil {
		return nil, err
	}
	if _, err := h.importChain(ctx, c); err != nil {
		return nil, err
	}
	c.key, err = createKey(ctx, h.usher, c.db)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(c.fill(ctx), settle(ctx, c.db)); err != nil {
		return nil, fmt.Errorf("fill the chain: %w", err)
	}
	log.Printf("%-8s  %-8s  made %s shows and %s bookings in %.0f s", "chain", database,
		thousands(float64(c.days*showsPerDay)), thousands(float64(c.bookings())), time.Since(began).Seconds())
	h.chains[days] = c
	return c, nil
}

func (h *harness) importChain(ctx context.Context, c *chain) (spent cost, err error) {
	venue, programme, err := c.write(h.folder)
	if err != nil {
		return spent, err
	}
	spent, err = h.command(ctx, "", "import", "--db", c.db, venue, programme)
	if err != nil {
		return spent, err
	}
	var shows int
	err = queryRow(ctx, c.db, []any{&shows}, "SELECT count(*) FROM shows")
	if err == nil && shows != c.days*showsPerDay {
		err = fmt.Errorf("it has stored %d of %d shows", shows, c.days*showsPerDay)
	}
	return spent, err
}

// bookings counts those that are copies, or their model.
func (c *chain) bookings() int { return c.soldDays * showsPerDay * bookingsPerShow }

// bothChains returns the small chain and the large one.
func (b *benchTrial) bothChains(ctx context.Context) (chains [2]*chain, err error) {
	for i, days := range []int{smallDays, largeDays} {
		chains[i], err = b.chain(ctx, b.database, days)
		if err != nil {
			break
		}
	}
	return chains, err
}

func (h *harness) enterHistory(ctx context.Context, e entry) (*contestant, error) {
	return h.startOnHistory(ctx, e.database, e.cinema(), e.profileName())
}

// startOnHistory adds a cinema to the large chain, and serves it. Its audit only counts what was added,
// since usher audit takes long there, and is a trial of its own.
func (h *harness) startOnHistory(ctx context.Context, database string, s testCinema, profileName string) (*contestant, error) {
	large, err := h.chain(ctx, database, largeDays)
	if err != nil {
		return nil, err
	}
	before, err := countSold(ctx, large.db)
	if err != nil {
		return nil, err
	}
	s.cinema = "Regal " + profileName
	if s.terms == "" {
		s.terms = longHolds
	}
	c, err := h.startUsher(ctx, large.db, s, profileName)
	if err != nil {
		return nil, err
	}
	c.audit = func(ctx context.Context) (load.Totals, error) {
		if err := c.stop(); err != nil {
			return load.Totals{}, err
		}
		after, err := countSold(ctx, large.db)
		return load.Totals{Seats: after.Seats - before.Seats, Payments: after.Payments - before.Payments}, err
	}
	return c, nil
}

func (h *harness) scaled(count int) int { return max(1, int(float64(count)*h.scale+0.5)) }
