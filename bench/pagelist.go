package main

import (
	"cmp"
	"strings"
)

// A page is a request, with wildcards for a chain's pageData, and some text that its answer must have.
type page struct {
	address, has string
	// form is posted, if there is one.
	form string
}

const (
	aFilm   = "Feature "
	aPatron = "Patron "
	nothing = `"items":[]`
)

var searchPages = []page{
	{address: "/v1/shows", has: aFilm},
	{address: "/v1/shows?city=pune", has: aFilm},
	{address: "/v1/shows?cinema=plaza+3&language=english", has: aFilm},
	{address: "/v1/shows?movie=feature", has: aFilm},
	{address: "/v1/shows?movie=feature+304", has: "Feature 304"},
	{address: "/v1/shows?movie=feature+304&city=pune&date={tomorrow}", has: "Feature 304"},
	{address: "/v1/shows?date={next-week}", has: aFilm},
	{address: "/v1/shows?together=4", has: aFilm},
	{address: "/v1/shows?together=4&city=pune&date={tomorrow}", has: aFilm},
	{address: "/v1/shows?together=30", has: aFilm}, // only the large hall
	{address: "/v1/shows?together=60", has: nothing},
	{address: "/v1/shows?language=tamil", has: nothing},
	{address: "/v1/shows?movie=sequel", has: nothing},
	{address: "/v1/shows?movie=spielfilm+304", has: "Feature 304"},
	{address: "/v1/shows?tag=classics&city=pune", has: aFilm},
	{address: "/v1/movies?language=tamil", has: nothing},
	{address: "/v1/movies?date={tomorrow}", has: aFilm},
	{address: "/v1/movies?city=pune&limit=8", has: aFilm},
	{address: "/v1/cinemas", has: "Plaza 1"},
}

// apiPages are asked for with a key.
var apiPages = []page{
	{address: "/v1/bookings", has: aPatron},
	{address: "/v1/bookings?channel=online", has: aPatron},
	{address: "/v1/bookings?channel=api", has: aPatron},
	{address: "/v1/bookings?channel=counter", has: nothing},
	{address: "/v1/bookings?channel=ticket+hut", has: aPatron},
	{address: "/v1/bookings?status=cancelled", has: aPatron},
	{address: "/v1/bookings?status=expired", has: nothing},
	{address: "/v1/bookings?status=pending", has: "L1"},
	{address: "/v1/bookings?email=regular@example.com", has: "K1"},
	{address: "/v1/bookings?from={last-week}&to={last-week}", has: aPatron},
	{address: "/v1/bookings?show_from={last-week}&show_to={last-week}", has: aPatron},
	{address: "/v1/orders", has: aPatron},
	{address: "/v1/orders?cinema={cinema}", has: aPatron},
	{address: "/v1/orders?channel=counter", has: `"items":`},
	{address: "/v1/orders?from={last-week}&to={last-week}", has: aPatron},
	{address: "/v1/orders/{order}", has: "K1"},
	{address: "/v1/orders/{order}/documents", has: "CGST"},
	{address: "/v1/refunds?status=paid", has: "paid"},
	{address: "/v1/changes", has: `"next"`},
	{address: "/v1/changes?cursor=now", has: nothing}, // as much work as asking at the end of the feed
	{address: "/v1/cinemas/{cinema}/pickups?day={tomorrow}", has: "Popcorn"},
	{address: "/v1/cinemas/{cinema}/cash-up?day={last-week}", has: "card"},
	{address: "/v1/cinemas/{cinema}/unpaid-invoices", has: nothing},
	{address: "/v1/cinemas/{cinema}/memberships", has: "Friend"},
	{address: "/v1/cinemas/{cinema}/returns", has: "Studio"},
	{address: "/v1/cinemas/{cinema}/returns/{return}", has: aFilm},
	{address: "/v1/cinemas/{cinema}/next-returns", has: aFilm},
	{address: "/v1/customers?q=customer1@example.com", has: "Customer 1"},
	{address: "/v1/customers?q=customer+12", has: "Customer "},
	{address: "/v1/customers?q=nobody", has: nothing},
	{address: "/v1/customers/{customer}/orders", has: "Friend"},
	{address: "/v1/memberships?email=customer1@example.com", has: "Friend"},
	{address: "/v1/points?currency=INR&email=customer1@example.com", has: "INR"},
	{address: "/v1/shows/{show}/prices", has: "regular"},
	{address: "/v1/shows/{show}/allocations", has: `"items":`},
	{address: "/v1/price-lists", has: "Morning"},
	{address: "/v1/coupons", has: coupon},
	{address: "/v1/distributors", has: `"items":`},
	{address: "/v1/catalog/movies?title=feature+304", has: "Feature 304"},
	{address: "/v1/catalog/seasons", has: "Classics"},
}

var shopPages = []page{
	{address: "/", has: "Kolkata"},
	{address: "/cities/pune", has: aFilm},
	{address: "/cities/pune?date={tomorrow}&together=4&time=evening", has: aFilm},
	{address: "/cities/pune?q=feature+304", has: "Feature 304"},
	{address: "/cities/pune/films/{film}?date={tomorrow}", has: "Plaza 1"},
	{address: "/shows/{room}", has: `value="E10"`},
	{address: "/shows/{show}", has: `value="T20"`},
	{address: "/shows/{hall}", has: `value="F1"`},
	{address: "/shows/{hall}/plan.css", has: "}"},
	{address: "/shows/{show}/checkout", has: "L1"},
	{address: "/shows/{queued}", has: "/queue"},
	{address: "/shows/{unsold}/waitlist", has: aFilm},
	{address: "{party}", has: aFilm},
	{address: "{tickets}", has: "K1"},
	{address: "{tickets}/cancel", has: "K1"},
	{address: "{tickets}/tickets.pdf", has: "%%EOF"},
	{address: "{tickets}/show.ics", has: aFilm},
	{address: "/account", has: "K1"},
	{address: "/cities/pune?date={tomorrow}&lang=de", has: "Spielfilm"},
	{address: "/cities/pune/coming-soon", has: "Next Summer"},
	{address: "/cities/pune/seasons/classics", has: aFilm},
	{address: "/cinemas/plaza-1-{cinema}", has: "Plaza 1"},
	{address: "/memberships/{cinema}", has: "Friend"},
	{address: "/embed?cinema={cinema}", has: aFilm},
	{address: "/lobby/{cinema}", has: "Plaza 1"},
	{address: "/programme.ics?cinema={cinema}", has: aFilm},
}

// signedIn is at the foot of the office's menu.
const signedIn = "Sign out"

// officeVariants replace the plain address of the routes that need more to do real work. Any other route is asked for as it is.
var officeVariants = map[string][]page{
	"/office/cinemas/{cinema}/today":            {{address: "?day={tomorrow}", has: aFilm}},
	"/office/cinemas/{cinema}/counter":          {{address: "?day={tomorrow}", has: aFilm}},
	"/office/cinemas/{cinema}/programme":        {{address: "?week={tomorrow}", has: aFilm}},
	"/office/cinemas/{cinema}/programme/export": {{address: "?week={tomorrow}&format=csv", has: aFilm}},
	"/office/cinemas/{cinema}/bookings": {
		{has: signedIn}, {form: "q=patron", has: aPatron}, {form: "q=nobody+by+this+name", has: signedIn},
	},
	"/office/bookings/{booking}":                    {{has: "K1"}},
	"/office/bookings/{booking}/print":              {{has: "K1"}},
	"/office/bookings/{booking}/tickets.pdf":        {{has: "%%EOF"}},
	"/office/orders/{order}/documents/{number}/pdf": {{has: "%%EOF"}},
	"/office/bookings/{booking}/change":             {}, // only redirects
	"/office/orders/{order}/gift-cards.pdf":         {}, // the order has none

	"/office/cinemas/{cinema}/bar":                     {{address: "?day={tomorrow}", has: "Popcorn"}},
	"/office/cinemas/{cinema}/members/{term}/card.pdf": {{has: "%%EOF"}},
	"/office/shows/{show}/out-of-use":                  {{address: "?seat=A1", has: "A1"}, {address: "?seat=T1&at=screen", has: "T1"}},
	"/office/coupons":                                  {{has: coupon}},
	"/office/films":                                    {{has: aFilm}},
	"/office/restore/payment":                          {}, // nothing was restored

	// These go through all of something, and are among the exports.
	"/office/coupons/{code}/codes.csv":         {},
	"/office/customers/newsletter.csv":         {},
	"/office/cinemas/{cinema}/members/report":  {},
	"/office/cinemas/{cinema}/gift-cards/owed": {},
}

// inReports is what a report's page must have, where that is more than an amount.
var inReports = map[string]string{
	"/occupancy": aFilm, "/products": "Popcorn", "/day": "Cancelled under the policy", "/journal": "income:products:5%",
}

// officePages has every page behind the sign-in, by the office's own routes. A page about a show comes for each size of hall.
func officePages(routes []string) (pages, reports []page) {
	for _, route := range routes {
		path, reads := strings.CutPrefix(route, "GET ")
		switch variants := officeVariants[path]; {
		case !reads, strings.HasSuffix(path, "/download"): // those are among the exports
		case strings.Contains(path, "/reports/returns"):
			pages = append(pages, page{address: path, has: "Studio"})
		case strings.Contains(path, "/reports"):
			_, report, _ := strings.Cut(path, "/reports")
			days := "?from={last-week}&to={yesterday}"
			if report == "/day" {
				days = "?from={yesterday}&to={yesterday}"
			}
			reports = append(reports, page{address: path + days, has: cmp.Or(inReports[report], "₹")})
		case variants != nil:
			for _, p := range variants {
				pages = append(pages, page{path + p.address, p.has, p.form})
			}
		case strings.Contains(path, "{show}"):
			for _, show := range []string{"{room}", "{show}", "{hall}"} {
				pages = append(pages, page{address: strings.Replace(path, "{show}", show, 1), has: aFilm})
			}
		default:
			pages = append(pages, page{address: path, has: signedIn})
		}
	}
	return pages, reports
}
