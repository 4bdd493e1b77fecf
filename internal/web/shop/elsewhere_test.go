package shop_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/internal/web/sharecard"
	"github.com/usher-cinema/usher/limit"
)

const (
	oddTitle = `<b>Tom</b> & "Jerry"; 1,2`
	plaza    = `
[[cinema]]
name = "Plaza"
city = "Bath"
timezone = "Europe/London"
currency = "GBP"
prices = { regular = "9" }
[[cinema.screen]]
name = "Studio"
capacity = 4
`
	moreShows = `city,cinema,screen,movie,start,minutes,visibility,tags
Pune,Regal,1,Secret Wedding,2031-01-23 10:00,90,link,
Pune,Regal,1,Secret School,2031-01-23 22:00,90,counter,
Pune,Regal,1,"<b>Tom</b> & ""Jerry""; 1,2",2031-01-24 01:00,90,,relaxed
Pune,Regal,1,1917,2031-01-24 19:00,90,,
Bath,Plaza,Studio,Harbour Lights,2031-01-23 19:00,,,
`
)

func TestTheProgrammeElsewhere(t *testing.T) {
	s := testsite.Setup{Online: true}.One(t)
	s.Visit("/embed").Says("Monsoon Café", "2:00 pm", "7:00 pm", "!City")
	shows := s.Import(plaza, moreShows)
	s.Wait(time.Minute)
	wedding, regal := s.Show(shows[0]).Movie.ID.String(), s.Cinema.String()

	for query, phrases := range map[string][]string{
		"":                                    {"City", "Harbour Lights", "4 places left", "!Monsoon"},
		"cinema=" + regal:                     {"Monsoon Café", oddTitle, "!1917", "!Harbour", "!City"},
		"city=pune&date=2031-01-24":           {"1917", "!Monsoon"},
		"film=1917":                           {"1917", "Friday 24 January", "!City", "!Monsoon"},
		"cinema=Regal&kind=relaxed":           {oddTitle, "Thursday 23 January", "!Monsoon"},
		"cinema=Plaza&film=monsoon+cafe":      {"No show of this film is on sale"},
		"cinema=Regal&film=Secret+Wedding":    {"No show of this film is on sale"},
		"cinema=Regal&film=" + wedding:        {"No show of this film is on sale"},
		"cinema=Regel":                        {`There is no cinema called "Regel"`},
		"city=Bath&cinema=Regal":              {"There is no cinema called"},
		"film=" + strings.Repeat("long", 200): {"plain text of at most"},
	} {
		page := s.Visit("/embed?" + query).Says(phrases...)
		s.Equal("whether a hidden show is in "+query, strings.Contains(strings.ToLower(page.Source), "secret"), false)
		s.Equal("who may read "+query, page.Header.Get("Access-Control-Allow-Origin"), "*")
		s.Equal("the cookies of "+query, page.Header.Get("Set-Cookie"), "")
	}
	s.Visit("/whats-on?film=1917").Says("1917", "Friday 24 January")
	s.Visit("/whats-on?cinema=closed").Says("Where are you watching?")
	owner := s.Browser(s.Hire(staff.Owner))
	s.Equal("a hidden film's title in a shared poster", strings.Contains(owner.Get(s.URL+"/embed/posters/"+wedding).Source, "</text>"), false)
	owner.Get(s.URL+"/office/cinemas/"+regal+"/website?where=city").Says(`<script src="`+s.URL+`/embed.js" data-city="Pune" async>`, "!Secret")

	checkFeed(s)
	checkPreviews(s, wedding)
	s.Equal("a hidden show's preview", openGraph(testbrowser.NewPlain(t).Get(testkit.Get(s.Listing(s.Context(), shows[0])).Link), "title"), "")

	lobby := func(at string, phrases ...string) {
		t.Helper()
		s.Wait(testkit.Get(time.Parse(time.RFC3339, at+":00+05:30")).Sub(s.Now()))
		s.Visit("/lobby/" + regal).Says(append(phrases, "!Secret", "!Harbour")...)
	}
	lobby("2031-01-22T09:00", "Tomorrow", "2:00 pm")
	lobby("2031-01-23T09:00", "Today", "2:00 pm", "7:00 pm", oddTitle, "Screen 1", "Plenty free", "!1917")
	s.Buy("A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8")
	s.Buy("B1", "B2", "B3", "B4", "B5", "B6")
	lobby("2031-01-23T14:05", "Started", "10 seats left")
	lobby("2031-01-24T00:30", oddTitle, "!Monsoon", "!Tomorrow")
	lobby("2031-01-24T01:30", "Tomorrow", "1917")
	s.Equal("an unknown cinema's screen", s.Visit("/lobby/nowhere").Status, http.StatusNotFound)
	s.Wait(72 * time.Hour)
	s.Visit("/embed?cinema=Regal").Says("Nothing is on sale")
	testkit.Contains(t, s.Visit("/programme.ics").Source, "BEGIN:VTIMEZONE\r\nTZID:UTC\r\n")
}

func checkFeed(s *testsite.Site) {
	events := func(page *testbrowser.Page) (found []string) {
		for line := range strings.SplitSeq(page.Source, "\r\n") {
			s.Equal("whether this line is folded: "+line, len(line) <= 75, true)
		}
		for _, event := range testkit.Get(ics.ParseCalendar(strings.NewReader(page.Source))).Events() {
			found = append(found, event.GetProperty(ics.ComponentPropertyDtStart).Value+" "+event.GetProperty(ics.ComponentPropertySummary).Value)
		}
		return found
	}
	s.Equal("the first cinema's feed", events(s.Visit("/").Follow("Calendar").Follow("Download once")), []string{"20310123T190000Z Harbour Lights"})
	page := s.Visit("/programme.ics?cinema=Regal")
	s.Equal("the feed", events(page), []string{
		"20310123T083000Z Monsoon Café", "20310123T133000Z Monsoon Café", "20310123T193000Z " + oddTitle, "20310124T133000Z 1917",
	})
	for _, line := range []string{`"Jerry"\; 1\,2`, "URL:" + s.URL + "/shows/" + s.Evening.String(), "REFRESH-INTERVAL;VALUE=DURATION:PT1H"} {
		testkit.Contains(s, page.Source, line+"\r\n")
	}
	s.Equal("the chain's events", len(events(s.Visit("/programme.ics"))), 5)
	s.Equal("an unknown film's events", len(events(s.Visit("/programme.ics?film=Secret+School"))), 0)
}

func openGraph(page *testbrowser.Page, name string) string {
	match := regexp.MustCompile(`property="og:` + name + `" content="([^"]*)"`).FindStringSubmatch(page.Source)
	if match == nil {
		return ""
	}
	return match[1]
}

func checkPreviews(s *testsite.Site, hiddenFilm string) {
	seats := s.Visit("/shows/" + s.Evening.String())
	s.Equal("the show's preview", openGraph(seats, "description"), "Thursday 23 January 2031 at 7:00 pm · Regal, Screen 1")
	address := openGraph(seats, "image")
	s.Equal("the film's picture", openGraph(seats.Follow("Other times"), "image"), address)
	s.Equal("the city's picture", openGraph(s.Visit("/cities/pune"), "image"), address)
	s.Equal("the cinema's preview", openGraph(s.Visit("/cinemas/"+s.Cinema.String()), "title"), "Regal")
	s.Equal("a hidden film's picture", s.Visit("/previews/"+hiddenFilm+"/poster.jpg").Status, http.StatusNotFound)

	titled := func(title string) string { return string(testkit.Get(sharecard.Draw(nil, title, [3]byte{}))) }
	s.Equal("whether a Tamil title is drawn", titled("ஜெயிலர்") != titled(""), true)

	drawn := seats.Get(address).Source
	noise := image.NewGray(image.Rect(0, 0, 400, 400))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix) // it never fails
	var poster bytes.Buffer
	s.Must(png.Encode(&poster, noise))
	s.Must(s.Brand.SetPicture(s.Context(), brand.Poster, s.Show(s.Evening).Movie.ID, poster.Bytes()))
	s.Wait(time.Hour)
	uploaded := seats.Get(address).Source
	s.Equal("whether an upload changes the picture", uploaded != drawn, true)
	for _, picture := range []string{drawn, uploaded} {
		size, format, err := image.DecodeConfig(strings.NewReader(picture))
		s.Must(err)
		s.Equal("the picture", fmt.Sprint(format, " ", size.Width, size.Height, len(picture) < 300_000), "jpeg 1200 630 true")
	}
}

func TestACrowdElsewhereCostsBuyersNothing(t *testing.T) {
	s := testsite.Setup{Config: app.Config{Limits: limit.Limits{Reads: limit.Rate{Count: 8, Per: 24 * time.Hour}}}}.One(t)
	first := s.Visit("/embed").Says("!Late Addition")
	s.Import("", "city,cinema,screen,movie,start,minutes\nPune,Regal,1,Late Addition,2031-01-23 22:00,90\n")
	s.Visit("/embed?" + url.Values{"utm_source": {"anything"}}.Encode()).Says("!Late Addition")
	s.Equal("an unchanged widget", first.Send("GET", s.URL+"/embed", nil, "If-None-Match", first.Header.Get("ETag")).Status, http.StatusNotModified)
	s.Wait(15 * time.Second)
	s.Visit("/embed").Says("Late Addition")
	for _, path := range []string{"/embed.js", "/lobby/" + s.Cinema.String(), "/programme.ics", "/embed/posters/" + s.Show(s.Evening).Movie.ID.String()} {
		s.Equal(path, s.Visit(path).Status, http.StatusOK)
	}
	s.Equal("the ninth read from elsewhere", s.Visit("/embed").Status, http.StatusTooManyRequests)
	for range 8 {
		s.Equal("the shop", s.Visit("/").Status, http.StatusOK)
	}
}
