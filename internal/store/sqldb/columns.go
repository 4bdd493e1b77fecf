package sqldb

import (
	"encoding/json"
	"slices"
	"sync"
	"time"
)

// zones remembers time zones by name, since time.LoadLocation parses one anew each time.
var zones sync.Map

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

const SecondsInDay = 24 * 60 * 60

// DayNumber is how the ledger stores a day.
func DayNumber(day time.Time) int64 { return day.Unix() / SecondsInDay }

// JSON is JSON for a column. The values stored are plain data, which always encodes.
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
