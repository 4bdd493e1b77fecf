package rules

import (
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
)

// Source says whose a sale is, where that is more than the shop's, the counter's or any program's. It is the channel
// of the key that made it or, for a key that has no channel and reaches only its own sales, "api/" and the key's name.
type Source string

// KeySource is the source of a key without a channel.
func KeySource(name string) Source { return catalog.APIChannel + "/" + Source(name) }

// Channel is the one that a sale counts for. The flags decide for the empty source.
func (s Source) Channel(byStaff, byProgram bool) string {
	switch {
	case s != "":
		channel, _, _ := strings.Cut(string(s), "/")
		return channel
	case byStaff:
		return catalog.CounterChannel
	case byProgram:
		return catalog.APIChannel
	}
	return catalog.OnlineChannel
}

// Covers reports whether something was sold by this key, or through this channel.
func (s Source) Covers(thing Owned) bool {
	source, channel := SourceOf(thing)
	return s != "" && (s == source || string(s) == channel)
}

// SourceOf returns the source and the channel of a booking, an order or a party.
func SourceOf(thing Owned) (source Source, channel string) {
	switch t := thing.(type) {
	case *booking.Booking:
		return Source(private.Of(t).Source), t.Channel
	case *booking.Order:
		return Source(private.Of(t).Source), t.Channel
	case *booking.Party:
		return Source(private.Of(t).Source), t.Channel
	}
	return "", ""
}

// continuing is the holder as one whose sale takes the place of another, and so has its source and its channel.
func (h Holder) continuing(thing Owned) Holder {
	source, channel := SourceOf(thing)
	if source != "" || string(h.Source) != channel {
		h.Source = source
	}
	h.Program = channel == catalog.APIChannel || channel == catalog.CounterChannel && h.Program
	return h
}

// ReportedKey is what an id that a program has given an order's payment is unique as.
// Two partners may well choose the same id, and neither must learn of the other's.
func ReportedKey(o *booking.Order, reference string) string {
	if source := private.Of(o).Source; source != "" {
		return source + "\n" + reference
	}
	return reference
}

// ReportedID undoes ReportedKey.
func ReportedID(key string) string { return key[strings.IndexByte(key, '\n')+1:] }
