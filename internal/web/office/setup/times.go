package setup

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

var spanPart = regexp.MustCompile(`^(\d[\d.,]*) *(?:(d)(?:ays?)?|(h)(?:ours?|rs?)?|(m)(?:in(?:ute)?s?)?|(s)(?:ec(?:ond)?s?)?)(?:,| |and)*`)

// parseSpan reads what walltime.InWords writes, and shorter forms such as "1h30m". It never guesses the unit of a number but zero.
func parseSpan(typed string) (time.Duration, error) {
	var total float64
	for rest := strings.ToLower(typed); rest != "" && typed != "0"; {
		part := spanPart.FindStringSubmatch(rest)
		if part == nil {
			return 0, fmt.Errorf("must be a length of time such as “2 hours” or “20 minutes”, not %.40q", typed)
		}
		n, err := amounts.ParseNumber(part[1])
		if err != nil {
			return 0, err
		}
		for i, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second} {
			if part[2+i] != "" {
				total += n * float64(unit)
			}
		}
		rest = rest[len(part[0]):]
	}
	return duration(total)
}

func duration(nanoseconds float64) (time.Duration, error) {
	if math.Abs(nanoseconds) > math.MaxInt64/2 {
		return 0, errors.New("is far too long")
	}
	return time.Duration(nanoseconds).Round(time.Second), nil
}

// span is a length of time in words, for one that may be minutes or days.
func span(name, label string, value *time.Duration) *field {
	return bind(name, label, "text", value, walltime.InWords, parseSpan)
}

func minutes(name, label string, value *time.Duration) *field {
	write := func(d time.Duration) string { return writeNumber(math.Round(d.Minutes()*100) / 100) }
	return bind(name, label, "decimal", value, write, func(typed string) (time.Duration, error) {
		n, err := amounts.ParseNumber(typed)
		if err != nil {
			return 0, err
		}
		return duration(n * float64(time.Minute))
	}).unit("minutes")
}

// positive refuses a zero, which the catalog would quietly replace with its default.
func positive(f *field, value *time.Duration) *field {
	return f.required().then(func(string) error {
		if *value == 0 {
			return errors.New("must be more than 0")
		}
		return nil
	})
}

// clock is a time of day, as an offset from midnight.
func clock(name, label string, value *time.Duration) *field {
	return bind(name, label, "time", value, walltime.Clock, func(typed string) (time.Duration, error) {
		offset, ok := importer.ParseClock(typed)
		if !ok {
			return 0, fmt.Errorf("must be a time such as 18:30, not %.40q", typed)
		}
		return offset, nil
	})
}

// endClock is a clock for the end of a span, where 00:00 is the midnight after it and so differs from no time at all.
func endClock(name, label string, value *time.Duration) *field {
	return clock(name, label, value).then(func(typed string) error {
		if typed != "" && *value == 0 {
			*value = 24 * time.Hour
		}
		return nil
	})
}
