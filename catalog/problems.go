package catalog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// A listing of problems stays readable, and one mistake on every row does not hide the others.
const (
	maxListed      = 100
	maxListedAlike = 10
)

// Problem is one thing wrong with [Changes].
type Problem struct {
	// Source is that of the item at fault, as "week.csv:12".
	Source string
	// Field is the path to the value within the item, as "surcharges.1.percent" for the first
	// surcharge or "screens.2.plan.3" for the third line of a plan. It may be empty.
	Field string
	// Message begins with Field where it is about that value alone, so that a form can put its own label there.
	Message string

	// wording is a pointer so that problems stay comparable.
	wording *fault.Error
}

// NewProblem returns a problem with a formatted message.
func NewProblem(source, field, message string, args ...any) Problem {
	wording := fault.New(fault.Invalid, message, args...)
	return Problem{source, field, wording.Message, wording}
}

// FieldProblem is NewProblem for a message that follows the field's name, as "is missing" does.
func FieldProblem(source, field, message string, args ...any) Problem {
	return NewProblem(source, field, "%s", i18n.Join([]i18n.Text{i18n.Raw(strings.ToValidUTF8(field, "?")), i18n.Message(message, args...)}, " "))
}

// Parts returns the format and the arguments of the message, by which it is translated.
func (p Problem) Parts() (format string, args []any) {
	if p.wording == nil || p.wording.Message != p.Message {
		return "%s", []any{p.Message}
	}
	return p.wording.Parts()
}

func (p Problem) String() string { return p.in(i18n.Source) }

func (p Problem) in(l *i18n.Language) string {
	if p.Source == "" {
		return i18n.Of(p).In(l)
	}
	return p.Source + ": " + i18n.Of(p).In(l)
}

// place splits the source into its file and line.
func (p Problem) place() (file string, line int) {
	colon := strings.LastIndexByte(p.Source, ':')
	if line, err := strconv.Atoi(p.Source[colon+1:]); colon >= 0 && err == nil {
		return p.Source[:colon], line
	}
	return p.Source, 0
}

// Problems is everything wrong with [Changes]. As an error it is [fault.Invalid].
type Problems []Problem

// Add records a problem with a formatted message.
func (p *Problems) Add(source, message string, args ...any) {
	*p = append(*p, NewProblem(source, "", message, args...))
}

// Full reports whether there are so many that looking for more would only take time and memory.
func (p Problems) Full() bool {
	const enough = 10_000
	return len(p) >= enough
}

// Err returns nil if there are no problems, and otherwise the problems, file by file in the order of their lines.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	files := map[string]int{}
	for i, problem := range slices.Backward(p) {
		file, _ := problem.place()
		files[file] = i
	}
	return Problems(slices.SortedStableFunc(slices.Values(p), func(a, b Problem) int {
		fileA, lineA := a.place()
		fileB, lineB := b.place()
		return cmp.Or(cmp.Compare(files[fileA], files[fileB]), cmp.Compare(lineA, lineB))
	}))
}

func (p Problems) Error() string { return strings.Join(p.Lines(), "\n  ") }

// Lines words a lone problem, or else says how many there are and lists them.
func (p Problems) Lines() []string { return p.LinesIn(i18n.Source) }

// LinesIn is Lines for Usher's own pages.
func (p Problems) LinesIn(l *i18n.Language) []string {
	if len(p) == 1 {
		return []string{p[0].in(l)}
	}
	var listed []string
	alike := map[string]int{}
	for _, problem := range p {
		if len(listed) == maxListed {
			break
		}
		alike[problem.Message]++
		if alike[problem.Message] <= maxListedAlike {
			listed = append(listed, problem.in(l))
		}
	}
	if more := len(p) - len(listed); more > 0 {
		listed = append(listed, l.T("and %d more", more))
	}
	return slices.Insert(listed, 0, l.N(len(p), "%d problem:", "%d problems:", len(p)))
}

// Unwrap returns the same text as a [fault.Error].
func (p Problems) Unwrap() error {
	return fault.New(fault.Invalid, "%s", i18n.Text(func(l *i18n.Language) string { return strings.Join(p.LinesIn(l), "\n  ") }))
}
