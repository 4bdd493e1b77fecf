package integrations

import (
	"testing"

	"github.com/usher-cinema/usher/notify/email"
)

func TestAMicrosoftClientsSecretIsNeverSentAsAPassword(t *testing.T) {
	got := Mail{Host: "smtp.office365.com", Port: "587", User: "box", Password: "hunter2", Tenant: "a/b.example", Client: "app"}.config()
	want := email.Config{URL: "smtp://box@smtp.office365.com:587", OAuth: email.OAuth{
		TokenURL: "https://login.microsoftonline.com/a%2Fb.example/oauth2/v2.0/token", ClientID: "app", ClientSecret: "hunter2",
	}}
	if got != want {
		t.Errorf("got %+v", got)
	}
}
