package web

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"
)

// minContrast is the contrast that WCAG asks of small text, and a little to spare.
const minContrast = 4.6

type colour [3]byte

var (
	defaultColour = colour{0xb3, 0x26, 0x3e}
	// These are the backgrounds in base.css that give an accent the least contrast: the darkest light one, and the lightest dark one.
	lightSurface = colour{0xf0, 0xeb, 0xe3}
	darkSurface  = colour{0x2a, 0x26, 0x30}
)

// parseColour reads "#rrggbb", with or without its sign. Anything else is the default.
func parseColour(text string) colour {
	channels, err := hex.DecodeString(strings.TrimPrefix(text, "#"))
	if err != nil || len(channels) != len(colour{}) {
		return defaultColour
	}
	return colour(channels)
}

func (c colour) String() string { return hex.EncodeToString(c[:]) }

func (c colour) luminance() (sum float64) {
	for i, weight := range [...]float64{0.2126, 0.7152, 0.0722} {
		level := float64(c[i]) / 255
		if level <= 0.04045 {
			sum += weight * level / 12.92
		} else {
			sum += weight * math.Pow((level+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func contrast(a, b colour) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return max(x, y) / min(x, y)
}

// readableOn darkens or brightens a colour no more than it must. Scaling the channels keeps its hue.
func (c colour) readableOn(surface colour) colour {
	factor, lift := 0.98, 0.0
	if surface.luminance() < 0.5 {
		factor, lift = 1.02, 1
	}
	for contrast(c, surface) < minContrast {
		for i := range c {
			c[i] = byte(min(255, float64(c[i])*factor+lift))
		}
	}
	return c
}

func themePath(setting string) string { return Asset("theme/" + parseColour(setting).String()) }

func serveTheme(c *Call) error {
	brand := parseColour(c.PathValue("colour"))
	return sendAsset(c, mediaTypes[".css"], fmt.Appendf(nil,
		":root{--accent-on-light:#%s;--accent-on-dark:#%s}\n", brand.readableOn(lightSurface), brand.readableOn(darkSurface)))
}
