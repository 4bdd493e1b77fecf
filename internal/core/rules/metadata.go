package rules

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
)

// checkedMetadata returns nil for none. Programs rely on what they have noted, so the public may not set it.
func checkedMetadata(who Holder, given booking.Metadata) (booking.Metadata, error) {
	switch {
	case given != nil && who.Client != "":
		return nil, fault.New(fault.Forbidden, "metadata can only be set with an API key")
	case len(given) == 0:
		return nil, nil
	case len(given) > booking.MaxMetadataKeys:
		return nil, fault.New(fault.Invalid, "the number of keys in metadata can be at most %d", booking.MaxMetadataKeys)
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if key == "" || !names.IsText(key) || utf8.RuneCountInString(key) > booking.MaxMetadataKeyLength {
			return nil, fault.New(fault.Invalid, "a key in metadata must be plain text, with a length from 1 to %d, not %.40q",
				booking.MaxMetadataKeyLength, key)
		}
		value := given[key]
		if !utf8.ValidString(value) || strings.Contains(value, "\x00") || utf8.RuneCountInString(value) > booking.MaxMetadataValueLength {
			return nil, fault.New(fault.Invalid, "the value of %q in metadata must be text, with a length of at most %d",
				key, booking.MaxMetadataValueLength)
		}
	}
	return given, nil
}

// setMetadata replaces the order's, unless none is given. That alters nothing that is paid for, so a payment page stays open.
func (o *Order) setMetadata(who Holder, given booking.Metadata) error {
	checked, err := checkedMetadata(who, given)
	if err != nil || given == nil || maps.Equal(checked, o.Metadata) {
		return err
	}
	o.Metadata = checked
	o.emit(o.lead(), EventNoted, booking.EventDetails{})
	return nil
}

func onlyMetadata(r *booking.OrderRequest) bool {
	return r.Metadata != nil && reflect.DeepEqual(r, &booking.OrderRequest{Metadata: r.Metadata})
}
