package amounts

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// ParseNumber takes a decimal comma, but not one that may as well separate thousands. Its error follows the name of what was typed.
func ParseNumber(typed string) (float64, error) {
	whole, fraction, comma := strings.Cut(strings.ReplaceAll(typed, "−", "-"), ",")
	if comma {
		whole += "." + fraction
	}
	n, err := strconv.ParseFloat(whole, 64)
	if err != nil || !(math.Abs(n) < 1e9) || len(fraction) == 3 {
		return 0, fmt.Errorf("must be a number such as 20 or 7.5, not %.40q", typed)
	}
	return n, nil
}

// ParsePercent is [ParseNumber] for a number that may have a percent sign.
func ParsePercent(typed string) (float64, error) {
	return ParseNumber(strings.TrimFunc(typed, func(r rune) bool { return r == '%' || unicode.IsSpace(r) }))
}
