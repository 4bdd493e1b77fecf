package changes

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/changestore"
)

var (
	errTooOld = fault.New(fault.CursorExpired,
		"this cursor is too far behind, and what followed it is no longer kept: begin again with cursor=now, and copy the lists")
	errOtherHistory = fault.New(fault.CursorExpired,
		"the database has been restored, and may have lost sales that you know of: begin again with cursor=now, and copy the lists")
)

// cursor is a place in the feed: in a run, after the event with a version and a clock.
type cursor struct {
	Run, Stamp, Version, Clock int64
	// InStep is when its reader last had all that there was. Nothing that it lacks is much older, so that tells whether any is pruned.
	InStep int64
}

func (c *cursor) moveTo(r changestore.Run, version, clock int64) {
	c.Run, c.Stamp, c.Version, c.Clock = r.Number, r.Stamp, version, clock
}

func (c *cursor) String() string {
	encoded, _ := binary.Append(nil, binary.BigEndian, c) // numbers always encode
	return base64.RawURLEncoding.EncodeToString(encoded)
}

func parseCursor(text string, now time.Time) (c cursor, err error) {
	encoded, err := base64.RawURLEncoding.DecodeString(text)
	if err == nil {
		_, err = binary.Decode(encoded, binary.BigEndian, &c)
	}
	switch {
	case err != nil, len(encoded) != binary.Size(c), min(c.Run, c.Version, c.Clock) < 0, max(c.Version, c.Clock) > maxNumber:
		return c, store.ErrCursor
	case c.InStep < now.Add(-CursorLifetime).UnixMicro():
		return c, errTooOld
	}
	return c, nil
}

// maxNumber leaves room for the sums in a query.
const maxNumber = 1 << 60

// start returns the place that a reader has asked for.
func (s *Service) start(ctx context.Context, text string, now time.Time) (c cursor, err error) {
	if text != "" && text != booking.FromNow {
		return parseCursor(text, now)
	}
	after, err := s.runBefore(ctx, text, now)
	c.InStep = now.UnixMicro()
	c.moveTo(after, after.LastVersion, 0)
	return c, err
}

// runBefore is the last that a new reader passes over.
func (s *Service) runBefore(ctx context.Context, text string, now time.Time) (changestore.Run, error) {
	if text != booking.FromNow {
		return s.Store.LastBefore(ctx, now.Add(-CursorLifetime))
	}
	if err := s.collect(ctx); err != nil {
		return changestore.Run{}, err
	}
	return s.Store.Last(ctx)
}
