package routes_test

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/routes"
	"github.com/usher-cinema/usher/limit"
)

// reach is who, among those with the role, may use a route.
type reach int

const (
	// local is the staff of the cinema that the address names.
	local reach = iota
	// everywhere is only the staff of every cinema.
	everywhere
	// own is any, and each sees nothing of other cinemas.
	own
)

type rule struct {
	path  string
	role  staff.Role
	reach reach
}

// whoMayOpen is decided here, and not read from the routes. The first line that matches the address after /office counts.
var whoMayOpen = []rule{
	{`/sign-in(/code)?|/welcome/{token}`, "", own},
	{`|/cinemas|/account(/.*)?|/sign-out`, staff.Door, own},
	{`/cinemas/{cinema}/door(/scans)?|/bookings/{booking}/undo-admission`, staff.Door, local},
	{`/cinemas/{cinema}/(today|counter(/begin|/pay)?|bar|invoices|bookings|refunds|cash-up)|/shows/{show}(/sell|/prices|/blocks|/blocked-places)?`, staff.Cashier, local},
	{`/bookings/{booking}(/order|/change|/pay|/release|/print|/tickets.pdf|/resend|/refund|/exchange)?`, staff.Cashier, local},
	{`/orders/{order}(/till|/pay|/give-back|/clear|/tender|/settle|/print|/gift-cards.pdf|/documents/{number}/pdf|/resend|/refund|/collect|/pay-back)?`, staff.Cashier, local},
	{`/cinemas/{cinema}/(programme|import|reports|setup|website)(/.*)?`, staff.Manager, local},
	{`/shows/{show}/(waiting-room|replace-link|hire|move|out-of-use|back-in-use|cancel|edit|delete)`, staff.Manager, local},
	{`/cinemas/{cinema}/gift-cards(/{card}(/freeze)?)?`, staff.Cashier, local},
	{`/cinemas/{cinema}/gift-cards/.*`, staff.Manager, local},
	{`/cinemas/{cinema}/(counter/customer|customers(/open|/{customer}(/name|/newsletter)?)?)`, staff.Cashier, local},
	{`/cinemas/{cinema}/customers/.*`, staff.Manager, local},
	{`/customers/.*`, staff.Manager, everywhere},
	{`/cinemas/{cinema}/members(/sell|/{term}(/card.pdf|/renew|/replace-card)?)?`, staff.Cashier, local},
	{`/cinemas/{cinema}/members/.*`, staff.Manager, local},
	{`/reports(/.*)?|/activity`, staff.Manager, own},
	{`/cinemas/add|/(films|translations|coupons|price-lists|import)(/.*)?`, staff.Manager, everywhere},
	{`/staff/second-factor`, staff.Owner, everywhere},
	{`/restore/review`, staff.Owner, everywhere},
	{`/restore(/.*)?`, staff.Manager, everywhere},
	{`/staff(/.*)?`, staff.Owner, own},
	{`/(going-live|brand|connections|privacy|backups)(/.*)?`, staff.Owner, everywhere},
}

type visitor struct {
	staff.Member
	where string
}

func got[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryOfficeRouteWithEveryRoleAtEveryCinema(t *testing.T) {
	o := testsite.Open(t, testdb.SQLite(t), app.Config{Limits: limit.None})
	evening, _ := o.Regal(`memberships = [{ name = "Friend", price = "1000", days = 365 }]`)
	o.Import("[[coupon]]\ncode = \"TEN\"\npercent = 10\ncodes = 2\n[[price_list]]\nname = \"Opera\"\ncurrency = \"INR\"", "")
	o.Import("[[movie]]\ntitle = \"Monsoon Café\"\ndistributor = \"Lantern\"", "")
	show := got(showstore.New(o.Store).Show(t.Context(), evening))
	elsewhere, _, err := o.Programme.AddCinema(t.Context(), catalog.Venue{
		Name: "Plaza", City: "Pune", Timezone: "Asia/Kolkata", Currency: "INR", Policies: catalog.Policies{Prices: map[string]int64{"regular": 100}},
	})
	if err != nil {
		t.Fatal(err)
	}
	b := got(o.Sales.Hold(t.Context(), access.Program(), evening, &booking.Request{Seats: []string{"A1"}, Name: new("Regal's patron")}))
	got(o.Sales.Collect(t.Context(), access.Program(), b.ID, booking.Cash, b.Total))
	colleague := got(o.Staff.Add(t.Context(), staff.Member{Name: "Regal's usher", Email: "usher@example.com", Role: staff.Door, Cinemas: []catalog.ID{show.Cinema.ID}}))
	card := got(o.GiftCards.Issue(t.Context(), access.Program(), show.Cinema, 50000))
	got(o.Members.Grant(t.Context(), access.Program(), show.Cinema, []booking.MembershipGrant{{Buyer: "patron", Name: "Friend"}}, false))
	ids := strings.NewReplacer("{cinema}", show.Cinema.ID.String(), "{show}", evening.String(), "{booking}", b.ID.String(), "{order}", b.ID.String(),
		"{currency}", "INR", "{list}", "Opera", "{return}/download", "next/download?distributor=Lantern", "{return}", "next?distributor=Lantern",
		"{number}", "INV-30-1",
		"{screen}", got(o.Programme.ScreenSetups(t.Context(), show.Cinema.ID))[0].ID.String(), "{film}", show.Movie.ID.String(),
		"{customer}", got(o.Directory.Open(t.Context(), access.Program(), booking.Person{Email: "patron@example.com"}, "")).ID.String(),
		"{term}", got(o.Members.Of(t.Context(), access.Program(), "patron"))[0].ID,
		"{member}", colleague.ID.String(), "{code}", "TEN", "{account}", "stripe", "{token}", "unknown", "{card}", strings.TrimPrefix(card.Key(), rules.CardPrefix))

	visitors := []visitor{{where: "nowhere"}}
	for _, role := range staff.Roles {
		visitors = append(visitors, visitor{o.Hire(role, elsewhere), "elsewhere"}, visitor{o.Hire(role, show.Cinema.ID), "here"}, visitor{o.Hire(role), "everywhere"})
	}
	browsers := make([]testbrowser.Plain, len(visitors))
	signIn := func(n int) {
		browsers[n] = testbrowser.NewPlain(t)
		if visitors[n].ID != 0 {
			browsers[n] = o.Browser(visitors[n].Member)
		}
	}
	for n := range visitors {
		signIn(n)
	}
	logged := func() (entries int64) {
		got(sqldb.Get(t.Context(), o.Store.DB(), []any{&entries}, "SELECT count(*) FROM activity"))
		return entries
	}

	// What is only read comes first, as some forms take effect even when they are empty.
	all := append(routes.Office(o.App.App), office.Route{Pattern: "GET /office"})
	slices.SortStableFunc(all, func(a, b office.Route) int { return strings.Compare(a.Pattern[:1], b.Pattern[:1]) })
	for _, route := range all {
		method, path, _ := strings.Cut(route.Pattern, " /office")
		line := slices.IndexFunc(whoMayOpen, func(r rule) bool { return regexp.MustCompile(`^(` + r.path + `)$`).MatchString(path) })
		if line < 0 {
			t.Errorf("%s is not in the table of access", route.Pattern)
			continue
		}
		rule := whoMayOpen[line]
		for n, v := range visitors {
			before := logged()
			page := browsers[n].Send(method, o.URL+"/office"+ids.Replace(path), url.Values{})
			askedToSignIn := page.URL.Path == office.SignInPath
			hasRole := slices.Index(staff.Roles, v.Role) >= slices.Index(staff.Roles, rule.role)
			allowed := hasRole && (rule.reach == own || v.where == "everywhere" || rule.reach == local && v.where == "here")
			switch {
			case page.Status >= 500:
			case rule.role == "":
				continue
			case v.ID == 0:
				if askedToSignIn && logged() == before {
					continue
				}
			case !allowed:
				if page.Status == http.StatusForbidden && logged() == before && !strings.Contains(page.Source, "Monsoon") {
					continue
				}
			case v.where == "elsewhere" && strings.Contains(page.Source, "Regal"):
			case v.where == "elsewhere" && strings.Contains(path, "{member}"):
				if page.Status == http.StatusNotFound {
					continue
				}
			case path == "/sign-out":
				signIn(n)
				continue
			case method == http.MethodGet && page.Status == http.StatusNotFound:
			case page.Status != http.StatusForbidden && !askedToSignIn:
				continue
			}
			t.Errorf("%s gives a %s who works %s the status %d at %s", route.Pattern, v.Role, v.where, page.Status, page.URL.Path)
		}
	}
}
