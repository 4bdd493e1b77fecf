package app

import (
	"cmp"
	"context"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/services"
)

// Step is one thing to have in place before the first online sale.
type Step struct {
	Name string
	// Missing says what to do, and is empty once that is done.
	Missing string
	// Needed is set where nothing can be sold without it.
	Needed bool
}

// StepsToGoLive goes through what buyers online depend on.
func (a *App) StepsToGoLive(ctx context.Context) ([]Step, error) {
	cinemas, noCinemas := a.Programme.AllCinemas(ctx)
	shows, noShows := a.Programme.Search(ctx, catalog.Query{Limit: 1})
	brand, noBrand := a.Brand.Get(ctx)
	if err := cmp.Or(noCinemas, noShows, noBrand); err != nil {
		return nil, err
	}
	var unpaid []string
	pretend := a.Services.InUse().InTestMode()
	for _, cinema := range cinemas {
		if len(a.Money.Methods(cinema)) == 0 {
			unpaid = append(unpaid, cinema.Name)
		}
	}
	unless := func(done bool, missing string) string {
		if done {
			return ""
		}
		return missing
	}
	return []Step{
		{"A cinema", unless(len(cinemas) > 0, "Add one under Cinemas, with a screen."), true},
		{"Shows on sale", unless(len(shows.Items) > 0, "Add some under Programme, or import them."), true},
		{"A way to pay", cmp.Or(
			unless(len(cinemas) > 0, "Add a cinema first."),
			unless(unpaid == nil, "Buyers cannot pay at "+strings.Join(unpaid, ", ")+". Set up a provider below, or let them pay at the counter in the cinema's policies."),
			unless(len(pretend) == 0, "The keys for "+strings.Join(pretend, " and ")+" are test keys, with which anybody gets tickets for nothing. Replace them with live ones."),
		), true},
		{"An https:// address", unless(strings.HasPrefix(a.PublicURL, "https://"),
			"Buyers are sent to "+cmp.Or(a.PublicURL, "no address")+". Whoever starts Usher sets that, with --domain or --public-url."), true},
		{"Email", unless(a.Outbox.Has(services.Email), "Without it, buyers have their tickets only on the page that they paid on, and are not told if a show changes."), false},
		{"Terms, privacy and contact", unless(len(brand.Written()) == len(brand.Texts), "Write them below. Payment providers ask for them too."), false},
	}, nil
}
