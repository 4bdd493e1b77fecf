package catalog

import (
	"cmp"
	"fmt"

	"github.com/bojanz/currency"
)

// FormatMoney writes an amount of minor units as the cinema's buyers expect it, such as "₹1,050.00".
func (c *Cinema) FormatMoney(minor int64) string { return FormatMoney(minor, c.Currency, c.Locale) }

// FormatMoney writes an amount of minor units for a locale; "" is English.
func FormatMoney(minor int64, currencyCode, locale string) string {
	amount, err := currency.NewAmountFromInt64(minor, currencyCode)
	if err != nil {
		return fmt.Sprintf("%d minor units of %s", minor, currencyCode)
	}
	return currency.NewFormatter(currency.NewLocale(cmp.Or(locale, "en"))).Format(amount)
}
