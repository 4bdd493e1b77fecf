package messages_test

import (
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/sell/messages"
)

func TestATextKeepsToTheCheapAlphabet(t *testing.T) {
	for _, c := range []struct{ currency, locale, want string }{
		{"INR", "en-IN", "INR 1,234.50"}, {"GBP", "en-GB", "£1,234.50"}, {"EUR", "fr", "1 234,50 €"},
		{"PLN", "pl", "PLN 1,234.50"}, {"KWD", "ar-KW", "KWD 123.450"}, {"JPY", "ja", "JPY 123,450"},
	} {
		n := notice(byBuyer, cancelled, amount(123450))
		n.Show.Movie.Title, n.Show.Cinema.Locale, n.Booking.Payments[0].Currency = "Amélie’s – “Two”…", c.locale, c.currency
		n.Booking.Language = "en"
		short := messages.ForSMS(n).Short
		if !strings.Contains(short, "We are refunding "+c.want+".") || !strings.Contains(short, `Amélie's - "Two"... (`) {
			t.Errorf("%s in %s: %s", c.currency, c.locale, short)
		}
	}
}

func TestASpanishTextDropsTheAccentsThatWouldDoubleItsCost(t *testing.T) {
	n := notice(byBuyer, cancelled, amount(123450))
	for title, want := range map[string]string{"Canción de España": "Cancion de España", "Canción 海": "Canción 海"} {
		n.Show.Movie.Title, n.Booking.Language = title, "es"
		if short := messages.ForSMS(n).Short; !strings.Contains(short, want) {
			t.Errorf("%s lacks %s", short, want)
		}
	}
}
