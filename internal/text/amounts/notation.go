package amounts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bojanz/currency"
	"golang.org/x/text/language"
)

// notation is how a currency is written in a locale. The English of the currency's own country takes that country's ways too,
// since a cinema that sets no locale gets it while its staff write as they always have.
type notation struct {
	digits int
	// decimal and example are the locale's.
	decimal, example string
	groupings, units []string
}

// marks finds the separator of thousands and the decimal mark in a sample.
var marks = regexp.MustCompile(`(\D?)567(\D)5`)

// localUnits are what price lists have in place of a currency's symbol, and the locale data lacks.
var localUnits = map[string][]string{
	"INR": {"Rs", "Rs.", "₨"}, "LKR": {"Rs", "Rs."}, "NPR": {"Rs", "Rs."}, "PKR": {"Rs", "Rs."},
	"CHF": {"Fr", "Fr."}, "JPY": {"円"}, "CNY": {"元"}, "TWD": {"元"}, "KRW": {"원"},
}

func notationOf(currencyCode, locale string) (n notation, known bool) {
	digits, known := currency.GetDigits(currencyCode)
	if !known {
		return n, false
	}
	n = notation{digits: int(digits), units: append([]string{"", currencyCode}, localUnits[currencyCode]...)}
	country := currencyCode[:2]
	spoken, _ := language.Make("und-" + country).Base()
	own, home := currency.NewLocale(cmp.Or(locale, "en-"+country)), currency.Locale{Language: spoken.String(), Territory: country}
	customs := []currency.Locale{own}
	if own == (currency.Locale{Language: "en", Territory: country}) {
		customs = append(customs, home)
	}
	for _, l := range customs {
		if found := marks.FindStringSubmatch(sample("1234567.5", currencyCode, l, 1)); found != nil {
			n.groupings, n.decimal = append(n.groupings, found[1]), cmp.Or(n.decimal, found[2])
		}
	}
	for _, l := range []currency.Locale{own, home, {Language: "en"}} {
		symbol, _ := currency.GetSymbol(currencyCode, l)
		symbol = plain(symbol)
		// "kr" stands for "kr.", and "$" for "CA$".
		n.units = append(n.units, symbol, strings.TrimSuffix(symbol, "."), strings.Trim(symbol, country))
	}
	n.example = sample("1250", currencyCode, own, digits)
	return n, true
}

// sample writes a number as a locale does, without the currency.
func sample(number, currencyCode string, locale currency.Locale, decimals uint8) string {
	amount, _ := currency.NewAmount(number, currencyCode) // both are valid
	formatter := currency.NewFormatter(locale)
	formatter.CurrencyDisplay, formatter.MinDigits = currency.DisplayNone, decimals
	return plain(formatter.Format(amount))
}

func (n notation) groupsWith(mark string) bool { return slices.Contains(n.groupings, mark) }

// separatesThousands tells what a figure's only mark does, before three digits that the currency may have no use for as decimals.
func (n notation) separatesThousands(mark string) bool {
	return n.digits == 0 || n.digits < 3 && n.groupsWith(mark)
}

func (n notation) hasUnit(unit string) bool {
	return slices.ContainsFunc(n.units, func(known string) bool { return strings.EqualFold(known, strings.TrimSpace(unit)) })
}
