package programme

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// input is changes with all the work done that needs no database, so that a transaction stays short.
type input struct {
	cinemas      []*cinemaInput // in the order of their first mention
	byName       map[cinemaKey]*cinemaInput
	screenings   int
	releases     []catalog.Release
	coupons      []catalog.Coupon
	priceLists   []catalog.PriceList
	distributors []catalog.Distributor
	seasons      []catalog.Season
	translations []catalog.Translation
	notes        []string
	wordings     i18n.Wordings
	problems     catalog.Problems
	keys         map[string]string
	// adding is set if the rows are new shows, and never corrections of stored ones.
	adding *Adding
	// importing is set if the rows are a programme, which may be meant to replace stored shows.
	importing    bool
	changedTimes catalog.ChangedTimes
	onConflict   catalog.OnConflict
}

type cinemaKey struct{ city, name string }

// cinemaInput is all that the changes say about one cinema.
type cinemaInput struct {
	key   cinemaKey
	venue *venueInput // nil if only its shows are mentioned
	rows  []row
	// refused is set if its venue has problems, which leaves nothing to check its shows against.
	refused bool
}

// refuse records a problem wherever the cinema is mentioned. The message begins with its name and its city, as they are written there.
func (c *cinemaInput) refuse(problems *catalog.Problems, message string, further ...any) {
	if v := c.venue; v != nil {
		problems.Add(v.Source, message, append([]any{v.Name, v.City}, further...)...)
	}
	for _, r := range c.rows {
		if problems.Full() {
			return
		}
		problems.Add(r.source, message, append([]any{r.Cinema, r.City}, further...)...)
	}
}

type venueInput struct {
	catalog.Venue
	screens []screenInput
}

type screenInput struct {
	name string
	plan catalogstore.PlanRecord
}

// row is a screening that is sound in itself.
type row struct {
	*catalog.Screening
	index               int
	source              string
	screenKey, movieKey string
}

func prepare(changes catalog.Changes) (*input, error) {
	if len(changes.Screenings) > catalog.MaxScreenings {
		return nil, fault.New(fault.TooLarge, "there are more than %d shows; import them in parts", catalog.MaxScreenings)
	}
	in := &input{
		byName: map[cinemaKey]*cinemaInput{}, keys: map[string]string{},
		screenings: len(changes.Screenings), notes: changes.Notes, wordings: changes.Wordings, changedTimes: cmp.Or(changes.ChangedTimes, catalog.AddTimes),
		onConflict: changes.OnConflict,
	}
	if !slices.Contains([]catalog.OnConflict{"", catalog.RefuseConflicts, catalog.KeepEdits, catalog.OverwriteEdits}, in.onConflict) {
		return nil, fault.New(fault.Invalid, "the answer to conflicts must be keep or overwrite, not %.40q", in.onConflict)
	}
	if !slices.Contains([]catalog.ChangedTimes{catalog.AskAboutTimes, catalog.ReplaceTimes, catalog.AddTimes}, in.changedTimes) {
		return nil, fault.New(fault.Invalid, "the answer to changed times must be replace or add, not %.40q", in.changedTimes)
	}
	for i, venue := range changes.Venues {
		venue.Source = cmp.Or(venue.Source, fmt.Sprintf("venue %d", i+1))
		in.addVenue(venue)
	}
	for i := range changes.Screenings {
		in.addScreening(i, &changes.Screenings[i])
	}
	in.addReleases(changes.Releases)
	in.addPriceLists(changes.PriceLists)
	in.addCoupons(changes.Coupons)
	in.addDistributors(changes.Distributors)
	in.addSeasons(changes.Seasons)
	in.addTranslations(changes.Translations)
	return in, nil
}

// key is [names.Key], remembered, since a programme repeats a few names many times.
func (in *input) key(name string) string {
	key, known := in.keys[name]
	if !known {
		key = names.Key(name)
		in.keys[name] = key
	}
	return key
}

func (in *input) cinema(city, name string) *cinemaInput {
	key := cinemaKey{in.key(city), in.key(name)}
	if in.byName[key] == nil {
		in.byName[key] = &cinemaInput{key: key}
		in.cinemas = append(in.cinemas, in.byName[key])
	}
	return in.byName[key]
}

// accept reports whether an item has no problems, and records those that it has.
func (in *input) accept(source string, problems catalog.Problems) bool {
	for _, problem := range problems {
		problem.Source = cmp.Or(problem.Source, source)
		in.problems = append(in.problems, problem)
	}
	return len(problems) == 0
}

func (in *input) addVenue(venue catalog.Venue) {
	cinema, problems := in.cinema(venue.City, venue.Name), venue.Check()
	if cinema.venue != nil {
		problems.Add(venue.Source, "%.80q in %.80q is already described at %s", venue.Name, venue.City, cinema.venue.Source)
	}
	if !in.accept(venue.Source, problems) {
		cinema.refused = true
		return
	}
	cinema.venue = &venueInput{Venue: venue}
	cinema.venue.Screens = nil
	for _, screen := range venue.Screens {
		plan, _ := screen.LayoutWith(venue.Policies) // Check has passed it
		cinema.venue.screens = append(cinema.venue.screens,
			screenInput{names.Tidy(screen.Name), catalogstore.NewPlanRecord(plan, screen.Plan)})
	}
}

func (in *input) addScreening(index int, s *catalog.Screening) {
	source := s.Source
	if source == "" {
		source = fmt.Sprintf("screening %d", index+1)
	}
	in.addRow(index, source, s)
}

func (in *input) addRow(index int, source string, s *catalog.Screening) {
	if in.accept(source, s.Check()) {
		cinema := in.cinema(s.City, s.Cinema)
		cinema.rows = append(cinema.rows, row{s, index, source, in.key(s.Screen), in.key(s.Movie)})
	}
}
