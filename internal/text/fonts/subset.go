package fonts

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// Part is one of a font's glyphs, moved from its origin.
type Part struct{ Glyph, X, Y int }

// Shape is what one glyph of a subset draws: a letter, or a whole syllable with its marks in place.
type Shape struct {
	Parts   []Part
	Advance int
}

// MostParts is how many parts of a shape are drawn. Only a pile of accents has more.
const MostParts = 32

// The flags of a component in a composite glyph.
const (
	wordArguments, argumentsAreOffsets, moreComponents = 0x01, 0x02, 0x20
	oneScale, twoScales, fourScales                    = 0x08, 0x40, 0x80
)

// glyphHeader is the length of a glyph's count of contours, which is negative for a composite, and of its bounds.
const glyphHeader = 10

// Subset returns a TrueType file in which glyph n+1 draws shapes[n]. It has no other glyphs but their components.
func (f *Font) Subset(shapes []Shape) ([]byte, error) {
	s := subset{font: f, first: 1 + len(shapes), numbers: map[int]int{}}
	s.glyf, s.loca, s.hmtx = make([]byte, 0, 128*s.first), make([]byte, 0, 5*s.first), make([]byte, 0, 5*s.first)
	s.add(nil, 0)
	for _, shape := range shapes {
		s.add(f.compose(shape.Parts), shape.Advance)
	}
	for i := 0; i < len(s.components); i++ { // a component can bring more
		s.add(f.outline(s.components[i]), f.Advance(s.components[i]))
	}
	count := s.first + len(s.components)
	if count > math.MaxUint16 {
		return nil, errors.New("the text has more different glyphs than a font can hold")
	}
	head, hhea, maxp := slices.Clone(f.tables["head"]), slices.Clone(f.tables["hhea"]), slices.Clone(f.tables["maxp"])
	put16(head, headLongOffsets, 1)
	put16(hhea, hheaMetrics, count)
	put16(maxp, maxpGlyphs, count)
	// The most points, and contours, that a composite can now have. Those of a simple glyph come four bytes before.
	for _, at := range []int{maxpPoints, maxpPoints + 2} {
		put16(maxp, at, min(MostParts*max(u16(maxp, at), u16(maxp, at-4)), math.MaxInt16))
	}
	put16(maxp, maxpComponents, max(u16(maxp, maxpComponents), MostParts))
	put16(maxp, maxpDepth, u16(maxp, maxpDepth)+1)
	loca := binary.BigEndian.AppendUint32(s.loca, uint32(len(s.glyf)))
	return assemble(map[string][]byte{"glyf": s.glyf, "head": head, "hhea": hhea, "hmtx": s.hmtx, "loca": loca, "maxp": maxp}), nil
}

// compose returns the outline of a shape, as a composite unless it is one glyph in its usual place.
func (f *Font) compose(parts []Part) []byte {
	if len(parts) == 1 && parts[0].X == 0 && parts[0].Y == 0 {
		return f.outline(parts[0].Glyph)
	}
	parts = slices.DeleteFunc(slices.Clone(parts), func(p Part) bool { return len(f.outline(p.Glyph)) == 0 })
	if len(parts) == 0 {
		return nil
	}
	parts = parts[:min(len(parts), MostParts)]
	left, bottom, right, top := math.MaxInt16, math.MaxInt16, math.MinInt16, math.MinInt16
	var components []byte
	for i, p := range parts {
		b := boundsAt(f.outline(p.Glyph), 2)
		left, bottom, right, top = min(left, b[0]+p.X), min(bottom, b[1]+p.Y), max(right, b[2]+p.X), max(top, b[3]+p.Y)
		flags := wordArguments | argumentsAreOffsets
		if i < len(parts)-1 {
			flags |= moreComponents
		}
		components = append16(components, flags, p.Glyph, p.X, p.Y)
	}
	return append(append16(nil, -1, left, bottom, right, top), components...)
}

type subset struct {
	font             *Font
	glyf, loca, hmtx []byte
	// components are the font's glyphs that composites refer to. They get the numbers from first on.
	components []int
	first      int
	numbers    map[int]int
}

func (s *subset) add(outline []byte, advance int) {
	start, left := len(s.glyf), 0
	s.loca = binary.BigEndian.AppendUint32(s.loca, uint32(start))
	s.glyf = padded(append(s.glyf, outline...))
	if len(outline) > 0 {
		left = i16(outline, 2)
		if i16(outline, 0) < 0 {
			s.renumber(s.glyf[start+glyphHeader:])
		}
	}
	s.hmtx = append16(s.hmtx, advance, left)
}

// renumber points the components of a composite at their copies in the subset.
func (s *subset) renumber(components []byte) {
	for flags := moreComponents; flags&moreComponents != 0; components = components[componentLength(flags):] {
		flags = u16(components, 0)
		glyph := u16(components, 2)
		if s.numbers[glyph] == 0 {
			s.numbers[glyph] = s.first + len(s.components)
			s.components = append(s.components, glyph)
		}
		put16(components, 2, s.numbers[glyph])
	}
}

func componentLength(flags int) int {
	length := 6
	if flags&wordArguments != 0 {
		length += 2
	}
	switch {
	case flags&oneScale != 0:
		length += 2
	case flags&twoScales != 0:
		length += 4
	case flags&fourScales != 0:
		length += 8
	}
	return length
}

func put16(b []byte, at, value int) { binary.BigEndian.PutUint16(b[at:], uint16(value)) }

func append16(b []byte, values ...int) []byte {
	for _, value := range values {
		b = binary.BigEndian.AppendUint16(b, uint16(value))
	}
	return b
}
