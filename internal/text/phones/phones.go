// Package phones reads phone numbers as people type and paste them.
package phones

import (
	"slices"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"
	"golang.org/x/text/unicode/norm"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
)

const maxLength = 64

// Parse returns a number in E.164. One without a country code is read as it would be
// at the cinemas, and refused if it would be a different number at each.
func Parse(typed string, cinemas ...*catalog.Cinema) (string, error) {
	typed = strings.TrimSpace(typed)
	if err := names.CheckText("the phone number", typed, maxLength); err != nil {
		return "", err
	}
	typed = plain(typed)
	if number := mostPlausible(typed, phonenumbers.UNKNOWN_REGION); number != "" {
		return number, nil
	}
	var readings []string
	for _, cinema := range cinemas {
		if number := mostPlausible(typed, countries(cinema)...); number != "" && !slices.Contains(readings, number) {
			readings = append(readings, number)
		}
	}
	if len(readings) != 1 {
		return "", fault.New(fault.Invalid, "%q is not a phone number: give it in full, with + and the country code", typed)
	}
	return readings[0], nil
}

// Fragment returns the digits by which typed text would be found in a stored number, or "" if it is no part of one.
func Fragment(typed string) string {
	typed = strings.Replace(plain(typed), "(0)", "", 1)
	if strings.ContainsFunc(typed, unicode.IsLetter) || strings.Contains(typed, "@") {
		return ""
	}
	// A stored number has its country's code in place of the leading zero.
	return strings.TrimLeft(phonenumbers.NormalizeDigitsOnly(typed), "0")
}

// plain undoes the direction marks, special spaces and wide digits of contact lists and keyboards.
func plain(typed string) string { return names.Tidy(norm.NFKC.String(names.Visible(typed))) }

// mostPlausible reads a number in the first of the countries where it is most plausible, or returns "".
func mostPlausible(typed string, countries ...string) (e164 string) {
	best := impossible
	for _, country := range countries {
		number, err := phonenumbers.Parse(typed, country)
		if err != nil {
			continue
		}
		if rank := plausibilityOf(number); rank > best {
			best, e164 = rank, phonenumbers.Format(number, phonenumbers.E164)
		}
	}
	return e164
}

type plausibility int

const (
	impossible plausibility = iota
	// possible has only the right length, which does for a range that is newer than the library.
	possible
	assigned
	mobile
)

func plausibilityOf(number *phonenumbers.PhoneNumber) plausibility {
	// One that lacks its area code can be dialled locally, but takes no message.
	if phonenumbers.IsPossibleNumberWithReason(number) != phonenumbers.IS_POSSIBLE {
		return impossible
	}
	switch phonenumbers.GetNumberType(number) {
	case phonenumbers.UNKNOWN:
		return possible
	case phonenumbers.MOBILE, phonenumbers.FIXED_LINE_OR_MOBILE:
		return mobile
	default:
		return assigned
	}
}
