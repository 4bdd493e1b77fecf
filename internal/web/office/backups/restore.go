package backups

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

const restorePath = office.RestorePath

var restorePage = newPage("restore")

type restoreView struct {
	backup.Recovery
	clock
	Paused bool
	// Review is only for an owner who has yet to make it.
	Review         *review
	Untraceable    []string
	Payments       []lostPayment
	Resolved, More bool
	Next           int
}

// review is all that can get in, or is told of sales.
type review struct {
	Staff    []staff.Member
	Keys     []keys.Key
	Webhooks []string
}

// clock is that of the cinema in the menu.
type clock struct {
	zone   *time.Location
	locale string
}

func clockOf(c *office.Call) clock {
	if cinema := c.MenuCinema(); cinema != nil {
		return clock{cinema.Zone, cinema.Locale}
	}
	return clock{zone: time.UTC}
}

// When is a time on the clock.
func (c clock) When(t time.Time) i18n.Text { return backup.When(t.In(c.zone)) }

func (p pages) restoreView(c *office.Call) (v restoreView, err error) {
	page, _ := strconv.ParseUint(c.FormValue("page"), 10, 16) // anything else is the first, or past the last
	v = restoreView{
		clock: clockOf(c), Paused: p.Backups.Paused(), Untraceable: p.Payments.Untraceable(),
		Resolved: c.FormValue("resolved") != "", Next: int(page) + 1,
	}
	v.Recovery, err = p.Backups.Recovery(c.Context())
	if err != nil {
		return v, err
	}
	found, more, err := p.Payments.ListUnrecorded(c.Context(), v.Resolved, int(page))
	for _, u := range found {
		v.Payments = append(v.Payments, lostPayment{u, v.clock})
	}
	v.More = more
	if err == nil && !v.Reviewed && c.Member.Is(staff.Owner) && c.Member.Everywhere() {
		v.Review, err = p.review(c)
	}
	return v, err
}

func (p pages) review(c *office.Call) (*review, error) {
	members, noStaff := p.Staff.List(c.Context(), c.Member.Access())
	apiKeys, noKeys := p.Keys.List(c.Context())
	stored, err := p.Integrations.Stored(c.Context())
	r := &review{Staff: slices.DeleteFunc(members, func(m staff.Member) bool { return m.Disabled }), Keys: apiKeys}
	for _, name := range slices.Sorted(maps.Keys(stored.Webhooks)) {
		r.Webhooks = append(r.Webhooks, hostOf(stored.Webhooks[name].URL))
	}
	return r, cmp.Or(noStaff, noKeys, err)
}

// hostOf leaves out the rest of an address, which may hold a secret.
func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Host
}

func (p pages) markReviewed(c *office.Call) error {
	if err := p.Backups.MarkReviewed(c.Context()); err != nil {
		return err
	}
	return c.Done(restorePath, "The keys and staff are reviewed")
}

func (p pages) searchAgain(c *office.Call) error {
	if err := p.Backups.SearchSoon(c.Context()); err != nil {
		return err
	}
	return c.Redirect(restorePath)
}
