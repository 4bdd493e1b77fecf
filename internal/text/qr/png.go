package qr

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/usher-cinema/usher/internal/text/pdf"
)

const pixelsPerModule = 10

// PNG has one bit for a pixel. The package image/png is slow here, as it goes pixel by pixel.
func (s Symbol) PNG() []byte {
	const unfiltered, asAbove = 0, 2
	pixels := s.Size * pixelsPerModule
	stride := 1 + (pixels+7)/8 // a row begins with its filter
	band := make([]byte, stride*pixelsPerModule)
	band[0] = unfiltered
	for row := stride; row < len(band); row += stride {
		band[row] = asAbove
	}
	copy(band[1:], bytes.Repeat([]byte{0xff}, stride-1))
	rows := bytes.Repeat(band, s.Size)
	for _, run := range s.Runs {
		row := rows[run.Min.Y*len(band)+1:]
		for x, end := run.Min.X*pixelsPerModule, run.Max.X*pixelsPerModule; x < end; x = x&^7 + 8 {
			row[x/8] &^= 0xff >> (x % 8) &^ (0xff >> (end - x&^7))
		}
	}
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(pixels)), uint32(pixels))
	out := append(make([]byte, 0, 1024), "\x89PNG\r\n\x1a\n"...)
	out = appendChunk(out, "IHDR", append(header, 1, 0, 0, 0, 0)) // one bit of grey
	out = appendChunk(out, "IDAT", pdf.AppendZlib(make([]byte, 0, 1024), rows))
	return appendChunk(out, "IEND", nil)
}

func appendChunk(out []byte, kind string, data []byte) []byte {
	out = binary.BigEndian.AppendUint32(out, uint32(len(data)))
	start := len(out)
	out = append(append(out, kind...), data...)
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[start:]))
}
