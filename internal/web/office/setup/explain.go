package setup

import (
	"errors"
	"fmt"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// refuse shows a form again, with each problem in a manager's words above it and beside its field.
func (f form) refuse(c *office.Call, err error, page *web.Page, view any) error {
	if f == nil {
		return err
	}
	if problems, ok := errors.AsType[catalog.Problems](err); ok {
		var explained catalog.Problems
		for _, p := range problems {
			explained.Add("", "%s", f.explain(p))
		}
		err = explained
	}
	return c.Refuse(err, page, view)
}

func (f form) explain(p catalog.Problem) string {
	at, label := f.find(p.Field)
	message := p.Message
	if rest, named := strings.CutPrefix(message, p.Field+" "); named && at != nil {
		if message = label + " " + rest; rest[0] == '"' {
			message = label + ": " + rest
		}
	}
	message = display.Label(message) + "."
	if at != nil {
		at.Errors = append(at.Errors, message)
	}
	return message
}

// find returns the input that a problem's path leads to, and what to call it.
func (f form) find(path string) (at *field, label string) {
	for one := range f.fields() {
		for i, row := range one.Rows() {
			for _, cell := range row {
				if cell.Name == path {
					return cell, fmt.Sprintf("%s, row %d: “%s”", one.Label, i+1, cell.Label)
				}
			}
		}
		if one.Name == path {
			return one, "“" + one.Label + "”"
		}
		if entry, within := strings.CutPrefix(path, one.Name+"."); within && one.list != nil {
			return one, fmt.Sprintf("%s: “%s”", one.Label, entry)
		}
	}
	return nil, ""
}
