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
