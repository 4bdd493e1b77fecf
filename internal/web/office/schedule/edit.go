package schedule

import (
	"fmt"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/web/office"
)

var editPage, deletePage = newPage("edit"), newPage("delete")

type editView struct {
	details
	// Edit has the same values as the details' Form.
	Edit                 office.Form
	Show                 *catalog.Show
	Path                 string
	Cancelled, HadBuyers bool
	Panels               []panel
}

// storedShow leaves out the films that the form suggests.
func (p pages) storedShow(c *office.Call) (editView, error) {
	stored, err := p.Programme.Editable(c.Context(), c.Show.ID)
	if err != nil {
		return editView{}, err
	}
	form := showForm(c.Cinema, catalog.Screening{Movie: stored.Movie.Title, Details: stored.Details, Opening: stored.Opening})
	return editView{
		details: details{Cinema: c.Cinema, Form: form.Values}, Edit: form,
		Show: c.Show, Path: office.ShowPath(c.Show.ID), Cancelled: stored.Cancelled, HadBuyers: stored.HadBuyers,
	}, nil
}

func (p pages) editView(c *office.Call) (editView, error) {
	v, err := p.storedShow(c)
	if err == nil {
		v.details, err = p.details(c, v.Form)
	}
	return v, err
}

func (p pages) editForm(c *office.Call) error {
	v, err := p.editView(c)
	if err != nil {
		return err
	}
	return c.Page(editPage, v)
}

func (p pages) edit(c *office.Call) error {
	v, err := p.editView(c)
	if err != nil {
		return err
	}
	edited, err := p.Programme.EditShow(c.Context(), c.Show.ID, func(s *catalog.Screening) error {
		v.Edit = showForm(c.Cinema, *s)
		v.Form = v.Edit.Values
		if err := v.Edit.Merge(c.PostForm); err != nil {
			return err
		}
		return v.read(s).Err()
	})
	if err != nil {
		v.Panels = preview(c.Cinema, edited.Timetable)
		return c.Refuse(err, editPage, v)
	}
	if edited.Shows.Updated == 0 {
		return c.Done(weekOfShow(c), "Nothing was changed.")
	}
	return c.Done(weekOfShow(c), "Changed %s.", strings.TrimPrefix(edited.Changes[0], ": "))
}

func (p pages) confirmDelete(c *office.Call) error {
	v, err := p.storedShow(c)
	if err != nil {
		return err
	}
	return c.Page(deletePage, v)
}

func (p pages) delete(c *office.Call) error {
	if err := p.Programme.DeleteShow(c.Context(), c.Show.ID); err != nil {
		return err
	}
	name := fmt.Sprintf("%.100s (%s, %s)", c.Show.Movie.Title, display.Where(c.Show), display.ShortWhen(c.Cinema, c.Show.Start))
	return c.Done(weekOfShow(c), "Deleted %s.", name)
}

func weekOfShow(c *office.Call) string { return weekPath(c.Cinema, c.Cinema.BusinessDay(c.Show.Start)) }
