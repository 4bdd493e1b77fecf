// Package poster draws a poster for a movie that has none. A title always gets the same one.
package poster

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
)

const width, height = 400, 600

// palette runs from the top of the sky down to the ground, which is dark so that the title can be light.
type palette struct{ sky, glow, light, far, near, ground string }

var palettes = []palette{
	{"#2b1055", "#f0645a", "#ffe3a3", "#8a2f6b", "#4a1a5c", "#1a0b33"},
	{"#04293a", "#2aa198", "#f4f1d0", "#0f6674", "#084152", "#031923"},
	{"#b8321a", "#f7b24a", "#fff3d6", "#b5451f", "#74210f", "#2b0c07"},
	{"#0a1440", "#4f7fe0", "#f2f5ff", "#27479e", "#162a6b", "#070d2b"},
	{"#e9c9a0", "#f7ecd4", "#d8432e", "#4f8a8b", "#25585f", "#10282e"},
	{"#12301f", "#a8b851", "#fbf6c8", "#3f6f3a", "#21492b", "#0a1c12"},
	{"#3d0a22", "#e0475f", "#ffe0d1", "#96203f", "#5c1029", "#1f0511"},
	{"#f2a7a0", "#fde3c4", "#fffaf0", "#b5668d", "#623e78", "#231a3d"},
	{"#15161c", "#6b6f80", "#f5c542", "#3c3f4d", "#262833", "#0c0c10"},
	{"#1d6fa5", "#bfe6e8", "#fffbe6", "#e08a4c", "#a1482c", "#2e1512"},
	{"#d99a1e", "#f8e08e", "#1f2a44", "#b4622a", "#6b3a2a", "#1b1a26"},
}

type canvas struct {
	bytes.Buffer
	palette
	dice *rand.Rand
}

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(c, format, args...) }

func (c *canvas) between(least, most int) int { return least + c.dice.IntN(most-least+1) }

// Draw returns an SVG image, two wide by three high.
func Draw(title string) []byte {
	c := &canvas{dice: rand.New(rand.NewChaCha8(sha256.Sum256([]byte(title))))}
	c.palette = palettes[c.dice.IntN(len(palettes))]
	c.add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d">`, width, height)
	c.add(`<linearGradient id="sky" x2="0" y2="1"><stop stop-color="%s"/><stop offset=".62" stop-color="%s"/></linearGradient>`, c.sky, c.glow)
	c.add(`<linearGradient id="fade" x2="0" y2="1"><stop offset=".55" stop-color="%s" stop-opacity="0"/><stop offset=".8" stop-color="%[1]s"/></linearGradient>`, c.ground)
	c.add(`<rect width="%d" height="%d" fill="url(#sky)"/>`, width, height)
	scenes[c.dice.IntN(len(scenes))](c)
	c.add(`<rect width="%d" height="%d" fill="url(#fade)"/>`, width, height)
	c.write(title)
	c.add(`</svg>`)
	return c.Bytes()
}
