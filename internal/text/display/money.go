package display

import (
	"strings"

	"github.com/bojanz/currency"

	"github.com/usher-cinema/usher/catalog"
)

// MoneyIn writes an amount where only some characters can be had, as in a text message or a font.
// It is as the locale has it if that can be, and otherwise such as "INR 1,050.00".
func MoneyIn(has func(rune) bool, minor int64, currencyCode, locale string) string {
	text := Line(catalog.FormatMoney(minor, currencyCode, locale))
	amount, err := currency.NewAmountFromInt64(minor, currencyCode)
	if err != nil || !strings.ContainsFunc(text, func(r rune) bool { return !has(r) }) {
		return text
	}
	formatter := currency.NewFormatter(currency.NewLocale("en"))
	formatter.CurrencyDisplay = currency.DisplayCode
	return Line(formatter.Format(amount))
}
