package shop_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

const arthouse = `
[[cinema]]
name = "Regal"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "100" }
fee = { amount = "20" }
address = "1 Station Road"
postcode = "411001"
country = "IN"
directions = "Take <bus> 4."
access = "Level entry."
[[cinema.screen]]
name = "1"
plan = "A rrrrr"

[[movie]]
title = "Kites"
synopsis = "Two </script> roofs."
director = "A director"
cast = ["A lead", "A newcomer, Jr."]
year = 2030
country = "India"
genres = ["Drama", "Family"]
trailer = "https://example.com/kites"

[[movie]]
title = "Winter"
coming_soon = 2031-03-06

[[movie]]
title = "Unannounced"

[[season]]
name = "Wind & Rain"
description = "Weather on film."

[[season]]
name = "Staff Party"
`

const arthouseHeader = "city,cinema,screen,movie,start,minutes,language,format,tags,visibility,on_sale\n"

const arthouseShows = arthouseHeader + `Pune,Regal,1,Kites,2031-01-20 13:00,90,Tamil,3D,subtitled;relaxed,,
Pune,Regal,1,Kites,2031-01-20 15:00,90,Tamil,,subtitled,,
Pune,Regal,1,Kites,2031-01-20 17:00,90,Hindi,3D,wind & rain,,
Pune,Regal,1,Secret,2031-01-20 19:00,90,Tamil,3D,Wind & Rain;Staff Party,link,2031-01-20 18:00
Pune,Regal,1,Premiere,2031-02-01 19:00,90,,,,,2031-01-25 10:00
`

func (f *fixture) movie(title string) catalog.ID {
	return testkit.Get(f.Search.FindMovies(f.Context(), title, "")).Items[0].ID
}

func TestFilmsCinemasAndSeasons(t *testing.T) {
	testdb.Each(t, func(t *testing.T, database string) {
		f := emptyShop(t, database)
		f.Import(arthouse, arthouseShows)
		home := f.Visit("/").Says("1:00 pm", "3D, Tamil, Subtitled, Relaxed", "!Secret", "!Staff Party", "!Unannounced")
		home.Follow("Tamil").Says("3:00 pm", "!5:00 pm").Follow("3D").Says("1:00 pm", "!3:00 pm", "!5:00 pm").
			Follow("Hindi").Says("5:00 pm", "!1:00 pm")
		home.Follow("Subtitled").Says("3:00 pm").Follow("Relaxed").Says("1:00 pm", "!3:00 pm").Follow("Subtitled").Says("1:00 pm", "!3:00 pm")
		f.Visit("/?kind=Tamil&kind=3d").Says("1:00 pm", "!3:00 pm", "!5:00 pm")

		seats := home.Follow("1:00 pm").Says("Continue")
		testkit.Contains(t, seats.Source, `"streetAddress":"1 Station Road"`, `"postalCode":"411001"`, `"addressCountry":"IN"`,
			`"price":"120.00"`, `"description":"Two \u003c/script\u003e roofs."`, `"endDate":"2031-01-20T14:30:00+05:30"`,
			`"performer":[{"@type":"Person","name":"A lead"}`, `"organizer":{"@type":"Organization","name":"Regal","url":"http`)
		home.Follow("About Regal").Says("1 Station Road", "Take <bus> 4.", "Level entry.").Follow("See what’s on").Says("Kites")
		film := home.Follow("Kites").Says("2030", "Drama, Family", "A director", "A lead, A newcomer, Jr.", "India", "!Tell me")
		testkit.Contains(t, film.Source, `href="https://example.com/kites"`)

		home.Follow("Wind & Rain").Says("Weather on film.", "5:00 pm", "!1:00 pm", "!Secret")
		f.Equal("a season of hidden shows", f.Visit("/cities/pune/seasons/staff-party").Status, http.StatusNotFound)
		coming := home.Follow("Coming soon").Says("Premiere From 1 February 2031 Winter From 6 March 2031", "!Secret", "!Kites")
		coming.Follow("Premiere").Says("Tickets go on sale on", "25 Jan", "Tell me")
		home.Press("Search", "q", "wint").Follow("Winter").Says("Coming on 6 March 2031", "!Nothing is on sale")

		checkPictureSizes(f)
		checkSeasonsInTheOffice(f)
		f.Clock.Set(testapp.Epoch.AddDate(0, 2, 0))
		f.Visit("/cities/pune/coming-soon").Says("No film is announced")
	})
}

func checkPictureSizes(f *fixture) {
	movie := f.movie("Kites")
	upload := func(to catalog.ID, width, height int) {
		var file bytes.Buffer
		f.Must(png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))))
		f.Must(f.Brand.SetPicture(f.Context(), brand.Still, to, file.Bytes()))
	}
	size := func(query string) string {
		config, _, _ := image.DecodeConfig(strings.NewReader(f.Visit("/stills/" + movie.String() + query).Source))
		return fmt.Sprint(config.Width, "x", config.Height)
	}
	upload(movie, 500, 100)
	for query, want := range map[string]string{"": "500x100", "?w=1": "240x48", "?w=239": "240x48", "?w=99999": "500x100", "?w=x": "500x100"} {
		f.Equal("the still at "+query, size(query), want)
	}
	f.Equal("the stored sizes", f.Count("images"), 3)
	upload(movie, 300, 150)
	f.Equal("a replaced still", size("?w=240"), "240x120")
	f.Must(f.Brand.RemovePicture(f.Context(), brand.Still, movie))
	f.Equal("what is left", f.Count("images"), 0)
	upload(f.movie("Secret"), 2, 2)
	f.Equal("a hidden film's still", f.Visit("/stills/"+f.movie("Secret").String()).Status, http.StatusNotFound)
}

func checkSeasonsInTheOffice(f *fixture) {
	list := f.Browser(f.Hire(staff.Owner)).Get(f.URL + "/office/films/seasons")
	list.Press("Add the season", "name", "wind, rain", "tag", "x").Says("already a season called")
	list.Press("Add the season", "name", "Noir").Says("Noir is added").Follow("Noir").Press("Delete the season").Says("Noir is deleted")
	list.Follow("Wind & Rain").Press("Save", "name", "Weather").Says("saved: name")
	f.Visit("/").Follow("Weather").Says("5:00 pm")
}

func TestAFilmGoingOnSaleIsMailedOnce(t *testing.T) {
	testdb.Each(t, func(t *testing.T, database string) {
		f := emptyShop(t, database)
		f.Import(arthouse, arthouseShows)
		ctx, other := f.Context(), f.Another()
		film := f.Visit("/").Follow("Winter")
		ask := func(address string) string {
			film.Press("Tell me", "email", address).Says("Check your email")
			return f.mailed(`/alerts/\S+`)
		}
		mails := func() int {
			testkit.Race(func() { f.Must(f.Alerts.Check(ctx)) }, func() { f.Must(other.Alerts.Check(ctx)) })
			testkit.Race(f.Work, other.Work)
			return len(f.inbox.Messages)
		}
		film.Press("Tell me", "email", "ann@").Says("is not an email address")
		ann := ask("ann@example.com")
		f.Visit(ann).Press("Yes, tell me").Says("We will tell you")
		f.Visit(ask("left@example.com")).Press("Yes, tell me").Press("Withdraw").Says("no more email")
		f.Visit(ask("erased@example.com")).Press("Yes, tell me")
		film.Get(f.URL+"/account").Press("Email me a link", "email", "member@example.com")
		film.Get(f.URL + f.mailed(`/sign-in/\S+`)).Press("Show my tickets")
		film.Press("Tell me", "email", "member@example.com").Says("We will tell you")
		film.Get(f.URL + "/account").Says("Films that you are waiting for Winter").Press("Withdraw").Says("no more email")
		erased := booking.Person{Email: "Erased@example.com"}
		f.Equal("the export", testkit.Get(f.Privacy.Export(ctx, erased)).SaleAlerts[0].Movie, "Winter")
		testkit.Get(f.Privacy.Erase(ctx, erased))

		city := testkit.Get(f.Search.Cities(ctx, "")).Items[0].ID
		for n := range 6 {
			f.Must(f.Alerts.Ask(ctx, city, f.movie("Winter"), fmt.Sprintf("stranger+%d@example.com", n), ""))
		}
		film.Press("Tell me", "email", "ANN@example.com").Says("Check your email")
		f.Equal("the mails to a stranger", mails(), 3)
		for range 3 {
			f.Visit(regexp.MustCompile(`/alerts/\S+`).FindString(f.inbox.Next(t).Text)) // as a scanner would
		}

		f.Import("", arthouseHeader+"Pune,Regal,1,Winter,2031-03-05 19:00,90,,,,link,\n")
		f.Visit("/").Follow("Winter").Says("Coming on 6 March", "!7:00 pm")
		f.Import("", arthouseHeader+"Pune,Regal,1,Winter,2031-03-06 19:00,90,,,,,2031-01-20 12:30\n")
		f.Equal("the mails before a public sale", mails(), 0)
		f.Clock.Advance(time.Hour)
		f.Equal("the mails once it is on sale", mails(), 1)
		news := f.inbox.Next(t)
		f.Equal("the news", news.To+": "+news.Subject, "ann@example.com: Winter is on sale")
		f.Visit(regexp.MustCompile(`/cities/\S+`).FindString(news.Text)).Says("7:00 pm", "!Tell me")
		f.Equal("the mails after that", mails(), 0)
		f.Visit(ann).Says("no more email")
		film.Press("Tell me", "email", "late@example.com").Says("7:00 pm")

		f.Clock.Advance(8 * 24 * time.Hour)
		f.Must(f.Alerts.Prune(ctx))
		f.Equal("the addresses that are kept", f.Count("sale_alerts"), 0)
	})
}

func TestWithoutMailNoAlertIsPromised(t *testing.T) {
	s := testsite.Setup{NoCinema: true}.One(t)
	s.Import(arthouse, "")
	film := s.Visit("/").Follow("Winter").Says("This site sends no email", "!Tell me")
	path := "/cities/pune/films/" + (&fixture{Site: s}).movie("Winter").String() + "/alert"
	film.Send("POST", s.URL+path, url.Values{"email": {"ann@example.com"}}).Says("sends no email", "!Check your email")
}
