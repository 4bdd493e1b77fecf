package pdf

import (
	"fmt"
	"hash/crc32"
	"unicode/utf8"

	"github.com/usher-cinema/usher/internal/text/fonts"
)

// font is what a document uses of one font. Code n+1 draws shapes[n], and is copied as texts[n].
type font struct {
	*fonts.Font
	resource string
	shapes   []fonts.Shape
	texts    []string
	codes    map[string]int
	// ascii has the codes of ASCII characters in their usual shapes, which are nearly all of most documents.
	ascii [utf8.RuneSelf]int32
}

// embed adds the subset as a composite font, whose codes are the numbers of its glyphs.
func (f *font) embed(to *file) (reference, error) {
	subset, err := f.Subset(f.shapes)
	if err != nil {
		return 0, err
	}
	name := subsetTag(subset) + "+" + f.Name
	program := to.addStream(fmt.Sprint("/Length1 ", len(subset)), subset, plainFont)
	descriptor := to.add("<</Type/FontDescriptor/FontName/%s/Flags 4/FontBBox[%s]"+
		"/Ascent %s/Descent %s/CapHeight 714/ItalicAngle 0/StemV 80/FontFile2 %v>>",
		name, f.scaled(f.Bounds[:]...), f.scaled(f.Ascent), f.scaled(f.Descent), program)
	advances := make([]int, len(f.shapes))
	for i, shape := range f.shapes {
		advances[i] = shape.Advance
	}
	glyphs := to.add("<</Type/Font/Subtype/CIDFontType2/BaseFont/%s/FontDescriptor %v/CIDToGIDMap/Identity"+
		"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/W[1[%s]]>>", name, descriptor, f.scaled(advances...))
	texts := to.addStream("", f.toUnicode(), plainFont)
	return to.add("<</Type/Font/Subtype/Type0/BaseFont/%s/Encoding/Identity-H/DescendantFonts[%v]/ToUnicode %v>>", name, glyphs, texts), nil
}

// scaled lists lengths in thousandths of an em.
func (f *font) scaled(lengths ...int) (out []byte) {
	for _, length := range lengths {
		out = append(appendNumber(out, float64(length)*1000/float64(f.UnitsPerEm)), ' ')
	}
	return out
}

// subsetTag returns the six capitals that tell subsets of a font apart when PDFs are merged.
func subsetTag(subset []byte) string {
	tag, sum := make([]byte, 6), crc32.ChecksumIEEE(subset)
	for i := range tag {
		tag[i], sum = 'A'+byte(sum%26), sum/26
	}
	return string(tag)
}

// toUnicode returns the map by which readers copy and search the text.
func (f *font) toUnicode() []byte {
	const mostInBlock = 100
	out := append(make([]byte, 0, 1024), "/CIDInit/ProcSet findresource begin 12 dict begin begincmap\n"+
		"/CIDSystemInfo<</Registry(Adobe)/Ordering(UCS)/Supplement 0>>def/CMapName/Adobe-Identity-UCS def/CMapType 2 def\n"+
		"1 begincodespacerange\n<0000><ffff>\nendcodespacerange\n"...)
	for start := 0; start < len(f.texts); start += mostInBlock {
		block := f.texts[start:min(start+mostInBlock, len(f.texts))]
		out = fmt.Appendf(out, "%d beginbfchar\n", len(block))
		for i, text := range block {
			out = append(appendHex(append(out, '<'), start+i+1), "><"...)
			if len(text) > fonts.MostParts { // an entry has a limited length
				text = fmt.Sprintf("%.*s", fonts.MostParts, text)
			}
			out = append(appendUTF16(out, text), ">\n"...)
		}
		out = append(out, "endbfchar\n"...)
	}
	return append(out, "endcmap CMapName currentdict/CMap defineresource pop end end"...)
}
