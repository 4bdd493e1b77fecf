package importer

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

var (
	eastAsianDate = regexp.MustCompile(`(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일号]? ?(?:[日月火水木金土]曜日?|(?:星期|周)\p{Han}|\p{Hangul}요일)?`)
	weekdayAfter  = regexp.MustCompile(` ?\(\pL+\.?\)`)
	firstWord     = regexp.MustCompile(`^(\pL+)(?:-feira)?\.?,? ?(?:(?:the|den|le) )?`)
	ordinalEnding = regexp.MustCompile(`(\d)(?:st|nd|rd|th|er)\b`)
	numericDate   = regexp.MustCompile(`^(\d{1,4})([-/.]) ?(\d\d?)[-/.] ?(\d{1,4})\.?$`)
	dateMarks     = strings.NewReplacer(",", " ", ".", " ", "-", " ", "/", " ", " de ", " ", " of ", " ")
	namedMonths   = []string{"2 Jan 2006", "Jan 2 2006", "2006 Jan 2", "2 Jan 06", "20060102"}
	dateOrders    = []string{"dmy", "mdy", "ymd"}

	errNoSuchDate = i18n.Errorf(`has no date that the calendar knows; write it as "2031-01-23"`)
)

// westernDate rewrites the "2031年2月14日(金)" in a text as "2031-2-14".
func westernDate(text string) string {
	if strings.ContainsAny(text, "(年년") {
		text = Tidy(eastAsianDate.ReplaceAllString(weekdayAfter.ReplaceAllString(text, " "), "$1-$2-$3 "))
	}
	return text
}

// parseDate reads a date in lower case. A weekday before it must be the right one.
func parseDate(written string, opts Options) (time.Time, error) {
	if day, err := time.Parse(time.DateOnly, written); err == nil {
		return day, nil
	}
	written = westernDate(written)
	day, err := parseBareDate(written, opts)
	word := firstWord.FindStringSubmatch(written) // "mar" begins both March and a Tuesday
	if err == nil || word == nil || weekdaysCalled(word[1]) == nil {
		return day, err
	}
	day, err = parseBareDate(written[len(word[0]):], opts)
	if err == nil && !weekdaysCalled(word[1])[int(day.Weekday())] {
		return day, i18n.Errorf("has the wrong weekday or the wrong date, since %s is a %s", i18n.Time(day, "2 January 2006"), i18n.Weekday(day.Weekday()))
	}
	return day, err
}

func parseBareDate(written string, opts Options) (time.Time, error) {
	if parts := numericDate.FindStringSubmatch(written); parts != nil {
		return parseNumericDate(parts, opts)
	}
	words := strings.Fields(dateMarks.Replace(ordinalEnding.ReplaceAllString(written, "$1")))
	for i, word := range words {
		if month := monthCalled(word); month != 0 {
			words[i] = month.String()[:3]
		}
	}
	for _, layout := range namedMonths {
		if day, err := time.Parse(layout, strings.Join(words, " ")); err == nil {
			return day, nil
		}
	}
	return time.Time{}, errNoSuchDate
}

// dateReadings has the day that a match of numericDate is in each order that makes a date of it.
func dateReadings(parts []string) map[string]time.Time {
	numbers, days := []string{parts[1], parts[3], parts[4]}, map[string]time.Time{}
	for _, order := range dateOrders {
		part := func(letter string) string { return numbers[strings.Index(order, letter)] }
		year := part("y")
		if len(year) == 2 {
			year = "20" + year
		}
		if day, err := time.Parse("2006-1-2", year+"-"+part("m")+"-"+part("d")); err == nil {
			days[order] = day
		}
	}
	return days
}

// parseNumericDate takes three numbers in the given order, or else in the only one that makes a date of them, or of all in their file.
func parseNumericDate(parts []string, opts Options) (time.Time, error) {
	readings := dateReadings(parts)
	if opts.DateOrder != "" && len(parts[1]) < 4 {
		day, ok := readings[opts.DateOrder]
		if !ok {
			return day, i18n.Errorf("is not a date in %s", opts.chosenOrder())
		}
		return day, nil
	}
	days := daysIn(readings, dateOrders)
	if len(days) > 1 && opts.ordersOfFile != nil {
		if inFileOrder := daysIn(readings, opts.ordersOfFile()[parts[2]]); len(inFileOrder) == 1 {
			days = inFileOrder
		}
	}
	switch len(days) {
	case 0:
		return time.Time{}, errNoSuchDate
	case 1:
		return days[0], nil
	}
	return time.Time{}, i18n.Errorf("is ambiguous, since it could be %s or %s; %s",
		i18n.Time(days[0], "2 January 2006"), i18n.Time(days[1], "2 January 2006"), opts.Names.dateOrderRemedy())
}

// daysIn lists the different days among the readings in some orders.
func daysIn(readings map[string]time.Time, orders []string) (days []time.Time) {
	for _, order := range orders {
		if day, ok := readings[order]; ok && !slices.Contains(days, day) {
			days = append(days, day)
		}
	}
	return days
}

// dateInText finds a date that does not begin with four digits.
var dateInText = regexp.MustCompile(`(?:^|[^-/.\d])(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d?)`)

// inferDateOrders finds, once it is asked, the orders in which all dates among some texts can be read.
// Dates with different separators may have different authors, so each separator has its own.
func inferDateOrders(texts iter.Seq[string]) func() map[string][]string {
	return sync.OnceValue(func() map[string][]string {
		orders := map[string][]string{"-": slices.Clone(dateOrders), "/": slices.Clone(dateOrders), ".": slices.Clone(dateOrders)}
		for text := range texts {
			parts := dateInText.FindStringSubmatch(text)
			if parts == nil {
				continue
			}
			if possible := slices.Collect(maps.Keys(dateReadings(parts))); len(possible) > 0 {
				orders[parts[2]] = slices.DeleteFunc(orders[parts[2]], func(order string) bool { return !slices.Contains(possible, order) })
			}
		}
		return orders
	})
}

// The names of the weekdays from Sunday, and of the months, without accents: in English, German, French,
// Spanish, Italian, Portuguese, Dutch, Swedish, and Danish or Norwegian.
var (
	weekdayNames = byBeginning(
		"sunday monday tuesday wednesday thursday friday saturday", "sun mon tues weds thurs fri sat",
		"sonntag montag dienstag mittwoch donnerstag freitag samstag", "dimanche lundi mardi mercredi jeudi vendredi samedi",
		"domingo lunes martes miercoles jueves viernes sabado", "domenica lunedi martedi mercoledi giovedi venerdi sabato",
		"domingo segunda terca quarta quinta sexta sabado", "zondag maandag dinsdag woensdag donderdag vrijdag zaterdag",
		"sondag mandag tisdag onsdag torsdag fredag lordag", "sondag mandag tirsdag onsdag torsdag fredag lordag",
	)
	monthNames = byBeginning(
		"january february march april may june july august september october november december",
		"januar februar marz april mai juni juli august september oktober november dezember",
		"janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre", //nolint:misspell // French
		"enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
		"gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
		"janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
		"januari februari maart april mei juni juli augustus september oktober november december",
		"januari februari mars april maj juni juli augusti september oktober november desember",
		"jan feb mrz", "jan feb mrt",
	)
)

// byBeginning gives, for each way to shorten a word to two letters or more, the places in their lists of the words that it could be.
func byBeginning(lists ...string) map[string]map[int]bool {
	places := map[string]map[int]bool{}
	for _, list := range lists {
		for place, word := range strings.Fields(list) {
			for length := 2; length <= len(word); length++ {
				if places[word[:length]] == nil {
					places[word[:length]] = map[int]bool{}
				}
				places[word[:length]][place] = true
			}
		}
	}
	return places
}

// weekdaysCalled has the weekdays that a word stands for in one language or another.
func weekdaysCalled(word string) map[int]bool { return weekdayNames[names.SearchKey(word)] }

// monthCalled is zero unless the word is the same month in every language that has it.
func monthCalled(word string) time.Month {
	months := monthNames[names.SearchKey(word)]
	for place := range months {
		if len(months) == 1 {
			return time.Month(place + 1)
		}
	}
	return 0
}
