package catalog_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

func soundVenue() catalog.Venue {
	return catalog.Venue{
		Name: "Regal", City: "Pune", Timezone: "Asia/Kolkata", Currency: "INR",
		Policies: catalog.Policies{Prices: map[string]int64{"regular": 20000}},
		Screens:  []catalog.Screen{{Name: "1", Plan: "A rr"}},
	}
}

func wantOne(t *testing.T, problems catalog.Problems, want string) {
	t.Helper()
	if len(problems) != 1 || !strings.Contains(problems[0].Message, want) {
		t.Errorf("got %q, want one problem with %q", []catalog.Problem(problems), want)
	}
}

func TestVenueGetsItsDefaults(t *testing.T) {
	venue := soundVenue()
	if err := venue.Check().Err(); err != nil {
		t.Fatal(err)
	}
	cinema := venue.Cinema()
	if cinema.Hold != 5*time.Minute || cinema.MaxSeats != 10 || len(cinema.Refunds) != 1 || cinema.TicketTypes[0].Name != "adult" {
		t.Errorf("cinema = %+v", cinema)
	}
	venue.Refunds = []catalog.RefundTier{}
	if len(venue.Cinema().Refunds) != 0 {
		t.Error("an empty list of refunds got the default")
	}
	for code, want := range map[string]string{"INR": "en-IN", "GBP": "en-GB", "EUR": "en", "XOF": "en"} {
		venue.Currency = code
		if venue.Cinema().Locale != want {
			t.Errorf("the locale for %s is %s", code, venue.Cinema().Locale)
		}
	}
}

func TestEachFaultOfAVenueIsNamed(t *testing.T) {
	type venue = catalog.Venue
	drawn := func(seat catalog.Seat) func(*venue) {
		return func(v *venue) { v.Screens[0] = catalog.Screen{Name: "1", Seats: []catalog.Seat{seat}} }
	}
	vat := map[string]catalog.Percent{"VAT": 20}
	bands := func(bands ...catalog.TaxBand) func(*venue) { return func(v *venue) { v.TaxBands = bands } }
	for want, spoil := range map[string]func(*venue){
		"name is missing":                  func(v *venue) { v.Name = " " },
		"control character":                func(v *venue) { v.City = "Pu\x00ne" },
		"not UTF-8":                        func(v *venue) { v.Name = "R\xe9gal" },
		"longer than 300":                  func(v *venue) { v.Name = strings.Repeat("é", 301) },
		`not "Local"`:                      func(v *venue) { v.Timezone = "Local" },
		`not "Asia/Pune"`:                  func(v *venue) { v.Timezone = "Asia/Pune" },
		"three letters":                    func(v *venue) { v.Currency = "" },
		"language tag":                     func(v *venue) { v.Locale = "not a locale" },
		"prices.regular must not be":       func(v *venue) { v.Prices["regular"] = -1 },
		"prices.regular is too large":      func(v *venue) { v.Prices["regular"] = catalog.MaxAmount + 1 },
		`no price for its "premium"`:       func(v *venue) { v.Screens[0].Plan = "A rp" },
		"line 2 of the plan":               func(v *venue) { v.Screens[0].Plan = "A r\nB x" },
		"not both":                         func(v *venue) { v.Screens[0].Seats = []catalog.Seat{{}} },
		`screens.2.name "1" is there`:      func(v *venue) { v.Screens = append(v.Screens, v.Screens[0]) },
		"no space, comma or slash":         drawn(catalog.Seat{ID: "A/1", Class: "regular"}),
		"position is out of range":         drawn(catalog.Seat{ID: "A1", Class: "regular", X: math.NaN()}),
		`kind "sofa"`:                      drawn(catalog.Seat{ID: "A1", Class: "regular", Kind: "sofa"}),
		"hold must be more than 0":         func(v *venue) { v.Hold = -time.Second },
		"max_hold must be at least":        func(v *venue) { v.MaxHold = time.Minute },
		"max_seats":                        func(v *venue) { v.MaxSeats = -1 },
		"sales_close":                      func(v *venue) { v.SalesClose = -25 * time.Hour },
		"tax must be":                      func(v *venue) { v.Tax = catalog.Percent(math.NaN()) },
		"tax_bands.1.parts is missing":     bands(catalog.TaxBand{}),
		"tax_bands.1.up_to leaves higher":  bands(catalog.TaxBand{UpTo: 1, Parts: vat}, catalog.TaxBand{From: "2031-01-01", Parts: vat}),
		"tax_bands.1.up_to is missing":     bands(catalog.TaxBand{Parts: vat}, catalog.TaxBand{Parts: vat}),
		"tax_bands.1.up_to must be less":   bands(catalog.TaxBand{UpTo: 2, Parts: vat}, catalog.TaxBand{UpTo: 2, Parts: vat}, catalog.TaxBand{Parts: vat}),
		"tax_bands.1.from must be a date":  bands(catalog.TaxBand{From: "1/4/2031", Parts: vat}),
		"a name begins with a letter":      bands(catalog.TaxBand{Parts: map[string]catalog.Percent{"A;B": 1}}),
		"more than 100 percent":            bands(catalog.TaxBand{Parts: map[string]catalog.Percent{"A": 60, "B": 60}}),
		"none of the cinema's tax classes": func(v *venue) { v.Fee.TaxClass = "Food" },
		"demand.cap":                       func(v *venue) { v.Demand.Cap = 1001 },
		"fee.amount":                       func(v *venue) { v.Fee.Amount = -1 },
		"refunds.1.percent must be from 0": func(v *venue) { v.Refunds = []catalog.RefundTier{{Percent: 101}} },
		"refunds.2.before 0 minutes is":    func(v *venue) { v.Refunds = []catalog.RefundTier{{}, {}} },
		"surcharges.1.percent":             func(v *venue) { v.Surcharges = []catalog.Surcharge{{Percent: -101}} },
		"surcharges.1.days":                func(v *venue) { v.Surcharges = []catalog.Surcharge{{Days: []time.Weekday{7}}} },
		"add up to more":                   func(v *venue) { v.Surcharges = []catalog.Surcharge{{Percent: 600}, {Percent: 600}} },
		`"Child" is there twice`:           func(v *venue) { v.TicketTypes = []catalog.TicketType{{Name: "child"}, {Name: "Child"}} },
		"add_ons.1.name is missing":        func(v *venue) { v.AddOns = []catalog.AddOn{{Price: 1}} },
	} {
		v := soundVenue()
		spoil(&v)
		wantOne(t, v.Check(), want)
	}
}

func TestEachFaultOfAScreeningIsNamed(t *testing.T) {
	for want, spoil := range map[string]func(*catalog.Screening){
		"movie is missing":  func(s *catalog.Screening) { s.Movie = "" },
		"start is missing":  func(s *catalog.Screening) { s.Start = "" },
		"not a date":        func(s *catalog.Screening) { s.Start = "tomorrow" },
		"minutes must be":   func(s *catalog.Screening) { s.Minutes = -1 },
		"control character": func(s *catalog.Screening) { s.Tags = []string{"a\nb"} },
		"negative":          func(s *catalog.Screening) { s.Prices = map[string]int64{"regular": -1} },
	} {
		s := catalog.Screening{City: "Pune", Cinema: "Regal", Screen: "1", Movie: "Sholay", Start: "2031-01-23 17:30"}
		spoil(&s)
		wantOne(t, s.Check(), want)
	}
}

func TestEachFaultOfACouponIsNamed(t *testing.T) {
	for want, coupon := range map[string]catalog.Coupon{
		"code is missing": {Percent: 10},
		"only letters":    {Code: "A B", Percent: 10},
		"must be given":   {Code: "A"},
		"not both":        {Code: "A", Percent: 10, Amount: 100, Currency: "GBP"},
		"three letters":   {Code: "A", Amount: 100},
		"from 0 to 100":   {Code: "A", Percent: 101},
		"must be a date":  {Code: "A", Percent: 10, From: "1/2/2031"},
		"is before the":   {Code: "A", Percent: 10, From: "2031-02-01", Until: "2031-01-01"},
		"uses must not":   {Code: "A", Percent: 10, Uses: -1},
	} {
		wantOne(t, coupon.Check(), want)
	}
}

func TestProblemsComeInTheOrderOfTheirLines(t *testing.T) {
	var problems catalog.Problems
	if problems.Err() != nil {
		t.Error("no problems are an error")
	}
	problems.Add("b.csv:10", "third")
	problems.Add("a.csv:1", "fourth")
	problems.Add("b.csv:9", "first")
	problems.Add("b.csv:9", "second")
	err := problems.Err()
	want := "4 problems:\n  b.csv:9: first\n  b.csv:9: second\n  b.csv:10: third\n  a.csv:1: fourth"
	if e, ok := errors.AsType[*fault.Error](err); !ok || e.Code != fault.Invalid || e.Message != want || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestOneMistakeOnEveryRowDoesNotHideTheOthers(t *testing.T) {
	var problems catalog.Problems
	for line := range 500 {
		problems.Add(fmt.Sprintf("a.csv:%d", line), "the same")
	}
	for line := range 500 {
		problems.Add(fmt.Sprintf("a.csv:%d", 500+line), "number %d", line)
	}
	text := problems.Err().Error()
	if strings.Count(text, "the same") != 10 || !strings.HasSuffix(text, "number 89\n  and 900 more") {
		t.Errorf("got %s", text)
	}
}
