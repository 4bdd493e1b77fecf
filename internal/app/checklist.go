package app

import (
	"cmp"
	"context"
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
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Step is one thing to have in place before the first online sale.
type Step struct {
	Name i18n.Text
	// Missing says what to do, and is nil once that is done.
	Missing i18n.Text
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
	return !slices.ContainsFunc(c.Steps, func(s Step) bool { return s.Needed && s.Missing != nil })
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
	wrongAddress := i18n.Message("Buyers are sent to %s. Whoever starts Usher sets that, with --domain or --public-url.", a.PublicURL)
	if a.PublicURL == "" {
		wrongAddress = i18n.Message("Buyers are sent to no address. Whoever starts Usher sets that, with --domain or --public-url.")
	}
	list.Steps = []Step{
		{i18n.Message("A cinema"), unless(len(cinemas) > 0, i18n.Message("Add one under Cinemas, with a screen.")), true},
		{i18n.Message("Shows on sale"), shows, true},
		{i18n.Message("A way to pay"), a.missingPayments(cinemas, list.Broken), true},
		{i18n.Message("An https:// address"), unless(strings.HasPrefix(a.PublicURL, "https://"), wrongAddress), true},
		{i18n.Message("Buyers told apart"), sentence(a.Clients.CheckProxy(r)), true},
		{i18n.Message("Email"), firstOf(
			unless(a.Outbox.Has(integrations.Email),
				i18n.Message("Without it, buyers have their tickets only on the page that they paid on, and are not told if a show changes.")),
			sentence(a.Integrations.FailedTrial(integrations.Email)),
		), false},
		{i18n.Message("A copy off this machine"), backups, false},
		{i18n.Message("Terms, privacy and contact"), unless(len(brand.Written()) == len(brand.Texts),
			i18n.Message("Write them below. Payment providers ask for them too.")), false},
	}
	// Many cinemas want no texts, so only a gateway that is in use has a step.
	if a.Integrations.InUse().SendsTexts() {
		list.Steps = append(list.Steps, Step{i18n.Message("Text messages"), firstOf(
			sentence(a.Integrations.FailedTrial(integrations.SMS)),
			unless(!textsUsedUp, i18n.Message("The daily limit on texts is reached, so new buyers get no codes. If they are real ones, raise it.")),
		), false})
	}
	allKeys, err := a.Keys.List(ctx)
	if slices.ContainsFunc(allKeys, func(k keys.Key) bool { return k.LooksLikePartners() }) {
		list.Steps = append(list.Steps, Step{i18n.Message("Partners’ keys"),
			i18n.Message("A key that looks like a partner’s can see every sale. Limit it under Connections."), false})
	}
	return list, err
}

func (a *App) hasProvider(cinema *catalog.Cinema) bool {
	return slices.ContainsFunc(a.Payments.Methods(cinema), func(method string) bool { return method != booking.Counter })
}

// missingShows is nil if a seat can be bought now.
func (a *App) missingShows(ctx context.Context) (i18n.Text, error) {
	var opens time.Time
	for q := (catalog.Query{Together: 1, Limit: catalog.MaxPageSize}); ; {
		page, err := a.SearchShows(ctx, q)
		if err != nil {
			return nil, err
		}
		for _, show := range page.Items {
			switch start := show.SalesStartAt; {
			case !start.After(a.Now()):
				return nil, nil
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
		return i18n.Message("No show has a seat on sale. Add some under Programme, or import them."), nil
	}
	return i18n.Message("Nothing is on sale until %s.", i18n.Time(opens, "2 January 2006, 15:04")), nil
}

func (a *App) missingPayments(cinemas []*catalog.Cinema, broken map[string]error) i18n.Text {
	var unpaid []string
	var problems []i18n.Text
	for _, cinema := range cinemas {
		if len(a.Payments.Methods(cinema)) == 0 {
			unpaid = append(unpaid, cinema.Name)
		}
	}
	for _, account := range slices.Sorted(maps.Keys(broken)) {
		problems = append(problems, i18n.Message("The account %s does not work. %s", account, sentence(broken[account])))
	}
	set := a.Integrations.InUse()
	if tests := set.InTestMode(); len(tests) > 0 {
		problems = append(problems, i18n.Message("The keys for %s are test keys.", i18n.And(tests)),
			i18n.Message("Try a purchase in the shop while you are signed in here, and then replace them with live ones, which cancels the test sales."))
	}
	return firstOf(
		unless(!set.Paused, i18n.Message("Payments are paused, since this may be a copy.")),
		unless(len(cinemas) > 0, i18n.Message("Add a cinema first.")),
		unless(unpaid == nil, i18n.Message(
			"Buyers cannot pay at %s. Set up a provider below, or let them pay at the counter in the cinema's policies.", i18n.Commas(unpaid))),
		unless(problems == nil, i18n.Join(problems, " ")),
	)
}

func unless(done bool, missing i18n.Text) i18n.Text {
	if done {
		return nil
	}
	return missing
}

func firstOf(texts ...i18n.Text) i18n.Text {
	for _, text := range texts {
		if text != nil {
			return text
		}
	}
	return nil
}

// sentence is nil for no error.
func sentence(err error) i18n.Text {
	if err == nil {
		return nil
	}
	return func(l *i18n.Language) string { return display.Label(l.T("%s.|an error as a sentence", err)) }
}
