package walltime

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// Brief writes a duration without its empty units: "2h" and not "2h0m0s".
func Brief(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

var units = []struct {
	name   string
	length time.Duration
}{{"day", 24 * time.Hour}, {"hour", time.Hour}, {"minute", time.Minute}, {"second", time.Second}}

// InWords writes a length of time to the second, such as "1 hour 30 minutes".
func InWords(d time.Duration) string {
	var parts []string
	rest := d.Abs()
	for _, unit := range units {
		if count := rest / unit.length; count == 1 {
			parts = append(parts, "1 "+unit.name)
		} else if count > 1 {
			parts = append(parts, fmt.Sprintf("%d %ss", count, unit.name))
		}
		rest %= unit.length
	}
	switch {
	case len(parts) == 0:
		return "0 minutes"
	case d < 0:
		return "−" + strings.Join(parts, " ")
	}
	return strings.Join(parts, " ")
}

// Wait writes how long somebody has to wait, such as "3 minutes". It rounds up, so that waiting so long is enough.
func Wait(d time.Duration) string {
	switch {
	case d > 48*time.Hour:
		return fmt.Sprintf("%.0f days", math.Ceil(d.Hours()/24))
	case d > 2*time.Hour:
		return fmt.Sprintf("%.0f hours", math.Ceil(d.Hours()))
	case d > time.Minute:
		return fmt.Sprintf("%.0f minutes", math.Ceil(d.Minutes()))
	case d > 5*time.Second:
		return "a minute"
	}
	return "a moment"
}

// Clock writes an offset from midnight as a time of day, such as "05:00".
func Clock(offset time.Duration) string { return time.Time{}.Add(offset).Format("15:04") }
