package booking

import (
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// ID identifies a booking or an order. Its text form is opaque, and is no secret: knowing it gives no access.
type ID struct {
	// Show is, for an order that began without a booking, its cinema.
	Show catalog.ID
	// Number is unique in the show, and rises with the clock so that not even a restored backup reuses one.
	Number int64
}

// ParseID reads the text form of an ID. Anything else is [fault.NotFound].
func ParseID(text string) (ID, error) {
	parts, ok := parseParts(text, 2)
	if !ok {
		return ID{}, fault.New(fault.NotFound, "there is no booking %.40q", text)
	}
	return ID{parts[0], int64(parts[1])}, nil
}

func (id ID) String() string { return string(id.text()) }

func (id ID) text() []byte {
	text, _ := id.Show.AppendText(make([]byte, 0, 32))
	return appendPart(text, id.Number)
}

// MarshalText implements [encoding.TextMarshaler].
func (id ID) MarshalText() ([]byte, error) { return id.text(), nil }

// OrEmpty is the text form, or "" for the zero ID.
func (id ID) OrEmpty() string {
	if id == (ID{}) {
		return ""
	}
	return id.String()
}

// UnmarshalText implements [encoding.TextUnmarshaler]. No text is the zero ID.
func (id *ID) UnmarshalText(text []byte) (err error) {
	if len(text) == 0 {
		*id = ID{}
		return nil
	}
	*id, err = ParseID(string(text))
	return err
}

// EntryID identifies one of an order's payments or refunds.
type EntryID struct {
	// Booking is the order's id, which is that of the booking that it began with.
	Booking ID
	Number  int64
}

// ParseEntryID reads the text form of an EntryID. Anything else is [fault.NotFound].
func ParseEntryID(text string) (EntryID, error) {
	parts, ok := parseParts(text, 3)
	if !ok {
		return EntryID{}, fault.New(fault.NotFound, "there is no payment or refund %.40q", text)
	}
	return EntryID{ID{parts[0], int64(parts[1])}, int64(parts[2])}, nil
}

func (id EntryID) String() string { return string(appendPart(id.Booking.text(), id.Number)) }

// MarshalText implements [encoding.TextMarshaler].
func (id EntryID) MarshalText() ([]byte, error) { return appendPart(id.Booking.text(), id.Number), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (id *EntryID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseEntryID(string(text))
	return err
}

func appendPart(text []byte, number int64) []byte {
	text, _ = catalog.ID(number).AppendText(append(text, '-'))
	return text
}

func parseParts(text string, count int) (parts [3]catalog.ID, ok bool) {
	if strings.Count(text, "-") != count-1 {
		return parts, false
	}
	for i := range count {
		part, rest, _ := strings.Cut(text, "-")
		id, err := catalog.ParseID(part)
		if err != nil {
			return parts, false
		}
		parts[i], text = id, rest
	}
	return parts, true
}
