package tickets

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	qr "github.com/piglig/go-qr"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

const (
	// quietZone is the white margin that scanners need, in modules. It is part of the image, so that a dark page cannot spoil it.
	quietZone       = 4
	pixelsPerModule = 10
)

// PNG draws a ticket's code as a QR code.
func PNG(code string) ([]byte, error) {
	picture, err := qrPicture(code)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = png.Encode(&out, picture)
	return out.Bytes(), err
}

// SVG draws a ticket's code as a QR code that fills the width it is given. It is safe to put in a page as it is.
func SVG(l *i18n.Language, code string) ([]byte, error) {
	modules, err := qrModules(code)
	if err != nil {
		return nil, err
	}
	size := modules.Bounds().Dx()
	out := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[1]d" `+
		`shape-rendering="crispEdges" role="img" aria-label="%[2]s">`+
		`<rect width="%[1]d" height="%[1]d" fill="#fff"/><path fill="#000" d="`, size, html.EscapeString(l.T("QR code")))
	for _, run := range blackRuns(modules) {
		out = fmt.Appendf(out, "M%d %dh-%[3]dv1h%[3]dz", run.Max.X, run.Min.Y, run.Dx())
	}
	return append(out, `"/></svg>`...), nil
}

// blackRuns joins the black modules that are side by side.
func blackRuns(modules *image.Gray) (runs []image.Rectangle) {
	for y := range modules.Bounds().Dy() {
		run := 0
		for x := range modules.Bounds().Dx() { // the quiet zone ends each row's last run
			if modules.GrayAt(x, y) == (color.Gray{}) {
				run++
			} else if run > 0 {
				runs = append(runs, image.Rect(x-run, y, x, y+1))
				run = 0
			}
		}
	}
	return runs
}

// qrModules returns the symbol and its quiet zone, at one pixel for each module.
func qrModules(code string) (*image.Gray, error) {
	symbol, err := qr.EncodeText(code, qr.Medium)
	if err != nil {
		return nil, fmt.Errorf("drawing a QR code: %w", err)
	}
	size := symbol.Size() + 2*quietZone
	modules := image.NewGray(image.Rect(0, 0, size, size))
	draw.Draw(modules, modules.Bounds(), image.White, image.Point{}, draw.Src)
	for y := range symbol.Size() {
		for x := range symbol.Size() {
			if symbol.Module(x, y) {
				modules.SetGray(quietZone+x, quietZone+y, color.Gray{})
			}
		}
	}
	return modules, nil
}

func qrPicture(code string) (image.Image, error) {
	modules, err := qrModules(code)
	if err != nil {
		return nil, err
	}
	picture := image.NewGray(image.Rectangle{Max: modules.Bounds().Max.Mul(pixelsPerModule)})
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			picture.SetGray(x, y, modules.GrayAt(x/pixelsPerModule, y/pixelsPerModule))
		}
	}
	return picture, nil
}
