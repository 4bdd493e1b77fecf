package email_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
)

func TestAnyTextAndFileArriveAsTheyWere(t *testing.T) {
	inbox := testmail.Start(t)
	sent := email.Message{
		Subject: strings.TrimSpace(strings.Repeat("海辺の灯台 ", 40)),
		Text:    ".\n.\r\nQUIT\n..two\n--=_alternative--\n" + strings.Repeat(".", 2000),
		Files: []notify.File{
			{Name: "größe; \"1\"\r\nX: y.bin", Content: bytes.Repeat([]byte{0, '.', 0xff}, 1000)},
			{Name: "empty.csv", MediaType: "text/csv; charset=utf-8"},
		},
	}
	if err := observer(t, inbox).Send(t.Context(), `"a b"@example.com`, sent); err != nil {
		t.Fatal(err)
	}
	m := inbox.Next(t)
	contains(t, m.Text, strings.ReplaceAll(sent.Text, "\r", ""))
	if _, err := m.Header.Date(); err != nil || m.Subject != sent.Subject || len(m.Attachments) != 2 {
		t.Fatalf("got %q with %d files, %v", m.Subject, len(m.Attachments), err)
	}
	for i, got := range m.Attachments {
		if want := sent.Files[i]; got.Name != want.Name || !bytes.Equal(got.Content, want.Content) {
			t.Errorf("%q arrived as %q, with %d bytes", want.Name, got.Name, len(got.Content))
		}
	}
}
