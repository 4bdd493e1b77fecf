package importer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// The kinds of column that are read as more than text.
const (
	startColumn      = "start"
	dateColumn       = "date"
	timeColumn       = "time"
	minutesColumn    = "minutes"
	priceColumn      = "price"
	onSaleColumn     = "on_sale"
	onSaleTimeColumn = "on_sale_time"
	roomColumn       = "waiting_room"
)

// headings gives the kind of column under each heading that can mean nothing else.
var headings = byHeading(map[string]string{
	"id": "id, show id", "city": "city", "cinema": "cinema", "screen": "screen", "movie": "movie, film, title",
	startColumn: "start, starts, starts at", dateColumn: "date, start date", timeColumn: "time, start time",
	minutesColumn: "minutes, running time, runtime, duration",
	"rating":      "rating", "language": "language", "format": "format", "tags": "tags",
	onSaleColumn: "on sale, on sale from, sales start", roomColumn: "waiting room",
	"price_list": "price list", "seating": "seating", "visibility": "visibility", "note": "note",
})

// synonyms are headings that count only where no other column is of their kind.
var synonyms = byHeading(map[string]string{
	"city":     "town, stadt, ort, ville, ciudad, citta, cidade",
	"cinema":   "theater, theatre, venue, site, cinema name, theater name, theatre name, kino, cine",
	"screen":   "auditorium, hall, room, screen no, screen number, screen name, screen #, saal, salle, sala, zaal",
	"movie":    "film title, movie title, film name, movie name, feature, titel, titre, titulo, titolo, pelicula, filme",
	dateColumn: "day, show date, datum, fecha, data", startColumn: "date time, datetime, date and time, date & time, date/time",
	timeColumn:    "times, showtime, showtimes, show time, show times, uhrzeit, zeit, beginn, heure, horaire, hora, ora, tijd",
	minutesColumn: "length, mins, min, run time, dauer, laufzeit, duree, duracion, durata", "rating": "certificate, cert, age rating, fsk",
	"language": "lang, sprache, langue, idioma",
	onSaleColumn: "on sale date, on sale at, onsale, onsale date, sale date, sale start, sale starts, sales start date, sales open, " +
		"sales from, tickets on sale",
	onSaleTimeColumn: "on sale time, onsale time, sales start time",
})

func byHeading(lists map[string]string) map[string]string {
	kinds := map[string]string{}
	for kind, list := range lists {
		for heading := range strings.SplitSeq(list, ", ") {
			kinds[heading] = kind
		}
	}
	return kinds
}

var (
	headingMarks = strings.NewReplacer("_", " ", "-", " ", ":", " ", "*", " ", ".", " ", "?", " ")
	unitOfLength = regexp.MustCompile(` (?:in )?[(\[]?(?:min|mins|minutes)[)\]]?$`)
)

// headingKey is the form in which headings are looked up.
func headingKey(heading string) string {
	key := names.SearchKey(headingMarks.Replace(heading))
	if !strings.Contains(key, "min") {
		return key // a match takes 32 kB of scratch memory, and a header can have a thousand cells
	}
	return unitOfLength.ReplaceAllString(key, "")
}

const aroundClass = `-–—_:* ()`

// priceHeading finds the class, which keeps any marks within it, as in "Price: VIP-box*" and "Premium price".
var priceHeading = regexp.MustCompile(`(?i)^[-_:* ]*(?:(?:tickets?[-_ ])?prices?(?:[` + aroundClass + `](.*))?|(.*)[-_ ]price[-_:* ()]*)$`)

// pricedClass returns the class of a column of prices, which is empty if its heading names none.
func pricedClass(heading string) (class string, isPrice bool) {
	withoutCurrency := strings.Map(func(r rune) rune {
		if isCurrencySign(r) {
			return ' '
		}
		return r
	}, norm.NFKC.String(heading))
	parts := priceHeading.FindStringSubmatch(withoutCurrency)
	if parts == nil {
		return "", false
	}
	return strings.Trim(parts[1]+parts[2], aroundClass), true
}

// inCurrencyOf gives a bare price the currency's sign from its heading, so that dollars are not taken for the cinema's pounds.
func inCurrencyOf(heading, price string) string {
	hasUnit := strings.ContainsFunc(price, func(r rune) bool { return isCurrencySign(r) || unicode.IsLetter(r) })
	for _, r := range heading {
		if isCurrencySign(r) && !hasUnit {
			return price + " " + string(r)
		}
	}
	return price
}

var costWeight = i18n.Message("what its shows cost")

// salesKeywords are those in a heading that say that its column decides something about a sale.
var salesKeywords = []struct {
	weight i18n.Text
	words  []string
}{
	{costWeight, strings.Fields("price prices pricing cost admission fee rate surcharge discount tariff tarif preis preise eintritt " +
		"prix precio prezzo preco prijs pris regular premium recliner adult child concession " +
		"amount charge fare entry tarifa tariffa entrada 料金 价格 票价 가격 цена")},
	{i18n.Message("when its shows go on sale"), strings.Fields("sale onsale presale booking available opens embargo queue waiting " +
		"verkauf verkaufsstart verkaufsbeginn vvk vente venta venda vendita verkoop")},
	{i18n.Message("whether its shows are on"), strings.Fields("status cancelled canceled hidden hide private draft publish published " +
		"active confirmed abgesagt storniert annule annulee cancelado cancelada annullato")},
	{i18n.Message("how long its shows are"), strings.Fields("minutes runtime duration")},
}

// effectOf says what an unknown column seems to decide, if anything.
func effectOf(heading string) i18n.Text {
	if _, err := amounts.Parse("0", heading, ""); err == nil || strings.ContainsFunc(heading, isCurrencySign) {
		return costWeight
	}
	for _, word := range strings.FieldsFunc(names.SearchKey(heading), func(r rune) bool { return !unicode.IsLetter(r) }) {
		for _, group := range salesKeywords {
			if slices.ContainsFunc(group.words, func(weighty string) bool { return resembles(word, weighty) }) {
				return group.weight
			}
		}
	}
	return nil
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

// resembles reports whether word is another, or a compound or misspelling of it. Short words end too many others.
func resembles(word, meant string) bool {
	return word == meant || len(meant) >= 5 && strings.HasSuffix(word, meant) || misspelt(word, meant)
}

// misspelt reports whether word is "price", or a longer word, with one letter left out, doubled or swapped with the next.
func misspelt(word, meant string) bool {
	if meant != priceColumn && len(meant) < 7 {
		return false
	}
	for i := range len(meant) {
		before, letter, after := meant[:i], meant[i:i+1], meant[i+1:]
		if word == before+after || word == before+letter+letter+after || after != "" && word == before+after[:1]+letter+after[1:] {
			return true
		}
	}
	return false
}
