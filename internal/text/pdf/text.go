package pdf

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/internal/text/fonts"
	"github.com/usher-cinema/usher/internal/text/typeset"
)

// embolden is the width of the stroke, in ems, that stands in for the bold which a font lacks.
const embolden = 0.03

// Text draws a line from x on the baseline y.
func (d *Document) Text(color Color, size, x, y float64, line typeset.Line) {
	clusters := line.Visual()
	if len(clusters) == 0 {
		return
	}
	p := d.page()
	p.do("q")
	p.color("rg", color)
	p.do("BT")
	p.do("Td", x, p.height-y)
	for len(clusters) > 0 {
		f := d.font(clusters[0].Font)
		stroked := line.Style != fonts.Regular && !f.Bold
		if stroked {
			p.color("RG", color)
			p.do("w 1 j 2 Tr", size*embolden)
		}
		p.do(f.resource)
		p.do("Tf <", size)
		for ; len(clusters) > 0 && clusters[0].Font == f.Font; clusters = clusters[1:] {
			d.addCluster(f, &clusters[0])
		}
		p.do(">Tj")
		if stroked {
			p.do("0 Tr")
		}
	}
	p.do("ET Q")
}

func (d *Document) font(source *fonts.Font) *font {
	if i := slices.IndexFunc(d.fonts, func(f *font) bool { return f.Font == source }); i >= 0 {
		return d.fonts[i]
	}
	f := &font{Font: source, resource: "/F" + strconv.Itoa(len(d.fonts)), codes: map[string]int{}}
	f.shapes, f.texts = make([]fonts.Shape, 0, 64), make([]string, 0, 64)
	d.fonts = append(d.fonts, f)
	return f
}

// addCluster draws a cluster as one glyph that stands for all of its text. So a syllable is copied as it was typed,
// in whatever order its parts are drawn, and by readers that know nothing of ActualText too.
func (d *Document) addCluster(f *font, c *typeset.Cluster) {
	p := d.page()
	if c.ASCII {
		code := &f.ascii[c.Text[0]]
		if *code == 0 {
			*code = int32(f.add(c.Text, c.Shape))
		}
		p.content = appendHex(p.content, int(*code))
		return
	}
	if !c.RightToLeft() {
		p.content = appendHex(p.content, d.code(f, c.Text, c.Shape))
		return
	}
	// Readers turn such text round character by character, so each needs a glyph. The leftmost has the ink.
	text, rest := []rune(c.Text), c.Shape
	for i, r := range slices.Backward(text) {
		share := rest.Advance / (i + 1)
		p.content = appendHex(p.content, d.code(f, string(r), fonts.Shape{Parts: rest.Parts, Advance: share}))
		rest = fonts.Shape{Advance: rest.Advance - share}
	}
}

func (d *Document) code(f *font, text string, shape fonts.Shape) int {
	d.key = d.key[:0]
	for _, n := range [...]int{shape.Advance, len(shape.Parts)} {
		d.key = binary.AppendVarint(d.key, int64(n))
	}
	for _, part := range shape.Parts {
		for _, n := range [...]int{part.Glyph, part.X, part.Y} {
			d.key = binary.AppendVarint(d.key, int64(n))
		}
	}
	d.key = append(d.key, text...)
	code := f.codes[string(d.key)]
	if code == 0 {
		code = f.add(text, shape)
		f.codes[string(d.key)] = code
	}
	return code
}

func (f *font) add(text string, shape fonts.Shape) (code int) {
	f.shapes, f.texts = append(f.shapes, shape), append(f.texts, text)
	return len(f.shapes)
}
