package backup

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// A backup is one Zstandard frame, whose checksum covers it all. Inside are the signature, the
// header, and the header's tables in order. Each row follows a byte 1, and a byte 0 ends a table.
// An integer is a varint, and anything else, the header too, follows its length as one.
const (
	signature = "usher backup 1\n"
	endTable  = 0
	nextRow   = 1

	// The bounds keep a damaged length from taking the machine's memory.
	maxValue = 128 << 20
	window   = 4 << 20
)

type header struct {
	Version int           `json:"schema_version"`
	TakenAt time.Time     `json:"taken_at"`
	Tables  []sqldb.Table `json:"tables"`
}

// ErrDamaged is a file that is not a whole backup.
var ErrDamaged = errors.New("this is not a whole Usher backup")

var (
	errTruncated    = fmt.Errorf("%w: it is cut short, or damaged", ErrDamaged)
	errBadSignature = fmt.Errorf("%w: it does not begin like one", ErrDamaged)
	errCorrupt      = fmt.Errorf("%w: it is damaged", ErrDamaged)
)

type encoder struct {
	out *zstd.Encoder
	// into has a *int64, *string or *[]byte for each column of the table under way.
	into []any
	row  []byte
}

func newEncoder(w io.Writer, h header) (*encoder, error) {
	// One core at most, and little of it, leaves the rest to sales.
	out, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(window))
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(h)
	if err == nil {
		_, err = out.Write(appendSized([]byte(signature), text))
	}
	return &encoder{out: out}, err
}

func appendSized[T string | []byte](to []byte, value T) []byte {
	return append(binary.AppendVarint(to, int64(len(value))), value...)
}

func (e *encoder) beginTable(table sqldb.Table) {
	e.into = e.into[:0]
	for _, column := range table.Columns {
		e.into = append(e.into, map[sqldb.Type]any{sqldb.Integer: new(int64), sqldb.Text: new(string), sqldb.Bytes: new([]byte)}[column.Type])
	}
}

func (e *encoder) writeRow(row sqldb.Row) error {
	if err := row.Scan(e.into...); err != nil {
		return err
	}
	e.row = append(e.row[:0], nextRow)
	for _, value := range e.into {
		switch value := value.(type) {
		case *int64:
			e.row = binary.AppendVarint(e.row, *value)
		case *string:
			e.row = appendSized(e.row, *value)
		case *[]byte:
			e.row = appendSized(e.row, *value)
		}
	}
	if len(e.row) > maxValue {
		return fmt.Errorf("a row of %d bytes is too large to restore", len(e.row))
	}
	_, err := e.out.Write(e.row)
	return err
}

func (e *encoder) endTable() error {
	_, err := e.out.Write([]byte{endTable})
	return err
}

type decoder struct {
	header
	in    *bufio.Reader
	close func()
	value []byte
}

func newDecoder(r io.Reader) (*decoder, error) {
	in, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(2*window))
	if err != nil {
		return nil, err
	}
	d := &decoder{in: bufio.NewReaderSize(in, 64<<10), close: in.Close}
	if err := d.readHeader(); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

func (d *decoder) readHeader() error {
	start := make([]byte, len(signature))
	switch _, err := io.ReadFull(d.in, start); {
	case errors.Is(err, zstd.ErrMagicMismatch), err == nil && string(start) != signature:
		return errBadSignature
	case err != nil:
		return asDamaged(err)
	}
	text, err := d.readSized()
	if err != nil {
		return asDamaged(err)
	}
	if json.Unmarshal(text, &d.header) != nil || d.Version < 1 {
		return errCorrupt
	}
	return nil
}

// readSized's result is good until the next call.
func (d *decoder) readSized() ([]byte, error) {
	size, err := binary.ReadVarint(d.in)
	if err != nil {
		return nil, err
	}
	if size < 0 || size > maxValue {
		return nil, errCorrupt
	}
	// Room is made as the bytes come, since a damaged length may promise more than there is.
	for d.value = d.value[:0]; len(d.value) < int(size) && err == nil; {
		had, more := len(d.value), min(int(size)-len(d.value), window)
		d.value = slices.Grow(d.value, more)[:had+more]
		_, err = io.ReadFull(d.in, d.value[had:])
	}
	return d.value, err
}

// readRow adds the table's next row to rows and returns about its size, or 0 if the table has ended.
func (d *decoder) readRow(table sqldb.Table, rows *sqldb.Rows) (size int, err error) {
	switch mark, err := d.in.ReadByte(); {
	case err != nil, mark == endTable:
		return 0, asDamaged(err)
	case mark != nextRow:
		return 0, errCorrupt
	}
	for _, column := range table.Columns {
		var value any
		var raw []byte
		switch column.Type {
		case sqldb.Integer:
			value, err = binary.ReadVarint(d.in)
		case sqldb.Text:
			raw, err = d.readSized()
			value = string(raw)
		default:
			raw, err = d.readSized()
			value = append([]byte{}, raw...) // never nil, which would be stored as NULL
		}
		if err != nil {
			return 0, asDamaged(err)
		}
		rows.Values, size = append(rows.Values, value), size+32+len(raw)
	}
	return size, nil
}

// skipRest reads on to the checksum, and returns how many bytes it passed over.
func (d *decoder) skipRest() (int64, error) {
	skipped, err := io.Copy(io.Discard, d.in)
	return skipped, asDamaged(err)
}

func asDamaged(err error) error {
	switch {
	case err == nil, errors.Is(err, ErrDamaged):
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errTruncated
	}
	return fmt.Errorf("%w (%w)", errCorrupt, err)
}
