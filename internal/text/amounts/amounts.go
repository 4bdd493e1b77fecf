// Package amounts reads and writes money as people type it, in major units.
package amounts

import "github.com/bojanz/currency"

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
