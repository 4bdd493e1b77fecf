package importer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// invisibles come along when text is pasted or files are joined, and would make two names of one.
var invisibles = strings.NewReplacer("\u200b", "", "\ufeff", "", "\u00ad", "")

// Tidy is [names.Tidy] for text that may have been pasted.
func Tidy(cell string) string {
	if tidy := names.Tidy(invisibles.Replace(cell)); tidy != cell {
		return tidy
	}
	return cell // and not a copy, since many cells may share it
}

// SplitTags reads a list of tags.
func SplitTags(cell string) (tags []string) {
	for tag := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(names.TagSeparators, r) }) {
		tag = strings.TrimSpace(tag)
		if tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}

var (
	unknownLengths = []string{"", "-", "–", "—", "?", "n/a", "na", "#n/a", "null", "none", "tba", "tbc", "tbd"}
	plainMinutes   = regexp.MustCompile(`^()(\d{1,6})(?:[.,]00?)? ?(?:m|mins?\.?|minutes|')?$`)
	hoursMinutes   = regexp.MustCompile(`^(\d\d?)(?::([0-5]\d)(?::00)?| ?(?:h|hrs?|hours?) ?(?:([0-5]?\d) ?(?:m|mins?|minutes)?)?)$`)
)

// ParseMinutes reads a running time such as "118", "118 min", "1:58" or "1h 58m". Zero is an unknown one.
func ParseMinutes(cell string) (int, error) {
	text := strings.ToLower(plainNumber(cell))
	if slices.Contains(unknownLengths, text) {
		return 0, nil
	}
	for _, pattern := range []*regexp.Regexp{plainMinutes, hoursMinutes} {
		if parts := pattern.FindStringSubmatch(text); parts != nil {
			return number(parts[1])*60 + number(strings.Join(parts[2:], "")), nil
		}
	}
	return 0, i18n.Errorf("%.40q is not a whole number of minutes", cell)
}

// parseAnswer reads yes and no as a spreadsheet or a person writes them.
func parseAnswer(text string) (yes, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	yes = slices.Contains([]string{"true", "yes", "y", "on", "1", "x"}, text)
	return yes, yes || slices.Contains([]string{"false", "no", "n", "off", "0"}, text)
}

// readOpening reads the two values that a movie and a programme's row share. Either may be empty.
func (r *reader) readOpening(onSale, waitingRoom string, refuse func(key, message string, args ...any)) (o catalog.Opening) {
	if onSale != "" {
		var err error
		o.OnSale, err = parseOnSale(r.opts, onSale)
		if err != nil {
			refuse(onSaleColumn, "%v", err)
		}
	}
	if yes, ok := parseAnswer(waitingRoom); ok {
		o.WaitingRoom = &yes
	} else if waitingRoom != "" {
		refuse(roomColumn, "must be true or false, or yes or no, not %.40q", waitingRoom)
	}
	return o
}

var exponent = regexp.MustCompile(`^\d(\.\d{1,14})?[eE][-+]?0?\d$`)

// plainNumber writes full-width digits, and a spreadsheet's "9.50E+00", as most people would.
func plainNumber(cell string) string {
	cell = width.Fold.String(cell)
	if !exponent.MatchString(cell) {
		return cell
	}
	value, _ := strconv.ParseFloat(cell, 64) // the pattern has matched, and fifteen digits survive
	return amounts.Exact(value)
}

// number reads digits that a pattern has matched. None are zero.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
