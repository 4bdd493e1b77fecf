// Package qr makes QR codes, as rectangles or as a PNG.
package qr

import (
	"fmt"
	"image"

	goqr "github.com/piglig/go-qr"
)

// quietZone is the white margin that scanners need, in modules. It is part of a symbol, so that a dark page cannot spoil it.
const quietZone = 4

// Symbol is a QR code with its quiet zone. Lengths are in modules.
type Symbol struct {
	Size int
	// Runs are the black modules, joined where they are side by side, row by row.
	Runs []image.Rectangle
}

// Encode makes the symbol of a text, with at least medium error correction.
func Encode(text string) (Symbol, error) {
	mask := 0
	if len(text) > longestInGrid {
		mask = anyMask
	}
	code, err := encode(text, mask)
	if err != nil {
		return Symbol{}, fmt.Errorf("drawing a QR code: %w", err)
	}
	if mask == anyMask {
		return symbolOf(code.Size(), code.Module), nil
	}
	g := bestMasked(text, gridOf(code))
	return symbolOf(g.size, g.black), nil
}

// anyMask has the library choose.
const anyMask = -1

func encode(text string, mask int) (*goqr.QrCode, error) {
	segments, err := goqr.MakeSegments(text)
	if err != nil {
		return nil, err
	}
	return goqr.EncodeSegments(segments, goqr.Medium, goqr.MinVersion, goqr.MaxVersion, mask, true)
}

func symbolOf(size int, black func(x, y int) bool) Symbol {
	runs := make([]image.Rectangle, 0, size*size*2/7)
	for y := range size {
		for x := 0; x < size; x++ {
			start := x
			for x < size && black(x, y) {
				x++
			}
			if x > start {
				runs = append(runs, image.Rect(quietZone+start, quietZone+y, quietZone+x, quietZone+y+1))
			}
		}
	}
	return Symbol{size + 2*quietZone, runs}
}
