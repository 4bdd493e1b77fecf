package programme

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/internal/core/settings"
)

// values has the fields of a struct by their keys in a file, so that each can be merged by itself. An empty one is absent.
type values map[string]any

// pricePrefix begins the key of a class's price, since each is merged by itself.
const pricePrefix = "prices."

// explicitDefault is the value of a key that a file sets to its default, as in tax = 0.
type explicitDefault struct{}

// valuesOf takes a struct apart.
func valuesOf(whole any) values {
	parts, v := values{}, reflect.ValueOf(whole)
	for key, index := range settings.FieldIndexes(v.Type()) {
		field := v.FieldByIndex(index)
		switch {
		case key == "prices":
			for class, price := range field.Interface().(map[string]int64) {
				parts[pricePrefix+class] = price
			}
		case field.IsZero():
		case field.Kind() == reflect.Slice && field.Len() == 0 && key != "refunds": // only there does [] differ from the default
		default:
			parts[key] = field.Interface()
		}
	}
	return parts
}

// structOf puts a struct together again.
func structOf[T any](parts values) (whole T) {
	v := reflect.ValueOf(&whole).Elem()
	for key, index := range settings.FieldIndexes(v.Type()) {
		value := parts.get(key)
		if key == "prices" {
			value = parts.prices()
		}
		if value != nil {
			v.FieldByIndex(index).Set(reflect.ValueOf(value))
		}
	}
	return whole
}

func (v values) prices() map[string]int64 {
	prices := map[string]int64{}
	for key, value := range v {
		if price, given := value.(int64); given && strings.HasPrefix(key, pricePrefix) {
			prices[strings.TrimPrefix(key, pricePrefix)] = price
		}
	}
	return prices
}

// get is nil for a default, explicit or not.
func (v values) get(key string) any {
	if v[key] == (explicitDefault{}) {
		return nil
	}
	return v[key]
}

// agrees reports whether two values would be stored alike, which an empty and a nil list within them are.
func (v values) agrees(other values, key string) bool {
	return encode(v.get(key)) == encode(other.get(key))
}

func encode(value any) string {
	encoded, _ := json.Marshal(value) // plain data always encodes
	return string(encoded)
}

// with returns v with some keys as they are in another.
func (v values) with(other values, keys []string) values {
	v = maps.Clone(v)
	for _, key := range keys {
		v[key] = other[key]
	}
	return v
}

// keysOf lists in order the keys that any of them has.
func keysOf(all ...values) (keys []string) {
	for _, v := range all {
		keys = slices.AppendSeq(keys, maps.Keys(v))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
