package programme

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// terms has the JSON of a thing's values, by their keys in a file. One that is at its default is absent.
type terms map[string]string

const (
	// pricePrefix begins the key of a class's price, since each is a term of its own.
	pricePrefix = "prices."
	// speltOut stands for a default that a file gives in so many words, as in tax = 0.
	speltOut = "null"
)

// termsOf takes a struct apart.
func termsOf(value any) terms {
	t := terms{}
	for key, encoded := range fields(value) {
		if key != "prices" {
			t[key] = string(encoded)
			continue
		}
		for class, price := range fields(encoded) {
			t[pricePrefix+class] = string(price)
		}
	}
	return t
}

// valueOf puts a struct together again.
func valueOf[T any](t terms) (value T) {
	prices := map[string]json.RawMessage{}
	members := map[string]any{"prices": prices}
	for key := range t {
		encoded := json.RawMessage(t.value(key))
		class, isPrice := strings.CutPrefix(key, pricePrefix)
		switch {
		case len(encoded) == 0:
		case isPrice:
			prices[class] = encoded
		default:
			members[key] = encoded
		}
	}
	_ = json.Unmarshal([]byte(encode(members)), &value) // each term was written from the same type
	return value
}

func encode(value any) string {
	encoded, _ := json.Marshal(value) // plain data always encodes
	return string(encoded)
}

// value is empty for a default, spelt out or not.
func (t terms) value(key string) string {
	if t[key] == speltOut {
		return ""
	}
	return t[key]
}

// with returns t with some terms as they are in another.
func (t terms) with(other terms, keys []string) terms {
	t = maps.Clone(t)
	for _, key := range keys {
		t[key] = other[key]
	}
	return t
}

// keysOf lists in order the keys that any of them has.
func keysOf(all ...terms) (keys []string) {
	for _, t := range all {
		keys = slices.AppendSeq(keys, maps.Keys(t))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
