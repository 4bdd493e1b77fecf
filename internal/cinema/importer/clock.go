package importer

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

const (
	noon     = 12 * time.Hour
	midnight = 24 * time.Hour
	// lastHour is of the night after a day, whose hours a programme may go on counting: 25:30 is half past one.
	lastHour = 29
)

// clock is a time of day as somebody wrote it.
type clock struct {
	written string
	// at is an offset from midnight. It may lie in the next day.
	at   time.Duration
	form clockForm
	// offset is from UTC, as RFC 3339 writes it, if there is one.
	offset string
	// stored is set if a spreadsheet holds it as a number, so that nobody chose how it is padded.
	stored bool
}

// clockForm says how far a time tells which half of the day it is in.
type clockForm uint8

const (
	bare           clockForm = iota // 2:45 and 10:30
	padded                          // 02:45
	twelveHour                      // 2:45 pm
	twentyFourHour                  // 0:30, 14:45 and 9h30
)

// clockPattern matches "17:30", "17.30", "17h30", "17 Uhr", "17時30分", "5:30:00 p.m." or "5pm", and perhaps an offset.
const clockPattern = `(?:kl\.? ?)?(午前|上午|오전|午後|下午|오후)? ?(\d\d?)` +
	`(?:([:.hu]| h )(\d\d)(?::(\d\d)(?:\.\d+)?)?|([時时点시]) ?(?:(\d\d?)[分분]?)?)?` +
	`(?: ?(?:([ap])(?:\.? ?m)?|(uhr|uur|hrs?|hs|h|u))\b\.?)?(?: ?(z|utc|[+-]\d\d(?::?\d\d)?))?`

var (
	firstClock = regexp.MustCompile(`^(` + clockPattern + `)(?:[ ,;/|&]+(?:and )?|$)`)
	namedHours = strings.NewReplacer("12 noon", "12pm", "12 midnight", "24:00", "noon", "12pm", "midday", "12pm", "midnight", "24:00", "、", ",")

	errNoClock = i18n.Errorf("has a time that no clock shows")
)

// normalizeTime is the form in which dates and times are matched.
func normalizeTime(text string) string {
	return namedHours.Replace(strings.ToLower(Tidy(width.Fold.String(text))))
}

// notATime is the text in a list that is no time at all.
type notATime string

func (n notATime) Error() string { return i18n.Of(n).String() }

func (n notATime) Parts() (message string, args []any) {
	return "%s", []any{i18n.Message("%.20q is not a time such as 20:15 or 8:15 pm", string(n))}
}

// parseClocks reads a list of times that is [normalizeTime].
func parseClocks(list string) (clocks []clock, err error) {
	for list != "" {
		parts := firstClock.FindStringSubmatch(list)
		if parts == nil {
			return nil, notATime(list)
		}
		c, err := newClock(parts[1:])
		if err != nil {
			return nil, err
		}
		clocks, list = append(clocks, c), list[len(parts[0]):]
	}
	return clocks, nil
}

// newClock takes a match of clockPattern.
func newClock(parts []string) (clock, error) {
	digits, minutes, half := parts[2], parts[4]+parts[7], parts[8]
	if parts[1] != "" {
		half = map[bool]string{true: "a", false: "p"}[slices.Contains([]string{"午前", "上午", "오전"}, parts[1])]
	}
	// Whoever writes an h or the like for the hour counts to 24.
	lettered := strings.ContainsAny(parts[3], "hu") || parts[6]+parts[9] != ""
	c := clock{written: strings.TrimSpace(parts[0]), offset: offset(parts[10])}
	hour, minute, second := number(digits), number(minutes), number(parts[5])
	switch {
	case minutes+half == "" && !lettered:
		return c, notATime(c.written)
	case hour > lastHour || minute > 59 || second > 59 || half != "" && hour > 12:
		return c, errNoClock
	case half == "a":
		hour, c.form = hour%12, twelveHour
	case half == "p":
		hour, c.form = hour%12+12, twelveHour
	case hour == 0 || hour > 12 || lettered || c.offset != "":
		c.form = twentyFourHour
	case digits[0] == '0':
		c.form = padded
	}
	c.at = time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + time.Duration(second)*time.Second
	// What follows "19:30-" is the end of the show, unless it is early enough to be an offset in the Americas.
	if strings.HasPrefix(c.offset, "-") && number(c.offset[1:3]) > max(hour, 10) {
		return c, i18n.Errorf("is a span of time; give only its start")
	}
	return c, nil
}

// offset writes "z", "+01" or "+0100" as RFC 3339 does.
func offset(written string) string {
	switch written {
	case "":
		return ""
	case "z", "utc":
		return "Z"
	}
	digits := strings.ReplaceAll(written, ":", "") + "00"
	return digits[:3] + ":" + digits[3:5]
}

// ParseClock reads a time of day, such as "19:30" or "7:30 pm", as an offset from midnight. Without AM or PM it is on the 24-hour clock.
func ParseClock(written string) (time.Duration, bool) {
	clocks, _ := parseClocks(normalizeTime(written)) // there are none after an error
	if len(clocks) != 1 || clocks[0].offset != "" || clocks[0].at%time.Minute != 0 {
		return 0, false
	}
	return clocks[0].at % midnight, true
}

// ParseShowtimes reads the times of one film on one day, such as "2:45, 5:30, 8:15 pm", as a programme's are read.
// They are offsets from that day's midnight.
func ParseShowtimes(written string) (times []time.Duration, err error) {
	clocks, err := parseClocks(strings.TrimLeft(normalizeTime(written), " ,;"))
	if errors.As(err, new(notATime)) {
		return nil, err
	} else if err != nil {
		return nil, i18n.Errorf("%.60q %v", written, err)
	}
	var style clockStyle
	for _, c := range clocks {
		if c.offset != "" || c.at%time.Minute != 0 {
			return nil, notATime(c.written)
		}
		style.observe(c)
	}
	for i, sure := range style.resolveAMPM(clocks) {
		if !sure {
			return nil, clocks[i].ambiguityError()
		}
		times = append(times, clocks[i].at)
	}
	return times, nil
}
