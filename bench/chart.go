package main

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"
)

// The chart's measures, in pixels.
const (
	chartWidth, labelWidth, longestBar = 720, 230, 410
	lineHeight, barHeight              = 22, 15
)

// chart draws the charted matches' rates as bars, each match to a scale of its own.
func chart(matches []match) []byte {
	var bars bytes.Buffer
	y := 0
	for _, m := range matches {
		if !m.charted {
			continue
		}
		y += lineHeight * 3 / 2
		fmt.Fprintf(&bars, `<text x="16" y="%d" font-weight="bold">%s <tspan font-weight="normal">(a second)</tspan></text>`+"\n",
			y, html.EscapeString(m.title))
		fastest := slices.MaxFunc(m.scores, func(a, b score) int { return cmp.Compare(a.rate(), b.rate()) }).rate()
		for _, s := range m.scores {
			y += lineHeight
			label, colour, length := s.title, "#9aa0a6", longestBar*s.rate()/fastest
			if s.database != "" {
				label += ", " + databaseTitles[s.database]
			}
			if s.name == m.entrants[0].name {
				colour = "#b3263e"
			}
			fmt.Fprintf(&bars, `<text x="%d" y="%d" text-anchor="end">%s</text>`, labelWidth-8, y, html.EscapeString(strings.TrimPrefix(label, "the ")))
			fmt.Fprintf(&bars, `<rect x="%d" y="%d" width="%.0f" height="%d" fill="%s"/>`, labelWidth, y-barHeight+3, length, barHeight, colour)
			fmt.Fprintf(&bars, `<text x="%.0f" y="%d">%s</text>`+"\n", labelWidth+length+6, y, thousands(s.rate()))
		}
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" `+
		`font-family="system-ui, sans-serif" font-size="13" fill="#202124">
<title>The rates of Usher and its baselines</title>
<rect width="100%%" height="100%%" fill="#fff"/>
%s</svg>
`, chartWidth, y+lineHeight, &bars)
}
