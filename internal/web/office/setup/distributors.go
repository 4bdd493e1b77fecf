package setup

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

const distributorsPath = filmsPath + "/distributors"

var distributorsPage = newPage("distributors")

func (p pages) distributorRoutes() []office.Route {
	return []office.Route{
		{Pattern: "GET " + distributorsPath, Handle: office.View(distributorsPage, p.distributorsView)},
		{
			Pattern: "POST " + distributorsPath, Action: "Change a distributor's addresses",
			Handle: web.Load(p.distributorsView, p.saveDistributor),
		},
	}
}

// distributorsView is the list, or the form of the one that the address names.
type distributorsView struct {
	All  []catalog.Distributor
	Name string
	Form form
}

// PathOf is the address of a distributor's form.
func (distributorsView) PathOf(name string) string {
	return distributorsPath + "?name=" + url.QueryEscape(name)
}

func distributorForm(d *catalog.Distributor) form {
	emails := lines("emails", i18n.Message("Email addresses"), &d.Emails).hint("One to a line. Each gets the returns for this distributor’s films.")
	return form{{Fields: []*field{emails}}}
}

func (p pages) distributorsView(c *office.Call) (v distributorsView, err error) {
	if c.FormValue("name") == "" {
		v.All, err = p.Programme.Distributors(c.Context())
		return v, err
	}
	distributor, err := p.Programme.Distributor(c.Context(), c.FormValue("name"))
	return distributorsView{Name: distributor.Name, Form: distributorForm(&distributor)}, err
}

func (p pages) saveDistributor(c *office.Call, v distributorsView) error {
	report, err := p.Programme.EditDistributor(c.Context(), v.Name, editing(c, &v.Form, distributorForm))
	if err != nil {
		return v.Form.refuse(c, err, distributorsPage, v)
	}
	return done(c, distributorsPath, v.Form.savedFor(v.Name), report)
}

func termsSections(t *catalog.Terms) []section {
	return []section{
		{
			Title: i18n.Message("Rental terms"), Fields: []*field{sliceOf("rental", i18n.Message("Rental terms"), &t.Rental, rentalCells)},
			Hint: sentences(i18n.Message("What the distributor gets. One row is enough, unless a cinema, a currency or a later run has other terms."),
				i18n.Message("A guarantee is the least that each cinema pays for the run.")),
		},
		{
			Title: i18n.Message("Double bill or programme of shorts"), Fields: []*field{sliceOf("films", i18n.Message("Films"), &t.Films, billCells)},
			Hint: i18n.Message("If this title is several films, name them here. They share its gross, and each has its own distributor and terms."),
		},
	}
}

func rentalCells(r *catalog.Rental) []*field {
	currency := currencyCode(r.Currency, func(to string) { r.Currency = to }).placeholder("Any")
	currency.Required = false
	return []*field{
		weeklyPercents(&r.Percent), currency,
		money("minimum_guarantee", i18n.Message("Minimum guarantee"), &r.MinimumGuarantee, &r.Currency, "").symbol(""),
		date("from", i18n.Message("Run begins"), &r.From), text("cinema", i18n.Message("Only at"), &r.Cinema).placeholder("Any cinema"),
	}
}

// digitsAroundComma could be one number or two.
var digitsAroundComma = regexp.MustCompile(`\d,\d`)

func weeklyPercents(percents *[]catalog.Percent) *field {
	var written []string
	for _, p := range *percents {
		written = append(written, writeNumber(float64(p)))
	}
	f := text("percent", i18n.Message("Percent by week"), new(strings.Join(written, ", "))).placeholder("Such as 50, 40, 35")
	return f.then(func(typed string) error {
		*percents = nil
		for word := range strings.FieldsFuncSeq(typed, func(r rune) bool { return strings.ContainsRune(" ,;/%", r) }) {
			percent, err := amounts.ParsePercent(word)
			if err != nil || digitsAroundComma.MatchString(typed) {
				return fault.New(fault.Invalid, "must be like “50, 42.5, 35”, with a space between weeks and a point before decimals")
			}
			*percents = append(*percents, catalog.Percent(percent))
		}
		return nil
	})
}

func billCells(f *catalog.BillFilm) []*field {
	return []*field{
		text("title", i18n.Message("Film"), &f.Title).required(),
		count("share", i18n.Message("Share, in percent or minutes"), &f.Share).placeholder("Equal"),
	}
}
