package phones

import (
	"slices"

	"github.com/nyaruka/phonenumbers"

	"github.com/usher-cinema/usher/catalog"
)

// IsDomesticMobile reports whether a number in E.164 may be an ordinary mobile's in a cinema's own country.
// Sharing its calling code is not enough: +1 reaches the Caribbean too.
func IsDomesticMobile(e164 string, cinema *catalog.Cinema) bool {
	number, err := phonenumbers.Parse(e164, phonenumbers.UNKNOWN_REGION)
	if err != nil {
		return false
	}
	switch plausibilityOf(number) {
	case mobile:
		return slices.Contains(countries(cinema), phonenumbers.GetRegionCodeForNumber(number))
	case possible:
		return slices.Contains(countries(cinema), phonenumbers.GetRegionCodeForCountryCode(int(number.GetCountryCode())))
	default:
		return false
	}
}
