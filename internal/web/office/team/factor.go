package team

import (
	"html/template"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var enrolPage, recoveryPage = newPage("enrol"), newPage("recovery")

type enrolView struct {
	staff.Visit
	// URL is trusted, since its scheme would otherwise be refused in a link.
	URL    template.URL
	Secret string
	Next   string
}

// QR is the address as the function qr takes it.
func (v enrolView) QR() string { return string(v.URL) }

func (p pages) enrolView(c *office.Call) (enrolView, error) {
	authenticator, err := p.Staff.NewAuthenticator(c.Visit, c.SiteName())
	var groups []string
	for group := range slices.Chunk([]byte(authenticator.Secret), 4) {
		groups = append(groups, string(group))
	}
	return enrolView{c.Visit, template.URL(authenticator.URL), strings.Join(groups, " "), next(c)}, err
}

func (p pages) enrol(c *office.Call, view enrolView) error {
	codes, err := p.Staff.Enrol(c.Context(), c.Visit, c.PostFormValue("code"))
	if err != nil {
		return c.Refuse(err, enrolPage, view)
	}
	return c.Page(recoveryPage, recoveryView{Codes: codes, Next: view.Next, Enrolled: true})
}

// recoveryView answers the form itself, since a redirect would have to carry the codes.
type recoveryView struct {
	Codes    []string
	Next     string
	Enrolled bool
}

func (p pages) newRecoveryCodes(c *office.Call) error {
	codes, err := p.Staff.NewRecoveryCodes(c.Context(), c.Visit)
	if err != nil {
		return err
	}
	return c.Page(recoveryPage, recoveryView{Codes: codes, Next: office.AccountPath})
}

func (p pages) removeFactor(c *office.Call) error {
	if err := p.Staff.RemoveFactor(c.Context(), c.Visit); err != nil {
		return err
	}
	return c.Done(office.AccountPath, "Your second factor is off")
}

// factorRule is a choice of who must have a second factor.
type factorRule struct {
	Least staff.Role
	Name  i18n.Text
}

var factorRules = []factorRule{
	{"", i18n.Message("Nobody")},
	{staff.Owner, i18n.Message("Owners")},
	{staff.Manager, i18n.Message("Owners and managers")},
	{staff.Cashier, i18n.Message("Owners, managers and cashiers")},
	{staff.Door, i18n.Message("Everybody")},
}

func (p pages) requireFactor(c *office.Call) error {
	least := staff.Role(c.PostFormValue("least"))
	if err := p.Staff.RequireFactor(c.Context(), c.Member, least); err != nil {
		return p.list(c, err)
	}
	rule := factorRules[slices.IndexFunc(factorRules, func(r factorRule) bool { return r.Least == least })]
	return c.Done(staffPath, "Must have a second factor: %s", rule.Name)
}
