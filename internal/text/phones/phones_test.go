package phones_test

import (
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/phones"
)

func TestANumberIsReadAsItWouldBeAtTheCinema(t *testing.T) {
	for _, c := range []struct{ zone, currency, locale, typed, want string }{
		{"Europe/Berlin", "EUR", "", "0151 23456789", "+4915123456789"},
		{"Europe/Berlin", "EUR", "de", "030/123 456-78", "+493012345678"},
		{"Europe/Berlin", "EUR", "en-GB", "0171 2345678", "+491712345678"},
		{"Europe/Berlin", "EUR", "en-US", "0151 23456789", "+4915123456789"},
		{"Europe/Berlin", "EUR", "de-AT", "0664 1234567", "+436641234567"},
		{"Europe/Berlin", "EUR", "", "0033 6 12 34 56 78", "+33612345678"},
		{"Europe/Berlin", "EUR", "", "\u202a+49 (0)151\u202f2345\u20116789\u202c", "+4915123456789"},
		{"Europe/Berlin", "EUR", "", "\u2066\u200e0151\u00a023456789\u2069\n", "+4915123456789"},
		{"Europe/Paris", "EUR", "", "06.12.34.56.78", "+33612345678"},
		{"Europe/Rome", "EUR", "", "06 1234 5678", "+390612345678"},
		{"Europe/Amsterdam", "EUR", "", "06-12345678", "+31612345678"},
		{"Europe/Madrid", "EUR", "", "612 34 56 78", "+34612345678"},
		{"Europe/Dublin", "EUR", "", "085 012 3456", "+353850123456"},
		{"Europe/Zagreb", "EUR", "", "092 123 4567", "+385921234567"},
		{"Europe/Kiev", "UAH", "uk", "050 123 4567", "+380501234567"},
		{"America/Guayaquil", "USD", "", "099 123 4567", "+593991234567"},
		{"America/Toronto", "CAD", "", "(506) 234-5678", "+15062345678"},
		{"Africa/Dakar", "XOF", "fr", "70 123 45 67", "+221701234567"},
		{"Asia/Tokyo", "JPY", "", "０９０－１２３４－５６７８", "+819012345678"},
		{"Africa/Cairo", "EGP", "", "٠١٠٠١٢٣٤٥٦٧", "+201001234567"},
		{"Europe/Berlin", "EUR", "", "1", ""},
		{"Europe/Berlin", "EUR", "", "ask at the bar", ""},
		{"America/Chicago", "USD", "", "234-5678", ""},
		{"UTC", "EUR", "", "0151 23456789", ""},
	} {
		cinema := catalog.Venue{Timezone: c.zone, Currency: c.currency, Locale: c.locale}.Cinema()
		if got, err := phones.Parse(c.typed, &cinema); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+q in %s with the locale %q is %q, %v; want %q", c.typed, c.zone, c.locale, got, err, c.want)
		}
	}
}
