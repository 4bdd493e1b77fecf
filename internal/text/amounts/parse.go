package amounts

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/usher-cinema/usher/fault"
)

var (
	// writtenAmount is a sign, a currency, a sign, the figure, the dash of a round sum as in "9,-", and a currency.
	writtenAmount = regexp.MustCompile(`^(-?)([^\d-]*?)(-?)(\d(?:[\d., ']*\d)?)(?:[.,/]-+)?([^\d-]*)$`)
	// lastMark splits a figure at what may be its decimal mark.
	lastMark = regexp.MustCompile(`^(.*)([.,])(\d+)$`)
	// firstGroup is what may stand before a separator of thousands.
	firstGroup = regexp.MustCompile(`^[1-9]\d{0,2}$`)
	// wholeNumber is not grouped, or grouped in threes, or grouped as in India. Its separators are written as "_".
	wholeNumber = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(_\d{3})+|[1-9]\d?(_\d\d)+_\d{3})$`)
	bareDecimal = regexp.MustCompile(`^(-?)([.,]\d)`)
)

// Parse converts an amount in major units exactly into minor units. It takes the currency's own symbol or code,
// and any country's marks: "1,200.00", "1.200,00" and "1 200,00" are alike.
// The locale decides only where a figure can be read in two ways, as "1.200" can. "" is that of a cinema which sets none.
func Parse(text, currencyCode, locale string) (int64, error) {
	n, known := notationOf(currencyCode, locale)
	if !known {
		return 0, fault.New(fault.Invalid, "%.40q is in the unknown currency %.40q", text, currencyCode)
	}
	parts := writtenAmount.FindStringSubmatch(bareDecimal.ReplaceAllString(plain(text), "${1}0$2"))
	if parts == nil {
		return 0, fault.New(fault.Invalid, "%.40q is not an amount such as %q", text, n.example)
	}
	sign, figure, unit := parts[1]+parts[3], parts[4], parts[2]+parts[5]
	if !n.hasUnit(unit) || len(sign) > 1 {
		return 0, fault.New(fault.Invalid, "%.40q is not an amount in %s", text, currencyCode)
	}
	whole, mark, fraction := split(figure)
	if firstGroup.MatchString(whole) && len(fraction) == 3 {
		switch {
		case n.separatesThousands(mark):
			whole, fraction = whole+fraction, ""
		case n.digits < 3:
			return 0, fault.New(fault.Invalid, "%.40q has too many decimals: %s has %d; if it means thousands, write %s",
				text, currencyCode, n.digits, whole+fraction)
		case mark != "." && mark != n.decimal:
			return 0, fault.New(fault.Invalid, "%.40q may have decimals or thousands; write %s.%s or %s", text, whole, fraction, whole+fraction)
		}
	}
	// In pesos, "5.00" is likelier to lack a zero than to mean five.
	cutShort := firstGroup.MatchString(whole) && len(fraction) == 2 && n.groupsWith(mark)
	if len(strings.TrimRight(fraction, "0")) > n.digits || cutShort && n.digits == 0 {
		return 0, fault.New(fault.Invalid, "%.40q has too many decimals: %s has %d", text, currencyCode, n.digits)
	}
	whole, ok := ungroup(whole)
	if !ok {
		return 0, fault.New(fault.Invalid, "%.40q has a separator of thousands out of place; write it as in %q", text, n.example)
	}
	minor, err := strconv.ParseInt(sign+whole+(fraction + strings.Repeat("0", n.digits))[:n.digits], 10, 64)
	if err != nil {
		return 0, fault.New(fault.Invalid, "%.40q is too large", text)
	}
	return minor, nil
}

// split cuts the decimals off a figure. A mark that occurs twice separates thousands.
func split(figure string) (whole, mark, fraction string) {
	parts := lastMark.FindStringSubmatch(figure)
	if parts == nil || strings.Contains(parts[1], parts[2]) {
		return figure, "", ""
	}
	return parts[1], parts[2], parts[3]
}

// ungroup drops the separators of thousands, which must be of one kind and in their places.
func ungroup(whole string) (digits string, ok bool) {
	if first := strings.IndexAny(whole, "., '"); first >= 0 {
		whole = strings.ReplaceAll(whole, whole[first:first+1], "_")
	}
	return strings.ReplaceAll(whole, "_", ""), wholeNumber.MatchString(whole)
}

// zeros begin the runs of digits in which some locale writes money.
const zeros = "٠۰०০၀"

// plain writes digits, marks, signs and spaces in ASCII, and drops the invisible marks of direction.
func plain(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		for _, zero := range zeros {
			if r >= zero && r <= zero+9 {
				return '0' + r - zero
			}
		}
		switch {
		case unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsSpace(r):
			return ' '
		case r == '−' || r == '–' || r == '—':
			return '-'
		case r == '’' || r == '٬':
			return '\''
		case r == '٫':
			return '.'
		}
		return r
	}, width.Fold.String(text)))
}

// Exact writes a number, such as a spreadsheet stores, so that [Parse] reads its point as a decimal one in every locale.
func Exact(number float64) string {
	text := strconv.FormatFloat(number, 'f', -1, 64)
	if _, _, fraction := split(text); len(fraction) == 3 {
		return text + "0"
	}
	return text
}
