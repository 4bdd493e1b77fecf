package api_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/limit"
)

// edits is an address that takes a PUT, with bodies that all differ.
type edits struct {
	path   string
	bodies []string
}

func numbered(path, body string) (e edits) {
	for n := range 4 {
		e.bodies = append(e.bodies, strings.ReplaceAll(body, "#", fmt.Sprint(n+1)))
	}
	e.path = path
	return e
}

func oneOf(path, member string, values ...string) edits {
	e := edits{path: path}
	for _, value := range values {
		e.bodies = append(e.bodies, fmt.Sprintf(`{%q: %q}`, member, value))
	}
	return e
}

func pictures(path string) edits {
	e := edits{path: path}
	for n := range 4 {
		var file bytes.Buffer
		_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 2, n+1)))
		e.bodies = append(e.bodies, file.String())
	}
	return e
}

// onRead is an empty reader that does something when it is read.
type onRead func()

func (do onRead) Read([]byte) (int, error) {
	do()
	return 0, io.EOF
}

// everyPut has an entry for each PUT, by its operation's id.
func (s *site) everyPut(gateway string) map[string]edits {
	s.Import("[[cinema]]\nname = 'Hall'\ncity = 'Pune'\ntimezone = 'Asia/Kolkata'\ncurrency = 'INR'\nprices = { regular = '200' }\n"+
		"[[cinema.screen]]\nname = 'Studio'\ncapacity = 9\n", "city,cinema,screen,movie,start,minutes\nPune,Hall,Studio,Standing,2031-01-25 12:00,90\n")
	standing := s.public.get("/v1/shows?movie=standing")
	movie, cinema := s.staff.get("/v1/catalog/movies?title=standing").at("items.0.id"), s.Cinema.String()
	return map[string]edits{
		"putVenue": numbered("/v1/catalog/cinemas/"+cinema,
			`{"name": "Regal", "city": "Pune", "timezone": "Asia/Kolkata", "currency": "INR", "prices": {"regular": #00, "premium": 900}}`),
		"putFilm":           numbered("/v1/catalog/movies/"+movie, `{"title": "Standing", "synopsis": "Part #"}`),
		"putFilmTerms":      numbered("/v1/catalog/movies/"+movie+"/terms", `{"rental": [{"percent": [#]}]}`),
		"putSeason":         numbered("/v1/catalog/seasons/Noir", `{"tag": "noir#"}`),
		"putCoupon":         numbered("/v1/coupons/ten", `{"percent": #}`),
		"putPriceList":      numbered("/v1/price-lists/INR/Opera", `{"prices": {"regular": #00}}`),
		"putDistributor":    numbered("/v1/distributors/Lantern", `{"emails": ["returns#@example.com"]}`),
		"putWebApps":        numbered("/v1/web-apps", `{"origins": ["app#.example.com"]}`),
		"putTextMessages":   numbered("/v1/text-messages", `{"url": "`+gateway+`/#", "secret": "`+webhookSecret+`", "trial_to": "+919876500000"}`),
		"blockPlaces":       numbered("/v1/shows/"+standing.at("items.0.id")+"/blocked-places", `{"places": #}`),
		"putReturnSchedule": oneOf("/v1/cinemas/"+cinema+"/return-schedule", "frequency", "weekly", "nightly", "off"),
		"switchWaitingRoom": oneOf(s.evening+"/waiting-room", "switch", "on", "off", "auto"),
		"putLogo":           pictures("/v1/brand/logo"),
		"putPoster":         pictures("/v1/movies/" + movie + "/poster"),
		"putStill":          pictures("/v1/movies/" + movie + "/still"),
		"setNewsletter": {"/v1/newsletter", []string{
			`{"email": "patron@example.com", "subscribed": true}`, `{"email": "patron@example.com", "subscribed": false}`,
		}},
	}
}

func TestOfEditsThatBeginFromOneETagOneIsKeptAtEveryPut(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		config := app.Config{Limits: limit.None, Network: integrations.Network{Private: true}}
		s := newSite(t, db, "", config)
		servers, puts := []client{s.staff, s.serve(s.AnotherWith(config)).staff}, s.everyPut(describedEndpoint(t, "text"))
		for path, item := range described().Paths.Map() {
			if item.Put == nil {
				continue
			}
			e, listed := puts[item.Put.OperationID]
			if !listed {
				t.Errorf("PUT %s needs an entry in everyPut", path)
				continue
			}
			tag := func() string {
				return servers[1].get(strings.Replace(e.path, "newsletter", "newsletter?email=patron@example.com", 1)).is(200).Header().Get("ETag")
			}
			first := s.staff.do("PUT", e.path, e.bodies[0])
			before := tag()
			if given := first.Header().Get("ETag"); first.Code >= 300 || before == "" || first.Code == 200 && given != before {
				t.Fatalf("%s with the ETag %s, and a GET has %s", first, given, before)
			}

			rivals := e.bodies[1:]
			statuses := make([]int, len(rivals))
			var racing sync.WaitGroup
			for i, body := range rivals {
				racing.Go(func() { statuses[i] = servers[i%2].with("If-Match", before).do("PUT", e.path, body).Code })
			}
			racing.Wait()
			winner, after := slices.Index(statuses, first.Code), tag()
			if winner < 0 || strings.Count(fmt.Sprint(statuses), "412") != len(rivals)-1 || after == before {
				t.Errorf("rivals at %s got %v", path, statuses)
				continue
			}
			s.staff.with("If-Match", before).do("PUT", e.path, e.bodies[0]).refused(412, "precondition-failed")
			s.staff.with("If-None-Match", "*").do("PUT", e.path, e.bodies[0]).refused(412, "precondition-failed")
			s.staff.with("If-Match", `"other", W/`+after).do("PUT", e.path, rivals[winner]).is(first.Code)
			s.Equal("the ETag at "+path+" after the winner's body again", tag(), after)

			// The body is read after the first check, so only the one at the commit can see this edit.
			overtaken := io.MultiReader(onRead(func() { servers[1].do("PUT", e.path, e.bodies[0]).is(first.Code) }), strings.NewReader(rivals[0]))
			s.staff.with("If-Match", after).send("PUT", e.path, overtaken).refused(412, "precondition-failed")
			s.Equal("the ETag at "+path+" after an edit that came between", tag(), before)
		}

		const coupon = "/v1/coupons/new"
		s.staff.with("If-Match", "*").do("PUT", coupon, `{"percent": 5}`).is(412)
		tag := s.staff.with("If-None-Match", "*").do("PUT", coupon, `{"percent": 5}`).is(200).Header().Get("ETag")
		for _, malformed := range []string{"", strings.Trim(tag, `"`), "*, " + tag} {
			s.staff.with("If-Match", malformed).do("PUT", coupon, `{"percent": 6}`).refused(400, "invalid-request").saying("with its quotes")
		}
		s.staff.with("If-Match", `"stale"`).do("DELETE", coupon, "").is(412)
		s.staff.with("If-Match", tag).do("DELETE", coupon, "").is(204)
		s.key(keys.Scope{Rights: []keys.Right{keys.Book}}).with("If-Match", "*").do("PUT", "/v1/newsletter", puts["setNewsletter"].bodies[0]).is(403)
	})
}

func TestOnlyAListedWebAppBooksFromABrowserAndOnlyWithABuyerToken(t *testing.T) {
	t.Parallel()
	const origin = "https://xn--bcher-kva.example"
	s := site{}.serve(testapp.Setup{Online: true}.Open(t, testdb.SQLite(t)))
	s.evening, s.staff = "/v1/shows/"+s.Evening.String(), s.key(keys.Scope{})
	other := s.start()
	readable := func(a answer) string { return a.Header().Get("Access-Control-Allow-Origin") }
	ask := func(from, method, path string) answer {
		return other.public.with("Origin", from).with("Access-Control-Request-Method", method).do("OPTIONS", path, "")
	}
	ask(origin, "POST", "/v1/sessions").refused(403, "forbidden").saying("under Connections")

	for typed, why := range map[string]string{
		"*": "without a *", "https://*.example.com": "without a *", "http://example.com": "https://", "null://": "not an address",
		"https://example.com/app": "give only", "https://me@example.com": "not an address", "a b": "not an address", "": "not an address",
		"example.com:99999": "not an address",
	} {
		s.staff.do("PUT", "/v1/web-apps", fmt.Sprintf(`{"origins": [%q]}`, typed)).refused(400, "invalid-request").saying(why)
	}
	s.staff.do("PUT", "/v1/web-apps", `{"origins": [" Bücher.example:443/", "`+origin+`", "http://[::1]:3000", "capacitor://localhost"]}`).
		has("origins.*", "capacitor://localhost http://[::1]:3000 "+origin)
	s.Clock.Advance(time.Second)

	for route, rule := range whoMayCall {
		method, path, _ := strings.Cut(route, " ")
		allowed := readable(ask(origin, method, placeholder.ReplaceAllString(path, "1"))) == origin
		s.Equal("a web app may call "+route, allowed, rule == "anybody" || strings.Contains(rule, "token"))
	}
	for _, stranger := range []string{"null", "http://xn--bcher-kva.example", origin + ".example.com", origin + ":8443"} {
		s.Equal("who may ask from "+stranger, readable(ask(stranger, "POST", s.evening+"/bookings").is(403)), "")
		s.Equal("who may read at "+stranger, readable(s.guest().with("Origin", stranger).get("/v1/bookings")), "")
	}

	buyer := s.guest().with("Origin", origin)
	booking := buyer.hold(s.evening, "A1")
	s.Equal("who may read a refusal", readable(buyer.post(s.evening+"/bookings", seatsBody("Z9")).is(422)), origin)
	buyer.do("PATCH", booking, `{"email": "patron@example.com"}`).is(200)
	for _, page := range []string{"https://example.com/done", origin + "@example.com/", origin + `\@example.com/`, origin + ".example.com/"} {
		buyer.post(booking+"/payments", fmt.Sprintf(`{"return_url": %q}`, page)).refused(400, "invalid-request").saying("return_url")
	}
	s.Equal("who may read the payment", readable(buyer.post(booking+"/payments", `{"return_url": "`+origin+`/done?x=1"}`).is(201)), origin)
	s.staff.with("Origin", origin).post(s.evening+"/bookings", seatsBody("A2")).refused(403, "forbidden").saying("use a buyer token")

	s.staff.do("PUT", "/v1/web-apps", `{"origins": []}`).is(200)
	s.Equal("who may read once it is removed", readable(buyer.get(booking)), "")
}
