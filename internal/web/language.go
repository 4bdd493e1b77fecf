package web

import (
	"cmp"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

const (
	languageParameter = "lang"
	languageCookie    = "language"
)

// languageChoice is what a call's language is chosen from.
type languageChoice struct {
	offered []*i18n.Language
	// wishes are the address's, the cookie's and the browser's, in that order.
	wishes [3]string
	// locale is the cinema's, for when no wish can be met.
	locale string
}

func (c languageChoice) wished() *i18n.Language {
	for _, wish := range c.wishes {
		if l := match(c.offered, wish); l != nil {
			return l
		}
	}
	return nil
}

// bestOffer finds the tag that best meets a wish, given the offered tags and the wish on a line each.
var bestOffer = Memoize(func(question string) string {
	tags, wish, _ := strings.Cut(question, "\n")
	var offered []*i18n.Language
	for tag := range strings.FieldsSeq(tags) {
		offered = append(offered, i18n.Get(tag))
	}
	if l := i18n.Match(offered, wish); l != nil {
		return l.Tag
	}
	return ""
})

// match is [i18n.Match], which would parse the same few headers for every request.
func match(offered []*i18n.Language, wish string) *i18n.Language {
	if wish == "" {
		return nil
	}
	question := make([]byte, 0, 128)
	for _, l := range offered {
		question = append(append(question, l.Tag...), ' ')
	}
	tag := bestOffer(string(question) + "\n" + wish)
	if i := slices.IndexFunc(offered, func(l *i18n.Language) bool { return l.Tag == tag }); i >= 0 {
		return offered[i]
	}
	return nil
}

func (c *Call) chooseLanguage() {
	chosen := cmp.Or(c.choice.wished(), match(c.choice.offered, c.choice.locale), c.choice.offered[0])
	c.Language = c.site.app.Glossary.With(c.Context(), chosen)
}

// withoutLanguage is for files that are the same for everybody, and are served without the database.
func withoutLanguage(*Call) {}

// addressLanguage is for answers that everybody shares, which depend on nothing but their address.
func addressLanguage(c *Call) { c.offerShopLanguages("", "") }

var variesByVisitor = []string{"Accept-Encoding, Accept-Language, Cookie"}

// visitorsLanguage follows the switch, which it remembers, and else the browser.
func visitorsLanguage(c *Call) {
	c.offerShopLanguages(c.Cookie(languageCookie), c.Header.Get("Accept-Language"))
	c.W.Header()["Vary"] = variesByVisitor
	if chosen := i18n.Match(i18n.All(), c.choice.wishes[0]); chosen != nil {
		c.SetCookie(languageCookie, chosen.Tag, c.site.app.Now().AddDate(1, 0, 0))
	}
}

// offerShopLanguages ignores errors, since the page that says the database is down needs a language too.
func (c *Call) offerShopLanguages(remembered, browsers string) {
	settings, _ := c.site.app.Brand.Get(c.Context())
	c.choice = languageChoice{
		offered: settings.Offered(),
		wishes:  [3]string{c.URL.Query().Get(languageParameter), remembered, browsers},
	}
	if cinemas, _ := c.site.app.Search.RecentCinemas(c.Context(), ""); len(cinemas) > 0 {
		c.choice.locale = cinemas[0].Locale
	}
	c.chooseLanguage()
}

// OfferStaffLanguages chooses anew, whatever the shop offers. Unless every is set, it keeps to those that have the whole office.
func (c *Call) OfferStaffLanguages(every bool) {
	c.choice.offered = slices.DeleteFunc(slices.Clone(i18n.All()), func(l *i18n.Language) bool { return !every && !l.Office })
	c.chooseLanguage()
}

// AtCinema says which cinema a page is about. A visitor none of whose languages is offered gets that cinema's.
func (c *Call) AtCinema(cinema *catalog.Cinema) {
	if cinema.Locale != c.choice.locale {
		c.choice.locale = cinema.Locale
		c.chooseLanguage()
	}
}

// languageKey is the same for two calls that get any page in the same language.
func (c *Call) languageKey() string {
	return c.Language.Tag + strconv.FormatBool(c.choice.wished() != nil)
}

// languageSwitch links to this page in each language. The answer to a form has no address to link to.
func (c *Call) languageSwitch() template.HTML {
	if len(c.choice.offered) < 2 || c.Method == http.MethodPost {
		return ""
	}
	query := c.URL.Query()
	query.Del(languageParameter)
	query.Del(tickets.LinkParameter) // a cookie has it by now, and no page repeats it
	address := template.HTMLEscapeString("?" + strings.TrimPrefix(query.Encode()+"&"+languageParameter+"=", "&"))
	var links strings.Builder
	links.WriteString(`<nav class="languages" aria-label="` + template.HTMLEscapeString(c.Language.T("Language")) + `">`)
	for _, l := range c.choice.offered {
		links.WriteString(`<a rel="nofollow" href="` + address + l.Tag + `" lang="` + l.Tag + `"`)
		if l.Tag == c.Language.Tag {
			links.WriteString(` aria-current="true"`)
		}
		links.WriteString(">" + template.HTMLEscapeString(l.Name) + "</a>")
	}
	return template.HTML(links.String() + "</nav>")
}
