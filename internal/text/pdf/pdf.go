// Package pdf writes PDFs of rectangles, dashed lines and text. Lengths are in points, from a page's top left corner.
package pdf

import (
	"fmt"
	"image"
	"strconv"
	"strings"
)

// Color is red, green and blue.
type Color [3]uint8

// Document is a PDF in the making. Drawing goes on the page that was added last.
type Document struct {
	Title, Author string

	pages []*page
	fonts []*font
	// key is room for looking up a glyph.
	key []byte
}

type page struct {
	width, height float64
	content       []byte
}

// AddPage begins a page.
func (d *Document) AddPage(width, height float64) {
	d.pages = append(d.pages, &page{width, height, make([]byte, 0, 6<<10)})
}

func (d *Document) page() *page { return d.pages[len(d.pages)-1] }

// do adds an operator after its operands.
func (p *page) do(operator string, operands ...float64) {
	for _, operand := range operands {
		p.content = append(appendNumber(p.content, operand), ' ')
	}
	p.content = append(append(p.content, operator...), '\n')
}

func (p *page) color(operator string, c Color) {
	p.do(operator, float64(c[0])/255, float64(c[1])/255, float64(c[2])/255)
}

func appendNumber(out []byte, n float64) []byte {
	if n < 0 {
		out, n = append(out, '-'), -n
	}
	thousandths := int(n*1000 + 0.5)
	out = appendWhole(out, thousandths/1000)
	if rest := thousandths % 1000; rest > 0 {
		out = append(out, '.', byte('0'+rest/100), byte('0'+rest/10%10), byte('0'+rest%10))
	}
	return out
}

func appendWhole(out []byte, n int) []byte {
	switch {
	case n < 10:
		return append(out, byte('0'+n))
	case n < 100:
		return append(out, byte('0'+n/10), byte('0'+n%10))
	}
	return strconv.AppendInt(out, int64(n), 10)
}

// Fill draws a rectangle.
func (d *Document) Fill(color Color, x, y, width, height float64) {
	p := d.page()
	p.color("rg", color)
	p.do("re f", x, p.height-y-height, width, height)
}

// Dashes draws a dashed line to the right.
func (d *Document) Dashes(color Color, x, y, width float64) {
	p := d.page()
	p.do("q [5] 2 d")
	p.color("RG", color)
	p.do("m", x, p.height-y)
	p.do("l S Q", x+width, p.height-y)
}

// Grid draws the black cells of a square grid, such as a QR code, on white.
// They are one path, which stays sharp at any zoom and shows no seams.
func (d *Document) Grid(x, y, size float64, cells int, black []image.Rectangle) {
	d.Fill(Color{255, 255, 255}, x, y, size, size)
	p, cell := d.page(), size/float64(cells)
	p.do("q 0 g")
	p.do("cm", cell, 0, 0, -cell, x, p.height-y)
	for _, r := range black {
		for _, n := range [...]int{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} {
			p.content = append(appendWhole(p.content, n), ' ')
		}
		p.content = append(p.content, "re\n"...)
	}
	p.do("f Q")
}

// Bytes returns the file.
func (d *Document) Bytes() ([]byte, error) {
	f := newFile()
	var fonts, kids strings.Builder
	for _, font := range d.fonts {
		object, err := font.embed(f)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&fonts, "%s %v", font.resource, object)
	}
	resources, tree := f.add("<</Font<<%s>>>>", &fonts), f.reserve()
	for _, p := range d.pages {
		content := f.addStream("", p.content, plainPage)
		fmt.Fprintf(&kids, "%v ", f.add("<</Type/Page/Parent %v/MediaBox[0 0 %.2f %.2f]/Resources %v/Contents %v>>",
			tree, p.width, p.height, resources, content))
	}
	f.set(tree, "<</Type/Pages/Kids[%s]/Count %d>>", &kids, len(d.pages))
	root := f.add("<</Type/Catalog/Pages %v>>", tree)
	info := f.add("<</Title<FEFF%s>/Author<FEFF%s>/Creator(Usher)>>", appendUTF16(nil, d.Title), appendUTF16(nil, d.Author))
	return f.finish(root, info), nil
}
