package customers

import (
	"math"
	"net/url"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var customerPage, mergePage = newPage("customer"), newPage("merge")

type customerView struct {
	frame
	Customer    *booking.Customer
	Orders      catalog.Page[*sales.Order]
	Credits     []booking.Credit
	Memberships []booking.Membership
	// Typed is a form that was refused.
	Typed url.Values
}

// Subscribed reports whether the customer gets the newsletter.
func (v customerView) Subscribed() bool {
	return slices.ContainsFunc(v.Customer.Newsletter, booking.Subscription.Stands)
}

// Money is for amounts that may be in another cinema's currency.
func (v customerView) Money(amount int64, currency string) string {
	return catalog.FormatMoney(amount, currency, v.Cinema.Locale)
}

// OrderPath is the address of an order's page.
func (customerView) OrderPath(o *sales.Order) string {
	if o.Lone() {
		return office.BookingPath(o.ID)
	}
	return office.OrderPath(o.ID)
}

func (p pages) show(c *office.Call, customer *booking.Customer) error {
	return p.render(c, customer, nil)
}

func (p pages) render(c *office.Call, customer *booking.Customer, refusal error) (err error) {
	v := customerView{frame: newFrame(c), Customer: customer, Typed: c.PostForm}
	ctx, caller := c.Context(), c.Member.Caller()
	v.Orders, err = p.Sales.Orders(ctx, caller.For(customer.Account), 0, c.FormValue("cursor"))
	if err != nil {
		return err
	}
	v.Orders.Items = slices.DeleteFunc(v.Orders.Items, func(o *sales.Order) bool { // holds that came to nothing
		return !o.WasConfirmed() && o.Status != booking.Pending && o.RefundTotal == 0
	})
	v.Credits, err = p.Directory.Credits(ctx, caller, customer)
	if err != nil {
		return err
	}
	v.Memberships, err = p.Members.Of(ctx, caller, customer.Account)
	if err != nil {
		return err
	}
	return c.Answer(refusal, customerPage, v)
}

func (p pages) rename(c *office.Call, customer *booking.Customer) error {
	if _, err := p.Directory.Rename(c.Context(), customer.ID, c.PostFormValue("name")); err != nil {
		return p.render(c, customer, err)
	}
	return c.Done(newFrame(c).PathOf(customer), "Changed the name of customer %s", customer.ID)
}

func (p pages) setNewsletter(c *office.Call, customer *booking.Customer) error {
	subscribed, outcome := c.PostForm.Has("subscribe"), i18n.Message("Customer %s no longer gets the newsletter", customer.ID)
	if subscribed {
		outcome = i18n.Message("Customer %s gets the newsletter", customer.ID)
	}
	if err := p.Directory.SetSubscribed(c.Context(), c.Caller(), customer.Contact(), booking.FromStaff, subscribed); err != nil {
		return p.render(c, customer, err)
	}
	return c.Done(newFrame(c).PathOf(customer), "%s", outcome)
}

// credit keeps the reason out of the log, which is never erased.
func (p pages) credit(c *office.Call, customer *booking.Customer) error {
	typed := c.PostFormValue("points")
	points, err := amounts.ParseNumber(typed)
	if err != nil || points != math.Trunc(points) || math.Abs(points) > math.MaxInt32 {
		return p.render(c, customer, fault.New(fault.Invalid, "%.20q is not a whole number of points, such as 500 or -500", typed))
	}
	credit := booking.Credit{
		Currency: c.Cinema.Currency, Points: int64(points), Reason: c.PostFormValue("reason"), By: c.Member.Name, Cinema: c.Cinema.ID,
	}
	if _, err := p.Directory.Credit(c.Context(), c.Caller(), customer.ID, credit); err != nil {
		return p.render(c, customer, err)
	}
	return c.Done(newFrame(c).PathOf(customer), "%s", i18n.Plural(credit.Points,
		"Credited %d point, worth %s, to customer %s", "Credited %d points, worth %s, to customer %s",
		credit.Points, c.Cinema.FormatMoney(credit.Points), customer.ID))
}

type mergeView struct {
	search
	Customer *booking.Customer
}

func (p pages) findOther(c *office.Call, customer *booking.Customer) error {
	found, err := p.search(c)
	found.Customers = slices.DeleteFunc(found.Customers, func(other *booking.Customer) bool { return other.ID == customer.ID })
	return c.Answer(err, mergePage, mergeView{found, customer})
}

// merge takes another record, or an address or a number that has none.
func (p pages) merge(c *office.Call, customer *booking.Customer) error {
	ctx := c.Context()
	other, err := catalog.ParseID(c.PostFormValue("other"))
	if who := (booking.Person{Email: c.PostFormValue("email"), Phone: c.PostFormValue("phone")}); who != (booking.Person{}) {
		opened, refusal := p.Directory.Open(ctx, c.Caller(), who, "")
		if refusal != nil {
			return refusal
		}
		other, err = opened.ID, nil
	}
	if err == nil {
		_, err = p.Directory.Merge(ctx, customer.ID, other)
	}
	if err != nil {
		return err
	}
	return c.Done(newFrame(c).PathOf(customer), "Merged customer %s into %s", other, customer.ID)
}

var sources = map[booking.Source]i18n.Text{
	booking.FromCheckout: i18n.Message("checkout|where a consent was given"),
	booking.FromAccount:  i18n.Message("account|where a consent was given"),
	booking.FromStaff:    i18n.Message("staff|where a consent was given"),
	booking.FromAPI:      i18n.Raw("API"),
	booking.FromImport:   i18n.Message("import|where a consent was given"),
}

// Source says where a consent was given.
func (customerView) Source(source booking.Source) i18n.Text { return sources[source] }
