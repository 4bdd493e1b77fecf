package team_test

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

var (
	secretPattern   = regexp.MustCompile(`otpauth://totp/[^"]*secret=(\w+)`)
	recoveryPattern = regexp.MustCompile(`\d{4}-\d{4}-\d{4}`)
)

// codeAt is RFC 6238 written out, so that the server's library is not its own judge.
func codeAt(secret string, at time.Time) string {
	mac := hmac.New(sha1.New, testkit.Get(base32.StdEncoding.DecodeString(secret)))
	mac.Write(binary.BigEndian.AppendUint64(nil, uint64(at.Unix()/30)))
	sum := mac.Sum(nil)
	return fmt.Sprintf("%06d", binary.BigEndian.Uint32(sum[sum[19]&15:])&0x7fffffff%1e6)
}

func TestFromTheOfferOfASecondFactorToALostPhone(t *testing.T) {
	t.Parallel()
	o, first := open(t, testdb.SQLite(t))
	o.Regal("")
	offer := testbrowser.NewPlain(t).Get(first).Press("Save", "name", "The owner", "email", "owner", "new", password, "again", password).
		Says("Set up a second factor", "Not now")
	owner := offer.Plain
	owner.Get(o.URL+"/office/staff").Says("first set up your own", "!Who must have one")
	secret := secretPattern.FindStringSubmatch(offer.Source)[1]
	again := offer.Get(offer.URL.String()).Press("Switch on", "code", codeAt(secret, o.Now().Add(time.Hour))).Says("That code is wrong")
	var recovery []string
	for range 2 { // a double click
		kept := again.Press("Switch on", "code", codeAt(secret, o.Now())).Says("Your second factor is on")
		o.Equal("the second click changes the codes", recovery != nil && !strings.Contains(kept.Source, recovery[0]), false)
		recovery = recoveryPattern.FindAllString(kept.Source, -1)
	}

	laptop := testbrowser.NewPlain(t)
	asked := laptop.Send("POST", o.URL+"/office/sign-in", url.Values{"email": {"owner"}, "password": {password}, "next": {"/office/account"}},
		"User-Agent", "Mozilla/5.0 (Windows NT 10.0; rv:140.0) Gecko/20100101 Firefox/140.0").Says("Enter your code")
	laptop.Get(o.URL + "/office/staff").Says("Forgotten your password?")
	asked = asked.Press("Sign in", "code", codeAt(secret, o.Now())).Says("That code has been used")
	asked.Press("Sign in", "code", recovery[0])
	account := asked.Press("Sign in", "code", recovery[0]).Says("You have 9 recovery codes left", "This browser")
	account.Press("End this session").Says("That browser is signed out", "!End all the others")
	o.Clock.Advance(time.Minute)
	late := owner.Get(o.URL+"/office/staff").Press("Sign in", "email", "owner", "password", password)
	late.Press("Sign in", "code", codeAt(secret, o.Now())).Says("Who must have one").
		Get(o.URL + "/office/account").Press("End all the others").Says("signed out everywhere else")
	laptop.Get(o.URL + "/office/account").Says("Forgotten your password?")

	added := owner.Get(o.URL+"/office/staff/add").Press("Add", "name", "The usher", "email", "door1", "role", "door").
		Press("Confirm", "confirm_password", password)
	working := testbrowser.NewPlain(t).Get(linkPattern.FindString(added.Source)).
		Press("Save", "new", password, "again", password).Follow("Not now").Says("!second factor").Get(o.URL + "/office/account")
	owner.Get(o.URL+"/office/staff").Press("Save", "least", "door").Says("Must have a second factor: Everybody", "Missing")
	working.Press("Change password", "password", password, "new", password, "again", password).Says("so nothing was done")
	o.Clock.Advance(10 * time.Minute)
	forced := working.Get(o.URL+"/office/account").Says("Your role must have a second factor", "!Not now")
	forced.Press("Switch on", "code", codeAt(secretPattern.FindStringSubmatch(forced.Source)[1], o.Now())).
		Press("Confirm", "confirm_password", password).Follow("I have kept them").Says("10 recovery codes", "!Switch off")

	member := owner.Get(o.URL + "/office/staff").Follow("The usher")
	reset := member.Press("Make a new link").Press("Confirm", "confirm_password", password).Says("They also need a code")
	testbrowser.NewPlain(t).Get(linkPattern.FindString(reset.Source)).
		Press("Save", "new", password, "again", password, "code", recovery[1]).Says("That recovery code is wrong")
	testbrowser.NewPlain(t).Get(linkPattern.FindString(member.Press("Make such a link").Source)).Says("is removed").
		Press("Save", "new", password, "again", password).Says("Your role must have").Press("Sign out").Says("Signed out")
	owner.Get(o.URL+"/office/activity").Says("Give a recovery code Done", "but wrong code", "remove their second factor by a link")
}

func TestASessionAloneChangesNoKeysAndTheFormWaitsForThePassword(t *testing.T) {
	t.Parallel()
	o, first := open(t, testdb.SQLite(t))
	o.Regal("")
	owner := testbrowser.NewPlain(t).Get(first).Press("Save", "name", "The owner", "email", "owner", "new", password, "again", password).Plain
	for _, path := range []string{
		"going-live/accounts/stripe", "going-live/mail", "connections/keys", "backups", "staff/add", "staff/1", "staff/1/link",
		"staff/1/lost-phone", "staff/1/enable", "staff/second-factor", "account/second-factor/remove", "account/recovery-codes",
		"connections/webhooks", "connections/webhooks/secret",
	} {
		asked := owner.Send("POST", o.URL+"/office/"+path, url.Values{"secret": {"sk_live_typed"}, "confirm_password": {"wrong"}})
		if asked.Says("Confirm that it is you").Status != http.StatusUnauthorized || strings.Contains(asked.Source, "sk_live_typed") {
			t.Errorf("%s gives %d:\n%s", path, asked.Status, asked.Source)
		}
	}

	keys := owner.Get(o.URL + "/office/connections")
	asked := keys.Press("Create the key", "name", "Kiosk <1>", "right", "admit").
		Press("Confirm", "confirm_password", "wrong").Says("not your present password")
	o.Equal("keys without the password", o.Count("api_keys"), 0)
	other := *asked
	other.Plain = testbrowser.NewPlain(t).Get(o.URL+"/office").Press("Sign in", "email", "owner", "password", password).Says("!Not now").Plain
	other.Press("Confirm", "confirm_password", password).Says("fill it in again")
	for range 2 {
		asked.Press("Confirm", "confirm_password", password).Says("Kiosk <1>", "cannot be shown again")
	}
	o.Equal("keys with what was typed", o.Count("api_keys WHERE name = 'Kiosk <1>'"), 1)
	keys.Press("Create the key", "name", "Second", "right", "read").Says("cannot be shown again")

	hooks := o.URL + "/office/connections/webhooks"
	owner.Get(hooks).Press("Add the webhook", "url", "https://crm.example/hook").Says("whsec_")
	o.Clock.Advance(5 * time.Minute)
	owner.Get(hooks).Says("!whsec_").Press("Its signing secret").Press("Confirm", "confirm_password", password).Says("whsec_")

	o.Clock.Advance(5 * time.Minute)
	asked = owner.Get(o.URL + "/office/backups").Press("Download a backup")
	asked.Follow("Back to").Says("Download a backup")
	for range 10 {
		asked.Press("Confirm", "confirm_password", "wrong")
	}
	asked.Press("Confirm", "confirm_password", password).Says("Too many wrong passwords")
}
