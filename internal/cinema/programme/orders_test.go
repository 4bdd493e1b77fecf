package programme_test

import (
	"fmt"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
)

func TestACinemaWithAnOrderOrAGiftCardKeepsItsCurrencyAndZone(t *testing.T) {
	for name, sell := range map[string]func(*testapp.App){
		"an order": func(a *testapp.App) {
			testkit.Get(a.Sales.Place(a.Context(), access.Program(), a.Cinema, &booking.OrderRequest{GiftCards: []int64{50000}}))
		},
		"a gift card": func(a *testapp.App) {
			testkit.Get(a.GiftCards.Issue(a.Context(), access.Program(), testkit.Get(showstore.New(a.Store).Cinema(a.Context(), a.Cinema)), 50000))
		},
	} {
		t.Run(name, func(t *testing.T) {
			testapp.Setup{NoCinema: true}.Each(t, func(a *testapp.App) {
				apply := func(zone, currency string) error {
					bar := catalog.Venue{Name: "Rio", City: "Pune", Timezone: zone, Currency: currency}
					bar.Prices, bar.Screens = rio().Prices, rio().Screens
					_, err := a.Programme.Apply(a.Context(), venue(bar), false)
					return err
				}
				a.Must(apply("Asia/Kolkata", "INR"))
				a.Cinema = testkit.Get(showstore.New(a.Store).Cinemas(a.Context(), nil))[0].ID
				sell(a)
				for _, err := range []error{apply("Asia/Dubai", "INR"), apply("Asia/Kolkata", "EUR")} {
					testkit.Contains(a, fmt.Sprint(err), "cannot change, since it has orders or gift cards")
				}
			})
		})
	}
}
