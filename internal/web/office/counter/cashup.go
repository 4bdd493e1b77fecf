package counter

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var cashUpPage = newPage("cashup")

type cashUpView struct {
	office.Days
	Cinema         *catalog.Cinema
	Drawers        []*till.Drawer
	Names          map[catalog.ID]string
	Float, Counted string
}

// Tender names a tender.
func (cashUpView) Tender(tender string) i18n.Text { return tenderName(tender) }

// Difference says by how much a counted drawer is over or short.
func (v cashUpView) Difference(d *till.Drawer) i18n.Text {
	switch over := d.Over(); {
	case over > 0:
		return i18n.Message("%s over|too much cash in a drawer", v.Cinema.FormatMoney(over))
	case over < 0:
		return i18n.Message("%s short|too little cash in a drawer", v.Cinema.FormatMoney(-over))
	}
	return i18n.Message("Balances|a drawer has the right amount")
}

// renderCashUp shows a cashier their own drawer, and a manager all.
func (s counter) renderCashUp(c *office.Call, refusal error) error {
	date, err := c.Day("day")
	if err != nil {
		return err
	}
	view := cashUpView{Days: c.Days(date), Cinema: c.Cinema, Float: c.PostFormValue("float"), Counted: c.PostFormValue("counted")}
	view.Drawers, err = s.Till.CashUp(c.Context(), c.Cinema, date)
	if err != nil {
		return err
	}
	view.Drawers = slices.DeleteFunc(view.Drawers, func(d *till.Drawer) bool { return d.Staff != c.Member.ID && !c.Member.Is(staff.Manager) })
	if c.Method != http.MethodPost {
		view.Float = floatOf(c, view.Drawers)
	}
	view.Names, err = s.Staff.Names(c.Context())
	if err != nil {
		return err
	}
	return c.Answer(refusal, cashUpPage, view)
}

// floatOf writes the float that the member gave with their last count, if there is one.
func floatOf(c *office.Call, drawers []*till.Drawer) string {
	for _, d := range drawers {
		if d.Staff == c.Member.ID && d.Count != nil {
			return amounts.Write(d.Count.Float, c.Cinema.Currency)
		}
	}
	return ""
}

func (s counter) count(c *office.Call, date catalog.Day) error {
	drawers, err := s.Till.CashUp(c.Context(), c.Cinema, date)
	if err != nil {
		return err
	}
	float, badFloat := amounts.Parse(cmp.Or(c.PostFormValue("float"), floatOf(c, drawers), "0"), c.Cinema.Currency, c.Cinema.Locale)
	counted, badCount := amounts.Parse(c.PostFormValue("counted"), c.Cinema.Currency, c.Cinema.Locale)
	err = cmp.Or(badFloat, badCount)
	if err == nil {
		err = s.Till.Count(c.Context(), c.Cinema, date, till.DrawerCount{Staff: c.Member.ID, Float: float, Counted: counted})
	}
	if err != nil {
		return s.renderCashUp(c, err)
	}
	day := date.Format(time.DateOnly)
	return c.Done(c.URL.Path+"?day="+day, "Counted %s for %s, with a float of %s",
		c.Cinema.FormatMoney(counted), day, c.Cinema.FormatMoney(float))
}
