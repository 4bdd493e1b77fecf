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
	{address: "/v1/movies?date={tomorrow}", has: aFilm},
	{address: "/v1/movies?city=pune&limit=8", has: aFilm},
	{address: "/v1/cinemas", has: "Plaza 1"},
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
		{has: signedIn}, {form: "q=patron", has: "Patron "}, {form: "q=nobody+by+this+name", has: signedIn},
	},
	"/office/bookings/{booking}":                    {{has: "K1"}},
	"/office/bookings/{booking}/print":              {{has: "K1"}},
	"/office/bookings/{booking}/tickets.pdf":        {{has: "%%EOF"}},
	"/office/orders/{order}/documents/{number}/pdf": {{has: "%%EOF"}},
	"/office/bookings/{booking}/change":             {}, // only redirects
	"/office/customers/newsletter.csv":              {{has: "consented_at"}},
	"/office/orders/{order}/gift-cards.pdf":         {}, // the order has none

	"/office/cinemas/{cinema}/members/{term}":          {}, // the chain has no members
	"/office/cinemas/{cinema}/members/{term}/card.pdf": {},
	"/office/cinemas/{cinema}/customers/{customer}":    {}, // nor a customer's record, a gift card or a batch of coupons
	"/office/cinemas/{cinema}/gift-cards/{card}":       {},
	"/office/coupons/{code}/codes.csv":                 {},

	"/office/shows/{show}/out-of-use":              {{address: "?seat=A1", has: "A1"}, {address: "?seat=T1&at=screen", has: "T1"}},
	"/office/coupons":                              {{has: coupon}},
	"/office/restore/payment":                      {}, // nothing was restored
	"/office/price-lists/{currency}/{list}":        {}, // the chain has none
	"/office/price-lists/{currency}/{list}/remove": {},
	"/office/films":                                {{has: aFilm}},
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
		case strings.Contains(path, "{return}"): // the chain has made none
		case strings.HasSuffix(path, "/reports/returns"):
			pages = append(pages, page{address: path, has: signedIn})
		case strings.Contains(path, "/reports"):
			_, report, _ := strings.Cut(path, "/reports")
			reports = append(reports, page{address: path + "?week={last-week}", has: cmp.Or(inReports[report], "₹")})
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
