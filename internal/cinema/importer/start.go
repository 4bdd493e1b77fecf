package importer

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// maxMoment is in bytes, and has room for a day's list of times.
const maxMoment = 400

var (
	dateAndClock = regexp.MustCompile(`^(.*?\d\.?)(?:t|,? (?:(?:at|um|à|às|a las|ore|om|-|–|@) )?)(` + clockPattern + `)$`)
	serialNumber = regexp.MustCompile(`^\d{5}\b`)
	// savedMidnight is how a spreadsheet may end a date that has no time.
	savedMidnight = regexp.MustCompile(`[ t](?:0?0:00(?::00(?:\.0+)?)?|12:00(?::00)? am)$`)

	errNoStart = i18n.Errorf(`is not a date and time such as "2031-01-23 17:30"`)
)

// moment is a day with one or more times.
type moment struct {
	day    time.Time
	clocks []clock
	// apart is set if the day had a cell of its own.
	apart bool
}

// parseMoment reads a date and its times from one cell, or from several of which the first is the date. Any may be empty.
func parseMoment(opts Options, cells ...string) (moment, error) {
	cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
	written := strings.Join(cells, " ")
	if written == "" {
		return moment{}, i18n.Errorf("is missing")
	}
	m, err := splitMoment(opts, cells, written)
	if errors.As(err, new(notATime)) {
		err = errNoStart
	}
	if err != nil {
		return m, i18n.Errorf("%.60q %v", written, err)
	}
	return m, nil
}

func splitMoment(opts Options, cells []string, written string) (m moment, err error) {
	if wall, err := time.Parse(walltime.Layout, written); err == nil && wall.Hour() > 12 { // most are, and need no patterns
		day := wall.Truncate(midnight)
		return moment{day: day, clocks: []clock{{at: wall.Sub(day), form: twentyFourHour}}}, nil
	}
	var date, times string
	switch {
	case len(written) > maxMoment:
		return m, errNoStart
	case serialNumber.MatchString(written):
		return m, i18n.Errorf("is a spreadsheet's number for a date; format the cells as dates before saving, or import the .xlsx")
	case len(cells) > 1:
		date, times, m.apart = savedMidnight.ReplaceAllString(normalizeTime(cells[0]), ""), normalizeTime(strings.Join(cells[1:], " ")), true
	default:
		parts := dateAndClock.FindStringSubmatch(westernDate(normalizeTime(written)))
		if parts == nil {
			return m, errNoStart
		}
		date, times = parts[1], parts[2]
	}
	m.clocks, err = parseClocks(times)
	if err != nil {
		return m, err
	}
	if len(m.clocks) == 0 {
		return m, errNoStart
	}
	m.day, err = parseDate(date, opts)
	return m, err
}

// on writes a time on a day as [catalog.Screening] has its start.
func (c clock) on(day time.Time) string { return walltime.Write(day.Add(c.at)) + c.offset }

// parseOnSale reads when sales begin. A date alone is its midnight.
func parseOnSale(opts Options, written string) (string, error) {
	m, err := parseMoment(opts, written)
	if errors.Is(err, errNoStart) {
		m, err = parseMoment(opts, written, "00:00")
		if errors.Is(err, errNoSuchDate) || errors.Is(err, errNoStart) {
			err = i18n.Errorf("%.60q %v", written, errNoStart)
		}
	}
	if err != nil {
		return "", err
	}
	c := m.clocks[0]
	if c.form == bare && c.at < opening {
		return "", c.ambiguityError()
	}
	return c.on(m.day), nil
}
