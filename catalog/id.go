package catalog

import (
	"strconv"

	"github.com/usher-cinema/usher/fault"
)

// ID identifies a city, cinema, screen, plan, movie or show. Its text form is opaque.
//
// IDs rise with the clock, so that restoring an old backup never leads to one being used again.
type ID int64

// ParseID reads the text form of an ID. Anything else is [fault.NotFound].
func ParseID(text string) (ID, error) {
	n, err := strconv.ParseInt(text, 36, 64)
	if err != nil || n <= 0 || text[0] == '+' {
		return 0, fault.New(fault.NotFound, "nothing has the id %.40q", text)
	}
	return ID(n), nil
}

func (id ID) String() string { return strconv.FormatInt(int64(id), 36) }

// AppendText implements [encoding.TextAppender].
func (id ID) AppendText(b []byte) ([]byte, error) { return strconv.AppendInt(b, int64(id), 36), nil }

// MarshalText implements [encoding.TextMarshaler].
func (id ID) MarshalText() ([]byte, error) { return id.AppendText(nil) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (id *ID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseID(string(text))
	return err
}

// ProgramStaff stands in the books for the programs that sell at the counter without naming a member of staff. They share a drawer.
const (
	ProgramStaff     ID = 1
	ProgramStaffName    = "API"
)
