package app

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/text/display"
)

// Step is one thing to have in place before the first online sale.
type Step struct {
	Name string
	// Missing says what to do, and is empty once that is done.
	Missing string
	// Needed is set where nothing can be sold without it.
	Needed bool
}

// Checklist is what buyers online depend on.
type Checklist struct {
	Steps []Step
	// Broken has, by account, why it takes no payments.
	Broken map[string]error
	// CounterOnly is set if no cinema takes payments through a provider.
	CounterOnly bool
}

// Ready reports whether nothing that an online sale needs is missing.
func (c Checklist) Ready() bool {
	return !slices.ContainsFunc(c.Steps, func(s Step) bool { return s.Needed && s.Missing != "" })
}

// Checklist goes through the steps, and asks the providers about their keys. The request shows what proxies are in the way.
func (a *App) Checklist(r *http.Request) (Checklist, error) {
	ctx := r.Context()
	cinemas, noCinemas := a.Search.AllCinemas(ctx)
	shows, noShows := a.missingShows(ctx)
	brand, noBrand := a.Brand.Get(ctx)
	textsUsedUp, noCount := a.Texts.UsedUp(ctx)
	backups, noBackups := a.missingBackups(ctx)
	if err := cmp.Or(noCinemas, noShows, noBrand, noCount, noBackups); err != nil {
		return Checklist{}, err
	}
	list := Checklist{Broken: a.Integrations.BrokenAccounts(ctx), CounterOnly: !slices.ContainsFunc(cinemas, a.hasProvider)}
	list.Steps = []Step{
		{"A cinema", unless(len(cinemas) > 0, "Add one under Cinemas, with a screen."), true},
		{"Shows on sale", shows, true},
		{"A way to pay", a.missingPayments(cinemas, list.Broken), true},
		{"An https:// address", unless(strings.HasPrefix(a.PublicURL, "https://"),
			"Buyers are sent to "+cmp.Or(a.PublicURL, "no address")+". Whoever starts Usher sets that, "+
				"with --domain or --public-url."), true},
		{"Buyers told apart", sentence(a.Clients.CheckProxy(r)), true},
		{"Email", cmp.Or(
			unless(a.Outbox.Has(integrations.Email),
				"Without it, buyers have their tickets only on the page that they paid on, and are not told if a show changes."),
			sentence(a.Integrations.FailedTrial(integrations.Email)),
		), false},
		{"A copy off this machine", backups.String(), false},
		{"Terms, privacy and contact", unless(len(brand.Written()) == len(brand.Texts),
			"Write them below. Payment providers ask for them too."), false},
	}
	// Many cinemas want no texts, so only a gateway that is in use has a step.
	if a.Integrations.InUse().SendsTexts() {
		list.Steps = append(list.Steps, Step{"Text messages", cmp.Or(
			sentence(a.Integrations.FailedTrial(integrations.SMS)),
			unless(!textsUsedUp, "The daily limit on texts is reached, so new buyers get no codes. If they are real ones, raise it."),
		), false})
	}
	allKeys, err := a.Keys.List(ctx)
	if slices.ContainsFunc(allKeys, func(k keys.Key) bool { return k.LooksLikePartners() }) {
		list.Steps = append(list.Steps, Step{"Partners’ keys", "A key that looks like a partner’s can see every sale. Limit it under Connections.", false})
	}
	return list, err
}

func (a *App) hasProvider(cinema *catalog.Cinema) bool {
	return slices.ContainsFunc(a.Payments.Methods(cinema), func(method string) bool { return method != booking.Counter })
}

// missingShows is empty if a seat can be bought now.
func (a *App) missingShows(ctx context.Context) (string, error) {
	var opens time.Time
	for q := (catalog.Query{Together: 1, Limit: catalog.MaxPageSize}); ; {
		page, err := a.SearchShows(ctx, q)
		if err != nil {
			return "", err
		}
		for _, show := range page.Items {
			switch start := show.SalesStartAt; {
			case !start.After(a.Now()):
				return "", nil
			case start.Before(show.SalesEndAt) && (opens.IsZero() || start.Before(opens)):
				opens = start
			}
		}
		if page.Next == "" {
			break
		}
		q.Cursor = page.Next
	}
	if opens.IsZero() {
		return "No show has a seat on sale. Add some under Programme, or import them.", nil
	}
	return "Nothing is on sale until " + opens.Format("2 January 2006, 15:04") + ".", nil
}

func (a *App) missingPayments(cinemas []*catalog.Cinema, broken map[string]error) string {
	var unpaid, problems []string
	for _, cinema := range cinemas {
		if len(a.Payments.Methods(cinema)) == 0 {
			unpaid = append(unpaid, cinema.Name)
		}
	}
	for _, account := range slices.Sorted(maps.Keys(broken)) {
		problems = append(problems, fmt.Sprintf("The account %s does not work. %s", account, sentence(broken[account])))
	}
	set := a.Integrations.InUse()
	if tests := set.InTestMode(); len(tests) > 0 {
		problems = append(problems, "The keys for "+strings.Join(tests, " and ")+" are test keys. "+
			"Try a purchase in the shop while you are signed in here, and then replace them with live ones, "+
			"which cancels the test sales.")
	}
	return cmp.Or(
		unless(!set.Paused, "Payments are paused, since this may be a copy."),
		unless(len(cinemas) > 0, "Add a cinema first."),
		unless(unpaid == nil, "Buyers cannot pay at "+strings.Join(unpaid, ", ")+". Set up a provider below, "+
			"or let them pay at the counter in the cinema's policies."),
		strings.Join(problems, " "),
	)
}

func unless(done bool, missing string) string {
	if done {
		return ""
	}
	return missing
}

// sentence is empty for no error.
func sentence(err error) string {
	if err == nil {
		return ""
	}
	return display.Label(err.Error()) + "."
}
