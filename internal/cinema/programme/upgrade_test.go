package programme_test

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// fillSchema1 stores what that version made of a venue file, and of some edits after it.
func fillSchema1(f *testapp.App) {
	policies, err := json.Marshal(catalog.Policies{Prices: map[string]int64{"regular": 1000, "premium": 1200}, Tax: 20}.WithDefaults())
	f.Must(err)
	plan, err := catalog.ParsePlan("A rrrr.pp")
	f.Must(err)
	summary, err := json.Marshal(catalogstore.NewPlanRecord(plan, "").PlanSummary)
	f.Must(err)
	f.Exec("INSERT INTO cities VALUES (1, 'London', 'london', 'london')")
	f.Exec(`INSERT INTO cinemas VALUES (2, 1, 'Rio', 'rio', 'Europe/London', 'GBP', 'en-GB', $1, 'rio', 0, '["prices.regular"]')`, string(policies))
	f.Exec("INSERT INTO plans VALUES (3, 2, $1, '', '[]')", string(summary))
	f.Exec("INSERT INTO screens VALUES (4, 2, '1', '1', 3)")
	f.Exec(`INSERT INTO movies VALUES (5, 'Dune', 'dune', 'dune', '{"on_sale":"2031-01-20 10:00"}', 0)`)
	f.Exec(`INSERT INTO coupons VALUES ('HALF', '{"code":"HALF","percent":50,"uses":1}'), ('LATER', '{"code":"LATER","percent":5}')`)
	f.Exec("INSERT INTO coupon_uses VALUES ('USED', 9, 1, 0)")
	f.Exec("INSERT INTO activity VALUES (1, 1, 0, 0, 'Withdraw a coupon', 'The coupon FREE is withdrawn.', 0)")
	f.Exec(`INSERT INTO shows VALUES (6, 1, 2, 4, 3, 5, '', $1, '2031-01-23', 6, 4, '', '{"minutes":90,"prices":{"regular":600}}', '')`,
		time.Date(2031, 1, 23, 18, 0, 0, 0, time.UTC).UnixMicro())
	f.Exec("INSERT INTO show_heads VALUES (6, 0, 0, 0, 0, 0, 0, 4)")
	f.Exec("INSERT INTO activity VALUES (2, 1, 0, 2, 'Edit a show', $1, 0)",
		`Changed "Dune" (Rio, screen 1, 2031-01-23 18:00): prices from "regular £8.00" to "regular £6.00".`)
}

func TestTheFirstImportAfterAnUpgradeGuessesNothing(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		script, err := os.ReadFile("../../store/migrations/001_schema.sql")
		testkit.Must(t, err)
		old := testkit.Get(store.NewSchema(fstest.MapFS{"migrations/001.sql": {Data: script}}).Open(t.Context(), location, nil))
		fillSchema1(&testapp.App{App: &app.App{}, Store: old, TB: t})
		testkit.Must(t, old.Close())
		upgraded := testkit.Get(store.Current.Open(t.Context(), location, func(sqldb.DB, int) error { return nil }))
		f := newFixture(testapp.On(t, upgraded, new(testapp.Clock), app.Config{}))

		const priced = sixColumns + ",price_regular\nLondon,Rio,1,Dune,2031-01-23 18:00,90,"
		f.refusesFile(priced+"8", "conflict", `prices from "regular £6.00" to "regular £8.00"`)
		testkit.Contains(f, f.imports(priced+"6").String(), "Nothing changed.")
		testkit.Contains(f, f.imports(priced+"7").String(), `to "regular £7.00"`)

		f.Must(f.DeleteCoupon(f.Context(), "LATER"))
		f.inOffice(func(v *catalog.Venue) { v.Prices["premium"] = 1500 })
		f.editScreen("1", catalog.Screen{Plan: "A rr"})
		const coupons = "[[coupon]]\ncode = 'HALF'\npercent = 50\n[[coupon]]\ncode = 'LATER'\npercent = 5\n[[coupon]]\ncode = 'NEW'\npercent = 1"
		const cinema = rioFile + "tax = 5\nscreen = [{ name = '1', plan = 'A rrrr.pp' }]\n"
		f.refusesFile(cinema+"[[movie]]\ntitle = 'Dune'\non_sale = '2031-01-05 10:00'\n[[coupon]]\ncode = 'FREE'\npercent = 100\n[[coupon]]\ncode = 'USED'\npercent = 9",
			"4 problems", "Rio has prices.regular", `"Dune" has on_sale`, "coupon FREE was removed", "coupon USED was removed")

		f.imports(strings.Replace(cinema, "regular = 9", "regular = 10", 1), coupons)
		if c := f.onlyCinema(); c.Tax != 5 || c.Prices["premium"] != 1500 || f.screens()[0].Capacity != 2 || f.coupon("HALF").Uses != 1 || f.coupon("NEW").Percent != 1 {
			f.Errorf("the cinema is %+v", c)
		}
		if _, err := f.Coupon(f.Context(), "LATER"); !errors.Is(err, fault.NotFound) {
			f.Errorf("the withdrawn coupon: %v", err)
		}
	})
}
