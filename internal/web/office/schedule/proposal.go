package schedule

import (
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// proposal is what a form would add, or has added.
type proposal struct {
	catalog.Report
	Panels []panel
	// Checked is set if the shows can be added, and Done once they are.
	Checked, Done bool
}

func mark(note string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(note))) }

// Seen goes into the form, to say which notes were on its page.
func (p proposal) Seen() string {
	var marks []string
	for _, note := range p.Notes {
		marks = append(marks, mark(note))
	}
	return strings.Join(marks, " ")
}

// propose adds shows, unless only a preview is wanted or there is a note that the manager has not yet seen.
func propose(c *office.Call, add func(dryRun bool) (programme.Proposal, error)) (proposal, error) {
	tried, err := add(true)
	seen := c.PostFormValue("seen")
	unseen := slices.ContainsFunc(tried.Notes, func(note string) bool { return !strings.Contains(seen, mark(note)) })
	if err == nil && c.Method == http.MethodPost && !c.PostForm.Has("preview") && !unseen {
		if tried, err = add(false); err == nil {
			return proposal{Report: tried.Report, Done: true}, nil
		}
	}
	c.SetOutcome("Previewed, and added nothing")
	return proposal{Report: tried.Report, Panels: preview(c.Cinema, tried.Timetable), Checked: err == nil}, briefly(err)
}

// briefly sums up many clashes, which the timeline shows better than a list can.
func briefly(err error) error {
	problems, _ := errors.AsType[catalog.Problems](err)
	if len(problems) < 2 || slices.ContainsFunc(problems, func(p catalog.Problem) bool { return p.Field != programme.ClashField }) {
		return err
	}
	return fault.New(fault.Invalid, "nothing was added, since that would make %d clashes. Change the times, or leave out the shows that clash. The first: %s",
		len(problems), problems[0].Message)
}

// Outcome counts the shows, as in "7 shows, beside 2 already in the programme".
func (p proposal) Outcome() string {
	if p.Shows.Unchanged == 0 {
		return web.Count(p.Shows.Added, "show")
	}
	return fmt.Sprintf("%s, beside %d already in the programme", web.Count(p.Shows.Added, "show"), p.Shows.Unchanged)
}
