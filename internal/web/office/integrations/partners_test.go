package integrations_test

import (
	"testing"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

func TestAKeyThatLooksLikeAPartnersIsPointedOutUntilItIsDecided(t *testing.T) {
	o := testsite.Open(t, t.TempDir()+"/usher.db", app.Config{})
	old := keys.Scope{Rights: []keys.Right{keys.Read, keys.Book, keys.Confirm}, InheritedRead: true}
	secret := testkit.Get(o.Keys.Create(t.Context(), "Ticket site", old))
	owner := o.Browser(o.Hire(staff.Owner))
	owner.Get(o.URL + "/office/going-live").Says("Partners’ keys")
	owner.Get(o.URL+"/office/connections").Says("Sees every sale").
		Press("Limit it to its own sales", "through", "a/b").Says("name has 1 to 32").
		Press("Limit it to its own sales", "through", "Hub").Says("now reaches only its own", "No terms set", "!Sees every sale")
	key := testkit.Get(o.Keys.Authenticate(t.Context(), secret))
	if key.Allows(keys.Read) || !key.Allows(keys.Confirm) || key.Caller().Reach() != "hub" {
		t.Errorf("the key is %+v", key)
	}

	secret = testkit.Get(o.Keys.Create(t.Context(), "Kiosk", old))
	owner.Get(o.URL+"/office/connections").Press("It is our own: leave it").Says("keeps its rights", "!Sees every sale")
	testkit.Equal(t, "its right to read", testkit.Get(o.Keys.Authenticate(t.Context(), secret)).Allows(keys.Read), true)
	owner.Get(o.URL + "/office/going-live").Says("!Partners’ keys")
}
