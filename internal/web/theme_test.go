package web

import (
	"math"
	"strings"
	"testing"
)

func TestContrastIsWCAGs(t *testing.T) {
	if got := contrast(parseColour("#767676"), parseColour("#ffffff")); math.Abs(got-4.54) > 0.01 {
		t.Errorf("got %.2f, want 4.54", got)
	}
}

func TestEveryColourIsMadeReadable(t *testing.T) {
	css, err := assets.ReadFile("assets/base.css")
	if err != nil {
		t.Fatal(err)
	}
	for surface, others := range map[colour][]string{lightSurface: {"#fff", "#faf7f2"}, darkSurface: {"#141117", "#1b1820", "#221e28"}} {
		for _, background := range append(others, "#"+surface.String()) {
			if !strings.Contains(string(css), background+";") {
				t.Fatalf("base.css no longer has %s", background)
			}
			behind := parseColour(strings.Replace(background, "#fff", "#ffffff", 1))
			for n := range 1 << 12 {
				brand := colour{byte(n >> 8 * 17), byte(n >> 4 & 15 * 17), byte(n & 15 * 17)}
				if accent := brand.readableOn(surface); contrast(accent, behind) < 4.5 {
					t.Fatalf("%s became %s, which cannot be read on %s", brand, accent, background)
				}
			}
		}
	}
}
