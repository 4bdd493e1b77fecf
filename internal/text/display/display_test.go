package display_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
)

func TestTimesFollowTheCinema(t *testing.T) {
	instant := time.Date(2031, time.January, 23, 19, 0, 0, 0, time.UTC)
	for locale, want := range map[string]string{
		"":      "Friday 24 January 2031 at 00:30",
		"en-GB": "Friday 24 January 2031 at 00:30",
		"en-IN": "Friday 24 January 2031 at 12:30 am",
	} {
		cinema := &catalog.Cinema{Zone: time.FixedZone("IST", 19800), Locale: locale}
		if got := display.When(cinema, instant).String(); got != want {
			t.Errorf("locale %q: got %q, want %q", locale, got, want)
		}
	}
}

func TestWhere(t *testing.T) {
	for screen, want := range map[string]string{"12": "Rex, Screen 12", "Screen 1": "Rex, Screen 1", "The\r\n Attic\x00": "Rex, The Attic"} {
		if got := display.Where(&catalog.Show{Cinema: &catalog.Cinema{Name: "Rex"}, Screen: screen}).String(); got != want {
			t.Errorf("screen %q: got %q, want %q", screen, got, want)
		}
	}
}
