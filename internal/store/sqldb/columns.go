package sqldb

import (
	"encoding/json"
	"slices"
	"sync"
	"time"
)

// zones remembers time zones by name, since time.LoadLocation parses one anew each time.
var zones sync.Map

// Zone is time.LoadLocation with a cache.
func Zone(name string) (*time.Location, error) {
	if known, ok := zones.Load(name); ok {
		return known.(*time.Location), nil
	}
	loaded, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, loaded)
	}
	return loaded, err
}

const secondsInDay = 24 * 60 * 60

// DayNumber is how the ledger stores a day.
func DayNumber(day time.Time) int64 { return day.Unix() / secondsInDay }

// Day undoes DayNumber.
func Day(number int64) time.Time { return time.Unix(number*secondsInDay, 0).UTC() }

// JSON encodes a value for a column. The values stored are plain data, which always encodes.
func JSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// SortedIDs is the argument for "= ANY", in the order in which rows are locked.
func SortedIDs[ID ~int64](ids []ID) []int64 {
	numbers := make([]int64, len(ids))
	for i, id := range ids {
		numbers[i] = int64(id)
	}
	slices.Sort(numbers)
	return numbers
}

// Micros is how an instant is stored. The zero time is 0.
func Micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

// Time undoes Micros.
func Time(micros int64, zone *time.Location) time.Time {
	if micros == 0 {
		return time.Time{}
	}
	return time.UnixMicro(micros).In(zone)
}

// Flag is how a truth value is stored.
func Flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
