package importer

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// readVenues reads a venue file. Its keys are asked for here and nowhere else, and any other is an error.
func (r *reader) readVenues(file File) (read catalog.Changes) {
	text, ok := r.utf8Text(file)
	if !ok || !r.withinLimit(file.Name, checkTOML(text)) {
		return read
	}
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		source := file.Name
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			source = at(file.Name, line)
			if lines := strings.Split(text, "\n"); line <= len(lines) && strings.Contains(lines[line-1], "\u00a0") {
				err = i18n.Errorf("%v; the line has a no-break space, which looks like an ordinary one", err)
			}
		}
		r.problems.Add(source, "this is not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
		return read
	}
	if len(values) == 0 {
		r.problems.Add(at(file.Name, 1), "there is no [[cinema]], [[movie]] or [[coupon]] in this file")
	}

	doc := locate(file.Name, text)
	codes := map[string]string{}
	doc.read("", values, func(t *table) {
		read.Venues = tables(t, "cinema", func(t *table) catalog.Venue { return r.venue(t, filepath.Dir(file.Name)) })
		read.Releases = tables(t, "movie", func(t *table) catalog.Release {
			release := r.release(t, read.Venues)
			read.Translations = append(read.Translations, translations(t, fieldOf(release))...)
			return release
		})
		read.Translations = append(read.Translations, translations(t, keyIsOriginal)...)
		read.Distributors = tables(t, "distributor", distributor)
		read.Seasons = tables(t, "season", season)
		read.PriceLists = tables(t, "price_list", func(t *table) catalog.PriceList { return priceList(t, read.Venues) })
		read.Coupons = tables(t, "coupon", func(t *table) catalog.Coupon { return r.coupon(t, codes, read.Venues) })
	})
	r.problems = append(r.problems, doc.problems...)
	return read
}

func (r *reader) venue(t *table, folder string) catalog.Venue {
	v := catalog.Venue{
		Name: t.text("name"), City: t.text("city"), Timezone: t.text("timezone"),
		Currency: strings.ToUpper(t.text("currency")), Locale: t.text("locale"), Source: t.source(""),
	}
	v.Policies = policies(t, new(v.Cinema()))
	// A setting that is written as nothing, such as tax = 0, still replaces the office's.
	for _, key := range t.asked {
		if t.has(key) && !slices.Contains([]string{"name", "city", "timezone", "currency", "prices"}, key) {
			v.Clear = append(v.Clear, key)
		}
	}
	v.Screens = tables(t, "screen", func(t *table) catalog.Screen {
		screen := catalog.Screen{Name: t.text("name"), Plan: t.verbatim("plan"), Source: t.source("")}
		screen.Capacity, screen.WheelchairSpaces = int(t.count("capacity")), int(t.count("wheelchair_spaces"))
		if class := t.text("class"); class != "" {
			screen.Class, _ = v.Class(class)
		}
		if t.has("capacity") && screen.Capacity == 0 {
			t.refuse("capacity", "must be 1 or more")
		}
		if name := strings.TrimSpace(t.verbatim("plan_file")); name != "" {
			r.readPlanFile(t, &screen, folder, name, v.Policies)
		}
		return screen
	})
	t.addProblems(v.Check())
	return v
}

// readPlanFile fills in a screen from a pretix plan (.json) or a text plan.
func (r *reader) readPlanFile(t *table, screen *catalog.Screen, folder, name string, policies catalog.Policies) {
	plan := join(t.path, "plan")
	t.sources[plan], t.refused[plan] = t.source("plan_file"), true
	if screen.Plan != "" {
		t.refuse("plan_file", "and plan are both given; keep one")
		return
	}
	path := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	file, err := r.load(path)
	if err != nil {
		t.refuse("plan_file", "cannot be read: %v", err)
		return
	}
	r.plans = append(r.plans, file.Name)
	text, ok := r.utf8Text(file)
	if !ok {
		return
	}
	if strings.EqualFold(filepath.Ext(name), ".json") {
		screen.Seats, ok = r.readPretix(file.Name, text)
		for i, seat := range screen.Seats {
			screen.Seats[i].Class, _ = policies.Class(seat.Class)
		}
	} else {
		screen.Plan = text
		for line := range min(strings.Count(text, "\n")+1, catalog.MaxPlanSeats) {
			t.sources[item(plan, line)] = at(file.Name, line+1)
		}
	}
	t.refused[plan] = !ok
}

// cinemaIn is how to read an amount that is no one cinema's: in the locale of the file's first with its currency.
func cinemaIn(currency string, venues []catalog.Venue) *catalog.Cinema {
	cinema := &catalog.Cinema{Currency: currency}
	if i := slices.IndexFunc(venues, func(v catalog.Venue) bool { return v.Currency == currency }); i >= 0 {
		cinema.Locale = venues[i].Locale
	}
	return cinema
}

// coupon reads a coupon. Codes has the source of each code before it.
func (r *reader) coupon(t *table, codes map[string]string, venues []catalog.Venue) catalog.Coupon {
	code, currency := strings.ToUpper(t.text("code")), strings.ToUpper(t.text("currency"))
	cinema := cinemaIn(currency, venues)
	c := catalog.Coupon{
		Code: code, Percent: t.percent("percent"), Amount: t.money("amount", cinema), Currency: currency,
		From: t.date("from", r.opts), Until: t.date("until", r.opts),
		Days: t.days("days"), Movies: t.texts("movies"), Cinemas: t.texts("cinemas"),
		Uses: t.count("uses"), UsesPerBuyer: t.count("uses_per_buyer"),
		Buy: int(t.count("buy")), Pay: int(t.count("pay")), Cap: t.money("cap", cinema), Codes: int(t.count("codes")),
	}
	if t.has("cap") {
		t.require("currency")
	}
	if t.has("amount") {
		t.require("currency")
		// An amount that could not be read has its own problem, and is not missing as well.
		if _, err := amounts.Parse(t.verbatim("amount"), currency, cinema.Locale); err != nil {
			t.refused[join(t.path, "percent")] = true
		}
	}
	if earlier, twice := codes[code]; twice {
		t.refuse("code", "%.80q is already used at %s", code, earlier)
	}
	codes[code] = t.source("code")
	t.addProblems(c.Check())
	return c
}

// release reads a [[movie]].
func (r *reader) release(t *table, venues []catalog.Venue) catalog.Release {
	release := catalog.Release{Title: t.text("title"), Distinct: parsed(t, "distinct", "true or false", parseAnswer), Source: t.source("")}
	release.Opening = r.readOpening(t.text(onSaleColumn), t.text(roomColumn), t.refuse)
	release.MovieDetails = catalog.MovieDetails{
		Synopsis: t.text("synopsis"), Distributor: t.text("distributor"),
		MinimumAge: parsed(t, "minimum_age", "a whole number of years", func(text string) (int, bool) {
			years, err := strconv.Atoi(text)
			return years, err == nil
		}),
		TaxClass: t.text("tax_class"), Director: t.text("director"), Year: int(t.count("year")), Country: t.text("country"),
		Cast: catalog.NamesOf(t.texts("cast")...), Genres: catalog.NamesOf(t.texts("genres")...),
		Trailer: t.text("trailer"), ComingSoon: t.date("coming_soon", r.opts),
	}
	release.Terms = r.terms(t, venues)
	t.addProblems(release.Check())
	return release
}

func season(t *table) catalog.Season {
	s := catalog.Season{Name: t.text("name"), Tag: t.text("tag"), Description: t.text("description"), Source: t.source("")}
	t.addProblems(s.Check())
	return s
}
