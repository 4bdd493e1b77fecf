package walltime

import (
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Brief writes a duration without its empty units: "2h" and not "2h0m0s".
func Brief(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

// InWords writes a length of time to the second, such as "1 hour 30 minutes".
func InWords(d time.Duration) i18n.Text {
	var parts []i18n.Text
	seconds := int64(d.Abs() / time.Second)
	if days := seconds / 86400; days > 0 {
		parts = append(parts, i18n.Plural(days, "%d day", "%d days", days))
	}
	if hours := seconds / 3600 % 24; hours > 0 {
		parts = append(parts, i18n.Plural(hours, "%d hour", "%d hours", hours))
	}
	if minutes := seconds / 60 % 60; minutes > 0 || seconds == 0 {
		parts = append(parts, i18n.Plural(minutes, "%d minute", "%d minutes", minutes))
	}
	if rest := seconds % 60; rest > 0 {
		parts = append(parts, i18n.Plural(rest, "%d second", "%d seconds", rest))
	}
	if d < 0 && seconds > 0 {
		return i18n.Join([]i18n.Text{i18n.Raw("−"), i18n.Join(parts, " ")}, "")
	}
	return i18n.Join(parts, " ")
}

var countedUnit = regexp.MustCompile(`(\d+) *(\pL+)`)

// Reword translates the units in a length of time that somebody has typed, and leaves all else as it is.
func Reword(typed string, from, to *i18n.Language) string {
	return countedUnit.ReplaceAllStringFunc(typed, func(part string) string {
		match := countedUnit.FindStringSubmatch(part)
		for _, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second} {
			named := func(l *i18n.Language, count time.Duration) string {
				return strings.TrimLeft(InWords(count*unit).In(l), "0123456789 ")
			}
			for _, count := range []time.Duration{1, 2} {
				if strings.EqualFold(match[2], named(from, count)) {
					return match[1] + " " + named(to, count)
				}
			}
		}
		return part
	})
}

// Wait writes how long somebody has to wait, such as "3 minutes". It rounds up, so that waiting so long is enough.
func Wait(d time.Duration) i18n.Text {
	days, hours, minutes := int(math.Ceil(d.Hours()/24)), int(math.Ceil(d.Hours())), int(math.Ceil(d.Minutes()))
	switch {
	case d > 48*time.Hour:
		return i18n.Plural(days, "%d day", "%d days|try again in …", days)
	case d > 2*time.Hour:
		return i18n.Plural(hours, "%d hour", "%d hours|try again in …", hours)
	case d > 5*time.Second:
		return i18n.Plural(minutes, "a minute", "%d minutes|try again in …", minutes)
	}
	return i18n.Message("a moment|try again in …")
}

// Clock writes an offset from midnight as a time of day, such as "05:00".
func Clock(offset time.Duration) string { return time.Time{}.Add(offset).Format("15:04") }
