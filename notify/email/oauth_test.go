package email_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/notify/email"
)

func TestSigningInByOAuth(t *testing.T) {
	for refreshToken, grant := range map[string]string{
		"":        "client_id=app&client_secret=hunter2&grant_type=client_credentials&scope=https%3A%2F%2Foutlook.office365.com%2F.default",
		"granted": "client_id=app&client_secret=hunter2&grant_type=refresh_token&refresh_token=granted",
	} {
		var given atomic.Int64
		issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			if r.ParseForm() != nil || r.PostForm.Encode() != grant {
				w.WriteHeader(http.StatusUnauthorized)
				fmt.Fprintf(w, `{"error": "invalid_client", "error_description": %q}`, r.PostForm.Encode())
				return
			}
			fmt.Fprintf(w, `{"access_token": "token-%d", "token_type": "Bearer", "expires_in": 3600}`, given.Add(1))
		}))
		defer issuer.Close()
		inbox := testmail.StartWith(t, testmail.Options{StartTLS: true, User: "box@example.com", Token: "token-2"})
		client := func(secret string) *email.Observer {
			o, err := email.New(email.Config{URL: inbox.URL, From: "box@example.com", RootCAs: inbox.RootCAs, OAuth: email.OAuth{
				TokenURL: issuer.URL, ClientID: "app", ClientSecret: secret, RefreshToken: refreshToken,
			}})
			if err != nil {
				t.Fatal(err)
			}
			return o
		}
		send := func(o *email.Observer) string { return fmt.Sprint(o.Observe(t.Context(), testkit.ConfirmedNotice())) }

		if got := send(client("hunter3")); !strings.Contains(got, "401 invalid_client") || strings.Contains(got, "hunter") {
			t.Errorf("a wrong secret gave %s", got)
		}
		o := client("hunter2")
		contains(t, send(o), "535 5.7.3") // the first token lacks the permission
		contains(t, send(o), "<nil>")
		inbox.HangUp()
		contains(t, send(o), "<nil>")
		if len(inbox.Messages) != 2 || given.Load() != 2 {
			t.Errorf("%d messages came, with %d tokens", len(inbox.Messages), given.Load())
		}
	}
}

func TestAConnectionIsReusedAndReplacedWhenTheServerHasHadEnough(t *testing.T) {
	inbox := testmail.Start(t)
	o := observer(t, inbox)
	send := func(times, connections int) {
		t.Helper()
		for range times {
			if err := o.Observe(t.Context(), testkit.ConfirmedNotice()); err != nil {
				t.Fatal(err)
			}
			inbox.Next(t)
		}
		if got := inbox.Connections(); got != connections || len(inbox.Messages) > 0 {
			t.Errorf("%d connections were made, want %d, and %d messages came twice", got, connections, len(inbox.Messages))
		}
	}
	send(3, 1)
	inbox.HangUp()
	send(2, 2)
	inbox.Refuse(testmail.AtSender, 421)
	send(2, 3)
}
