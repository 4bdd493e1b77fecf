// Package amounts reads and writes money as people type it, in major units.
package amounts

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/bojanz/currency"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Write writes minor units as people type them and [Parse] reads them, such as "9.50".
func Write(minor int64, currencyCode string) string {
	amount, _ := currency.NewAmountFromInt64(minor, currencyCode) // an unknown currency gives zero
	return amount.Number()
}

// Redenominate returns the minor units of the same figure in another currency: 9.50 pounds become 10 yen.
func Redenominate(minor int64, from, to string) int64 {
	amount, err := currency.NewAmount(Write(minor, from), to)
	if err != nil {
		return minor
	}
	same, _ := amount.Int64() // no amount that passes a check is too large
	return same
}

// ParseNumber takes a decimal comma, but not one that may as well separate thousands. Its error follows the name of what was typed.
func ParseNumber(typed string) (float64, error) {
	whole, fraction, comma := strings.Cut(strings.ReplaceAll(typed, "−", "-"), ",")
	if comma {
		whole += "." + fraction
	}
	n, err := strconv.ParseFloat(whole, 64)
	if err != nil || !(math.Abs(n) < 1e9) || len(fraction) == 3 {
		return 0, i18n.Errorf("must be a number such as 20 or 7.5, not %.40q", typed)
	}
	return n, nil
}

// ParsePercent is [ParseNumber] for a number that may have a percent sign.
func ParsePercent(typed string) (float64, error) {
	return ParseNumber(strings.TrimFunc(typed, func(r rune) bool { return r == '%' || unicode.IsSpace(r) }))
}
