// Package squeeze compresses answers with gzip, and the pieces that many answers have in common only once.
//
// Pieces are found by their content, so none can be stale, or reach anybody whose answer lacks it.
package squeeze

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"hash/maphash"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/flate"
)

// Cut ends a piece. It goes wherever white space may, between what varies and what does not.
const Cut = "\t"

const (
	// minPiece keeps a text with many tabs from falling to bits.
	minPiece = 64
	// minCompressed is the size of a new piece below which compressing saves too few bytes for its time.
	minCompressed = 512
)

// namesGzip matches an Accept-Encoding that names gzip, unless with a weight of 0.
var namesGzip = regexp.MustCompile(`\bgzip\s*(,|$|;\s*q=(1|0\.0*[1-9]))`)

// Accepted reports whether a request's answer may be compressed.
func Accepted(r *http.Request) bool {
	accepted := r.Header.Get("Accept-Encoding")
	return accepted == "gzip" || strings.HasPrefix(accepted, "gzip,") || accepted != "" && namesGzip.MatchString(accepted)
}

// Append adds to out the gzip of a body that has no cuts, and is unlikely to recur.
func Append(out, body []byte) []byte { return end(deflate(begin(out), body), body) }

// AppendPieces is Append for a body that may recur, whole or between its cuts.
func AppendPieces(out, body []byte) []byte {
	out = begin(out)
	for rest := body; len(rest) > 0; {
		size, least := len(rest), min(len(rest), minPiece)
		if i := bytes.IndexByte(rest[least:], Cut[0]); i >= 0 {
			size = least + i
		}
		out, rest = appendPiece(out, rest[:size]), rest[size:]
	}
	return end(out, body)
}

func begin(out []byte) []byte { return append(out, "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"...) }

// end adds an empty last block, and the body's checksum and length.
func end(out, body []byte) []byte {
	out = binary.LittleEndian.AppendUint32(append(out, 3, 0), crc32.ChecksumIEEE(body))
	return binary.LittleEndian.AppendUint32(out, uint32(len(body))) //nolint:gosec // gzip wants its low bits
}

type piece struct{ plain, deflated []byte }

var (
	seed   = maphash.MakeSeed()
	pieces = Cache[uint64, piece]{Limit: 6 << 20}
	// seen has the hashes of recent pieces. One is kept only when it comes again, which most private ones never do.
	seen [1 << 13]atomic.Uint64
)

func appendPiece(out, plain []byte) []byte {
	hash := maphash.Bytes(seed, plain)
	if known, found := pieces.Get(hash); found && bytes.Equal(known.plain, plain) {
		return append(out, known.deflated...)
	}
	recurs := seen[hash%uint64(len(seen))].Swap(hash) == hash
	if !recurs && len(plain) < minCompressed {
		return store(out, plain)
	}
	start := len(out)
	out = deflate(out, plain)
	if size := len(plain) + len(out) - start; recurs && pieces.takes(size) {
		pieces.Put(hash, piece{bytes.Clone(plain), bytes.Clone(out[start:])}, size)
	}
	return out
}

// store adds a short text as a block that is not compressed.
func store(out, plain []byte) []byte {
	size := uint16(len(plain)) //nolint:gosec // it is below minCompressed
	out = binary.LittleEndian.AppendUint16(append(out, 0), size)
	return append(binary.LittleEndian.AppendUint16(out, ^size), plain...)
}

// deflater is kept for reuse, as it has large tables.
type deflater struct {
	compressor *flate.Writer
	out        []byte
}

func (d *deflater) Write(part []byte) (int, error) {
	d.out = append(d.out, part...)
	return len(part), nil
}

var deflaters = sync.Pool{New: func() any {
	// The quickest level costs a page half the time of the default, for a tenth more bytes.
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // it fails only for a level that does not exist
	return &deflater{compressor: compressor}
}}

// deflate adds blocks that refer to nothing before them and end on a whole byte, so that they fit anywhere in a stream.
func deflate(out, plain []byte) []byte {
	d := deflaters.Get().(*deflater)
	defer deflaters.Put(d)
	d.out = out
	d.compressor.Reset(d)
	// Neither can fail, as Write does not.
	_, _ = d.compressor.Write(plain)
	_ = d.compressor.Flush()
	out, d.out = d.out, nil
	return out
}
