package team

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var listPage, memberPage, linkPage = newPage("staff"), newPage("member"), newPage("link")

type listView struct {
	Members []staff.Member
	Cinemas cinemaList
	Owner   staff.Member
	// Least is the least role that must have a second factor.
	Least staff.Role
	Rules []factorRule
}

func (p pages) list(c *office.Call, refusal error) error {
	members, listing := p.Staff.List(c.Context(), c.Member.Access())
	cinemas, placing := p.cinemas(c.Context(), c.Member)
	least, reading := p.Staff.FactorRole(c.Context())
	if err := cmp.Or(listing, placing, reading); err != nil {
		return err
	}
	gone := func(m staff.Member) bool { return m.Disabled }
	here := func(m staff.Member) bool { return !m.Disabled }
	members = append(slices.DeleteFunc(slices.Clone(members), gone), slices.DeleteFunc(members, here)...)
	return c.Answer(refusal, listPage, listView{members, cinemas, c.Member, least, factorRules})
}

// memberForm adds a member, or changes one who has an id.
type memberForm struct {
	staff.Member
	// All is the choice of every cinema. Ticking none must never mean that.
	All     bool
	Owner   staff.Member
	Choices cinemaList
	// Edit is set for a member who is stored.
	Edit office.Form
}

var roleDescriptions = map[staff.Role]i18n.Text{
	staff.Door:    i18n.Message("Admits people."),
	staff.Cashier: i18n.Message("Also sells, finds, exchanges and refunds tickets."),
	staff.Manager: i18n.Message("Also sets up cinemas and the programme, overrides the refund policy and reads the reports."),
	staff.Owner:   i18n.Message("Also looks after staff and, with every cinema, payments, keys, backups and privacy."),
}

func (memberForm) Roles() []staff.Role                   { return staff.Roles }
func (memberForm) Description(role staff.Role) i18n.Text { return roleDescriptions[role] }
func (f memberForm) Ticked(id catalog.ID) bool           { return slices.Contains(f.Cinemas, id) }

// fields are those of a stored member.
func (f *memberForm) fields(m staff.Member) office.Form {
	reach := office.Field{Name: "reach", Label: i18n.Message("Every cinema")}
	cinemas := office.Field{Name: "cinema", Label: i18n.Message("Works at"), Text: f.Choices.Of(m).String()}
	if m.Everywhere() {
		reach.Stored = []string{"all"}
	}
	for _, id := range m.Cinemas {
		cinemas.Stored = append(cinemas.Stored, id.String())
	}
	return office.NewForm(
		office.Input("name", i18n.Message("Name"), m.Name), office.Input("email", i18n.Message("Email address or user name"), m.Email),
		office.Input("role", i18n.Message("Role"), string(m.Role)), reach, cinemas)
}

func (f *memberForm) read(values url.Values) error {
	f.Name, f.Email, f.Role = values.Get("name"), values.Get("email"), staff.Role(values.Get("role"))
	f.All, f.Cinemas = values.Get("reach") == "all", nil
	for _, text := range values["cinema"] {
		id, err := catalog.ParseID(text)
		if err != nil {
			return fault.New(fault.Invalid, "one of those cinemas does not exist")
		}
		f.Cinemas = append(f.Cinemas, id)
	}
	switch {
	case f.All && f.Cinemas != nil:
		return fault.New(fault.Invalid, "choose either every cinema or some: both are ticked")
	case !f.All && f.Cinemas == nil:
		return fault.New(fault.Invalid, "tick where they work")
	}
	return nil
}

func (p pages) form(c *office.Call, m staff.Member) (*memberForm, error) {
	cinemas, err := p.cinemas(c.Context(), c.Member)
	return &memberForm{Member: m, All: m.Everywhere(), Owner: c.Member, Choices: cinemas}, err
}

// onMember gives a handler the form of the member in the address, who must be among the owner's staff.
func (p pages) onMember(handle func(*office.Call, *memberForm) error) func(*office.Call) error {
	return func(c *office.Call) error {
		id, _ := catalog.ParseID(c.PathValue("member")) // zero, which nobody has, for what is no id
		m, err := p.Staff.Find(c.Context(), c.Member.Access(), id)
		if err != nil {
			return err
		}
		f, err := p.form(c, m)
		if err != nil {
			return err
		}
		f.Edit = f.fields(m)
		return handle(c, f)
	}
}

func (p pages) addForm(c *office.Call) error {
	f, err := p.form(c, staff.Member{Role: staff.Cashier})
	if err != nil {
		return err
	}
	f.All = len(f.Choices) == 0
	if len(f.Choices) == 1 {
		f.Cinemas = []catalog.ID{f.Choices[0].ID}
	}
	return c.Page(memberPage, f)
}

func (p pages) add(c *office.Call) error {
	f, err := p.form(c, staff.Member{})
	if err != nil {
		return err
	}
	var link staff.Link
	err = f.read(c.PostForm)
	if err == nil {
		link, err = p.Staff.Invite(c.Context(), c.Member, f.Member)
	}
	if err != nil {
		return c.Refuse(err, memberPage, f)
	}
	c.SetOutcome("Added: %s · %s", link.Member.Name, f.Choices.Standing(link.Member))
	return showLink(c, link, false)
}

func (pages) changeForm(c *office.Call, f *memberForm) error { return c.Page(memberPage, f) }

func (p pages) change(c *office.Call, f *memberForm) error {
	link, err := p.Staff.Change(c.Context(), c.Member, f.ID, func(m *staff.Member) error {
		f.Edit = f.fields(*m)
		conflict := f.Edit.Merge(c.PostForm)
		mistake := f.read(f.Edit.Values)
		*m = f.Member
		return cmp.Or(conflict, mistake)
	})
	if err != nil {
		return c.Refuse(err, memberPage, f)
	}
	m, to := link.Member, staffPath
	if link.URL != "" {
		c.SetOutcome("Saved, and needs a new password: %s · %s", m.Name, f.Choices.Standing(m))
		return showLink(c, link, true)
	}
	if m.ID == c.Member.ID && m.Role != staff.Owner {
		to = office.AccountPath
	}
	return c.Done(to, "Saved: %s · %s", m.Name, f.Choices.Standing(m))
}

func (p pages) newLink(reset staff.Reset) func(*office.Call) error {
	return p.onMember(func(c *office.Call, f *memberForm) error {
		link, err := p.Staff.NewLink(c.Context(), c.Member, f.ID, reset)
		if err != nil {
			return c.Refuse(err, memberPage, f)
		}
		c.SetOutcome("For %s", f.Name)
		return showLink(c, link, false)
	})
}

// showLink answers the form itself, since a redirect would have to carry the secret.
func showLink(c *office.Call, link staff.Link, widened bool) error {
	return c.Page(linkPage, struct {
		staff.Link
		Clock   *catalog.Cinema
		Widened bool
	}{link, clockOf(c), widened})
}

func (p pages) setDisabled(disabled bool) func(*office.Call) error {
	return p.onMember(func(c *office.Call, f *memberForm) error {
		if _, err := p.Staff.Disable(c.Context(), c.Member, f.ID, disabled); err != nil {
			return c.Refuse(err, memberPage, f)
		}
		if disabled {
			return c.Done(staffPath, "%s is disabled, and signed out everywhere", f.Name)
		}
		return c.Done(staffPath, "%s can sign in again", f.Name)
	})
}

// clockOf is the cinema whose time a page goes by. Before there is one, that is UTC.
func clockOf(c *office.Call) *catalog.Cinema {
	return cmp.Or(c.MenuCinema(), &catalog.Cinema{Zone: time.UTC})
}
