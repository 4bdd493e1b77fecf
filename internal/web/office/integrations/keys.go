package integrations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/web/office"
)

var keysPage = page("keys")

var duties = map[keys.Right]string{
	keys.Read:    "See bookings, refunds and reports. It comes with each of the others but Admit",
	keys.Book:    "Hold seats, cancel bookings and fetch tickets",
	keys.Confirm: "Say that money was received or paid back",
	keys.Admit:   "Scan tickets at a door",
	keys.Manage:  "Change the set-up and the programme",
}

type keysView struct {
	Keys    []keys.Key
	Cinemas []*catalog.Cinema
	Rights  []keys.Right
	Duties  map[keys.Right]string
	// Secret is that of a key which has just been made.
	Name, Secret string
}

// Reach says where a key works.
func (v keysView) Reach(key keys.Key) string {
	var names []string
	for _, cinema := range v.Cinemas {
		if slices.Contains(key.Cinemas, cinema.ID) {
			names = append(names, cinema.Name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "Every cinema")
}

func (p pages) keys(c *office.Call) error { return p.renderKeys(c, "", nil) }

func (p pages) renderKeys(c *office.Call, secret string, refusal error) error {
	all, unread := p.Keys.List(c.Context())
	cinemas, err := p.Programme.AllCinemas(c.Context())
	if err := cmp.Or(unread, err); err != nil {
		return err
	}
	return c.Answer(refusal, keysPage, keysView{all, cinemas, keys.Rights, duties, typed(c, "name"), secret})
}

func (p pages) createKey(c *office.Call) error {
	if !c.PostForm.Has("right") { // which would give it every one
		return p.renderKeys(c, "", fault.New(fault.Invalid, "tick what the key may do"))
	}
	var scope keys.Scope
	for _, right := range c.PostForm["right"] {
		scope.Rights = append(scope.Rights, keys.Right(right))
	}
	for _, text := range c.PostForm["cinema"] {
		id, err := catalog.ParseID(text)
		if err != nil {
			return err
		}
		scope.Cinemas = append(scope.Cinemas, id)
	}
	secret, err := p.Keys.Create(c.Context(), typed(c, "name"), scope)
	c.SetOutcome("Created the key %s", typed(c, "name"))
	return p.renderKeys(c, secret, err)
}

func (p pages) revokeKey(c *office.Call) error {
	name := c.PostFormValue("name")
	if err := p.Keys.Revoke(c.Context(), name); err != nil {
		return err
	}
	return c.Done(keysPath, "The key %s is revoked", name)
}
