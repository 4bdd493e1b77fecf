package shop_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestMarkupInNamesStaysText(t *testing.T) {
	t.Parallel()
	const title = `</script><script>alert("1")</script>`
	f := emptyShop(t, testdb.SQLite(t))
	f.Evening = f.Import(venue("<marquee>", "<marquee>", "Europe/London", "GBP", "A rr"),
		"city,cinema,screen,movie,start,minutes,rating\n<marquee>,<marquee>,1,\""+strings.ReplaceAll(title, `"`, `""`)+"\",2031-01-23 19:00,90,<marquee>\n")[0]
	home := f.Visit("/")
	tickets := f.buy("patron@example.com", "A1")
	pages := []*testbrowser.Page{
		home, home.Follow(title), home.Press("Search", "q", title), f.seatPage(), f.checkout("A2"),
		tickets, tickets.Follow("Cancel"), tickets.Follow("My tickets"),
	}
	for _, page := range pages {
		page.Says(title)
		for _, element := range page.Elements("script", "marquee", "style") {
			_, external := testbrowser.Attribute(element, "src")
			if kind, _ := testbrowser.Attribute(element, "type"); !external && kind != "application/ld+json" {
				t.Errorf("%s has an inline <%s>", page.URL, element.Data)
			}
		}
	}

	var event struct {
		Type            string `json:"@type"`
		Name, StartDate string
		Offers          struct{ LowPrice, PriceCurrency string }
	}
	scripts := f.seatPage().Elements("script")
	err := json.Unmarshal([]byte(scripts[len(scripts)-1].FirstChild.Data), &event)
	if got, want := fmt.Sprint(event), "{ScreeningEvent "+title+" 2031-01-23T19:00:00Z {9.00 GBP}}"; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestFormsFromOtherSitesAreRefused(t *testing.T) {
	f := newRegal(t)
	seats := f.seatPage()
	for _, headers := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "", "Origin", "https://elsewhere.example"}} {
		if page := seats.Send("POST", f.seatsURL(), url.Values{"seat": {"A1"}}, headers...); page.Status != http.StatusForbidden {
			t.Errorf("%v: got %d", headers, page.Status)
		}
	}
	f.bookings(0)
}

func TestPrivatePagesStayPrivate(t *testing.T) {
	f := newRegal(t)
	tickets := f.buy("patron@example.com", "A3")
	for _, page := range []*testbrowser.Page{f.checkout("A4"), tickets, tickets.Follow("PDF"), tickets.Follow("Cancel"), tickets.Follow("My tickets")} {
		for name, want := range map[string]string{
			"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex", "Content-Security-Policy": "default-src 'none'",
		} {
			if got := page.Header.Get(name); !strings.Contains(got, want) || strings.Contains(got, "unsafe") {
				t.Errorf("%s: %s is %q, want %q", page.URL, name, got, want)
			}
		}
	}

	address := f.seatsURL()
	f.Config.PublicURL = "https://tickets.example.com"
	f.start()
	page := testbrowser.NewPlain(t).Get(address)
	cookie, err := http.ParseSetCookie(page.Header.Get("Set-Cookie"))
	if err != nil || !cookie.Secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || page.Header.Get("Cache-Control") != "no-store" {
		t.Errorf("got %v, %v", page.Header, err)
	}
	if strings.Contains(page.Source, f.Server.URL) {
		t.Error("a link was made from the request's host")
	}
}

func TestTheBrandIsShown(t *testing.T) {
	f := newRegal(t)
	var logo bytes.Buffer
	listing, err := f.Listing(t.Context(), f.Evening)
	poster := "/posters/" + listing.MovieID.String()
	if kind := f.Visit(poster).Header.Get("Content-Type"); kind != "image/svg+xml" {
		t.Errorf("a movie without a poster got %s", kind)
	}
	if err := errors.Join(err, png.Encode(&logo, image.NewGray(image.Rect(0, 0, 2, 3))),
		f.Brand.Set(t.Context(), brand.Settings{Name: "Starlight", Colour: "#123456"}),
		f.Brand.SetLogo(t.Context(), logo.Bytes()), f.Brand.SetPicture(t.Context(), brand.Poster, listing.MovieID, logo.Bytes()),
	); err != nil {
		t.Fatal(err)
	}
	home := f.Visit("/").Says("Starlight")
	shown, _ := testbrowser.Attribute(home.Elements("img")[0], "src")
	if f.Visit(shown).Source != logo.String() || f.Visit(poster).Source != logo.String() {
		t.Errorf("%s or %s is not what was uploaded", shown, poster)
	}
	if theme := f.Visit(regexp.MustCompile(`/assets/\w+/theme/\w+`).FindString(home.Source)); !strings.Contains(theme.Source, "#123456") {
		t.Errorf("got the theme %q", theme.Source)
	}
}

// arena has one show, with 2,000 seats.
func arena(t *testing.T) *fixture {
	f := emptyShop(t, testdb.SQLite(t))
	var plan strings.Builder
	for row := range 40 {
		fmt.Fprintf(&plan, "%d %s.%[2]s\n", row+1, strings.Repeat("r", 25))
	}
	f.Evening = f.Import(venue("Arena", "Leeds", "Europe/London", "GBP", plan.String()),
		"city,cinema,screen,movie,start,minutes\nLeeds,Arena,1,Cup Final,2031-01-23 19:00,90\n")[0]
	return f
}

func TestTheSeatPageIsSmall(t *testing.T) {
	t.Parallel()
	seats := arena(t).seatPage()
	references := regexp.MustCompile(`(?:<link [^>]*href="|<script [^>]*src="|from "|url\()([./\w][^":)]*)[")]`)
	sizes := map[string]int{}
	var load func(page *testbrowser.Page)
	load = func(page *testbrowser.Page) {
		sizes[page.URL.String()] = len(page.Send("GET", page.URL.String(), nil, "Accept-Encoding", "gzip").Source)
		for _, match := range references.FindAllStringSubmatch(page.Source, -1) {
			if address := page.Resolve(match[1]); sizes[address] == 0 {
				part := page.Get(address)
				if cache := part.Header.Get("Cache-Control"); !strings.Contains(cache, "immutable") {
					t.Errorf("%s: got %d, cached as %q", address, part.Status, cache)
				}
				load(part)
			}
		}
	}
	load(seats)
	total := 0
	for _, size := range sizes {
		total += size
	}
	t.Logf("%d bytes in %d files", total, len(sizes))
	if total >= 100_000 || len(sizes) < 10 {
		t.Errorf("got %d bytes in %v", total, sizes)
	}
}
