package routes_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/routes"
)

func TestEveryTemplateParses(*testing.T) {
	routes.Office(&app.App{}) // which declares those of the reports
	web.ParseAll()
}

func languageOf(page *testbrowser.Page) string {
	tag, _ := testbrowser.Attribute(page.Elements("html")[0], "lang")
	return tag
}

func TestAPageFollowsTheSwitchTheBrowserAndThenTheCinema(t *testing.T) {
	o := testsite.Setup{Settings: `locale = "fr-BE"`}.One(t)
	asks := func(browser testbrowser.Plain, path, wishes string) string {
		return languageOf(browser.Send(http.MethodGet, o.URL+path, nil, "Accept-Language", wishes))
	}
	buyer := testbrowser.NewPlain(t)
	o.Equal("for an Austrian", asks(buyer, "/", "de-AT,en;q=0.5"), "de")
	o.Equal("for a Dutchman", asks(buyer, "/", "nl"), "fr")
	o.Equal("after the switch", languageOf(buyer.Get(o.URL+"/calendar").Follow("தமிழ்")), "ta")
	o.Equal("on the next page", asks(buyer, "/account", "de"), "ta")
	o.Equal("a missing page", asks(buyer, "/nowhere", "de"), "ta")

	owner := o.Browser(o.Hire(staff.Owner))
	owner.Get(o.URL+"/office/brand").Upload("Save", "", "", nil, "languages", "de")
	o.Equal("once the owner has narrowed the choice", asks(buyer, "/", "en"), "de")
	o.Equal("the door", asks(owner, office.CinemaPath(o.Cinema)+"/door", "ar"), "ar")
	o.Equal("the rest of the office", asks(owner, "/office/films", "ar,de;q=0.1"), "de")
	if err := o.Brand.Change(o.Context(), brand.Change{Languages: new(catalog.NamesOf("klingon"))}); err == nil {
		t.Error("an unknown language is offered")
	}
}

func TestALengthOfTimeIsShownAndTypedInTheMembersLanguage(t *testing.T) {
	o := testsite.Setup{}.One(t)
	page := o.Browser(o.Hire(staff.Manager)).Get(o.URL + office.CinemaPath(o.Cinema) + "/setup/policies?lang=de")
	testkit.Contains(t, page.Source, `value="2 Stunden"`)
	page.Press("Speichern", "companion_release", "1 Tag 30 minuten")
	o.Equal("the setting", o.Show(o.Evening).Cinema.CompanionRelease, 24*time.Hour+30*time.Minute)
}

const translated = `
[[movie]]
title = "Monsoon Café"
synopsis = "Rain keeps six strangers in one room."
translations.de = { title = "Café im Regen", synopsis = "Sechs Fremde, ein Raum." }

[translations.DE]
Adult = "Normalpreis"
`

func TestACinemasOwnWordsAreTranslatedAndFound(t *testing.T) {
	testsite.Setup{}.Each(t, func(o *testsite.Site) {
		upload := func(venue string) error {
			_, err := importer.Upload(o.Context(), o.Programme, importer.Options{}, false, []importer.File{{Name: "venue.toml", Data: []byte(venue)}})
			return err
		}
		o.Must(upload(translated))
		found := got(o.Search.Movies(o.Context(), catalog.Query{Movie: "IM REGEN"})).Items
		o.Equal("the films with that title", len(found), 1)
		o.Equal("its shows", len(got(o.Search.Shows(o.Context(), catalog.Query{Movie: "regen"})).Items), 2)
		o.Visit("/?lang=de").Says("Café im Regen")
		o.Visit("/?lang=es").Says("Monsoon Café")

		manager := o.Browser(o.Hire(staff.Manager))
		address := o.URL + "/office/translations?into=de"
		first, second := manager.Get(address), manager.Get(address)
		title := "text." + office.Digest("monsoon café")
		first.Upload("Save", "", "", nil, title, "<b>Regencafé</b>").Says("The translations are saved")
		second.Upload("Save", "", "", nil, title, "Monsuncafé").Says("changed by somebody else meanwhile")
		o.Must(upload(translated))
		o.Visit("/?lang=de").Says("<b>Regencafé</b>")

		if err := upload(strings.Replace(translated, "Café im Regen", "Regenzeit", 1)); err == nil || !strings.Contains(err.Error(), "conflict") {
			o.Errorf("a file that contradicts the office gives %v", err)
		}

		manager.Get(address+"&of=all&"+url.Values{"q": {"monsoon"}}.Encode()).Upload("Save", "", "", nil, title, "")
		o.Visit("/?lang=de").Says("Monsoon Café")
		o.Equal("what is left", len(got(o.Glossary.Translations(o.Context(), "de"))), 2)
	})
}
