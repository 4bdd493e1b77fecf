package fonts

import (
	"encoding/binary"
	"maps"
	"slices"
	"sort"
	"sync"
	"unicode/utf8"

	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
)

// Font is one of the embedded TrueType files. It trusts them: no other font is ever read.
// Its lengths are in its own units.
type Font struct {
	// Name is the PostScript name.
	Name string
	Bold bool
	// Complex is set if its letters join, reorder or stack, so that all of its text needs shaping.
	Complex                     bool
	UnitsPerEm, Ascent, Descent int
	// Bounds is the left, bottom, right and top of all glyphs.
	Bounds [4]int

	file             []byte
	opened           sync.Once
	tables           map[string][]byte
	ranges, advances []byte
	glyf, loca       []byte
	longOffsets      bool
	// ascii has the glyphs of those characters.
	ascii [utf8.RuneSelf]uint16
}

// Offsets of fields in the tables head, hhea and maxp.
const (
	headUnitsPerEm, headBounds, headLongOffsets = 18, 36, 50
	hheaAscent, hheaDescent, hheaMetrics        = 4, 6, 34
	maxpGlyphs, maxpPoints                      = 4, 10
	maxpComponents, maxpDepth                   = 28, 30
)

func u16(b []byte, at int) int { return int(binary.BigEndian.Uint16(b[at:])) }
func i16(b []byte, at int) int { return int(int16(u16(b, at))) }
func u32(b []byte, at int) int { return int(binary.BigEndian.Uint32(b[at:])) }

func (f *Font) open() *Font {
	f.opened.Do(func() {
		f.tables = map[string][]byte{}
		for entry := range slices.Chunk(f.file[12:12+16*u16(f.file, 4)], 16) {
			f.tables[string(entry[:4])] = slices.Clip(f.file[u32(entry, 8):][:u32(entry, 12)])
		}
		head, hhea, cmap := f.tables["head"], f.tables["hhea"], f.tables["cmap"]
		f.UnitsPerEm, f.Ascent, f.Descent = u16(head, headUnitsPerEm), i16(hhea, hheaAscent), i16(hhea, hheaDescent)
		f.Bounds = boundsAt(head, headBounds)
		f.ranges = cmap[u32(cmap, 8)+16:] // its only subtable is of format 12
		f.advances = f.tables["hmtx"][:4*u16(hhea, hheaMetrics)]
		f.glyf, f.loca, f.longOffsets = f.tables["glyf"], f.tables["loca"], u16(head, headLongOffsets) != 0
		for r := range f.ascii {
			f.ascii[r] = uint16(f.search(rune(r)))
		}
		const postScriptName = 6
		names, _, _ := tables.ParseName(f.tables["name"])
		f.Name = names.Name(postScriptName)
	})
	return f
}

func boundsAt(b []byte, at int) [4]int {
	return [4]int{i16(b, at), i16(b, at+2), i16(b, at+4), i16(b, at+6)}
}

func (f *Font) has(grapheme []rune) bool {
	f.open()
	return !slices.ContainsFunc(grapheme, func(r rune) bool { return f.GlyphOf(r) == 0 && !Invisible(r) })
}

// GlyphOf returns a character's glyph before any shaping, or 0 if the font lacks it.
func (f *Font) GlyphOf(r rune) int {
	if r < utf8.RuneSelf {
		return int(f.ascii[r])
	}
	return f.search(r)
}

func (f *Font) search(r rune) int {
	const size, first, last, glyph = 12, 0, 4, 8
	at := size * sort.Search(len(f.ranges)/size, func(i int) bool { return u32(f.ranges, i*size+last) >= int(r) })
	if at == len(f.ranges) || u32(f.ranges, at+first) > int(r) {
		return 0
	}
	return u32(f.ranges, at+glyph) + int(r) - u32(f.ranges, at+first)
}

// Advance returns a glyph's width.
func (f *Font) Advance(glyph int) int {
	return u16(f.advances, min(4*glyph, len(f.advances)-4)) // the last width stands for all that follow
}

// outline returns a glyph's entry in the table glyf, which is empty for a space.
func (f *Font) outline(glyph int) []byte {
	if f.longOffsets {
		return f.glyf[u32(f.loca, 4*glyph):u32(f.loca, 4*glyph+4)]
	}
	return f.glyf[2*u16(f.loca, 2*glyph) : 2*u16(f.loca, 2*glyph+2)]
}

// WithoutOutlines returns a file with only what shaping needs, since a shaper would unpack every glyph.
func (f *Font) WithoutOutlines() []byte {
	kept := maps.Clone(f.tables)
	delete(kept, "glyf")
	delete(kept, "loca")
	return assemble(kept)
}

func assemble(contents map[string][]byte) []byte {
	var list []opentype.Table
	for _, tag := range slices.Sorted(maps.Keys(contents)) {
		list = append(list, opentype.Table{Tag: opentype.MustNewTag(tag), Content: padded(contents[tag])})
	}
	return opentype.WriteTTF(list)
}

func padded(b []byte) []byte { return append(b, make([]byte, -len(b)&3)...) }
