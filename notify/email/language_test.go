package email_test

import (
	"bytes"
	"os/exec"
	"testing"
	"testing/fstest"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// hebrew runs from right to left, and no other test asks for it.
const hebrew = `
"Your order" = "ההזמנה שלך"
"View your order" = "להזמנה"
"Ticket %d of %d" = "Kartis %d/%d"
"Invoice" = "Heshbonit"
"Seats: %s" = "מושבים: %s"
`

func TestWhatIsSentLaterIsInTheOrdersLanguage(t *testing.T) {
	if err := i18n.Install(fstest.MapFS{"he.toml": {Data: []byte(hebrew)}}); err != nil {
		t.Fatal(err)
	}
	eachMailing(t, func(m mailing) {
		o, err := m.Sales.Place(m.Context(), cashier, m.Cinema, &booking.OrderRequest{
			Bookings: []booking.ID{m.Hold("B1").ID}, AddOns: map[string]int64{"popcorn": 1}, Email: new(testapp.Email), Language: new("HE-il"),
		})
		m.Must(err)
		_, err = m.Sales.ChangeOrder(m.Context(), cashier, access.Order(o.ID), &booking.OrderRequest{Language: new("in Hebrew")})
		m.Equal("the refusal of what is no tag", fault.CodeOf(err), fault.Invalid)
		m.takeCash(o.ID, o.Total)
		m.Wait(time.Second)

		mail := m.inbox.Next(m)
		testkit.Contains(m, mail.Subject, "ההזמנה שלך")
		testkit.Contains(m, mail.HTML, `<html lang="he" dir="rtl">`)
		testkit.Contains(m, mail.Text, "להזמנה:\n"+m.Tickets.OrderLink(o.ID)+"\n")
		files := map[string][]byte{}
		for _, file := range mail.Attachments {
			files[file.Name] = file.Content
		}
		testkit.Contains(m, string(files["show.ics"]), "מושבים: \u2068B1\u2069")
		if _, err := exec.LookPath("pdftotext"); err != nil {
			m.Skip("needs pdftotext: put it on PATH, or run make test")
		}
		read := exec.CommandContext(m.Context(), "pdftotext", "-raw", "-", "-")
		read.Stdin = bytes.NewReader(files["tickets.pdf"])
		testkit.Contains(m, string(testkit.Get(read.Output())), "Kartis 1/1", "Heshbonit")
	})
}
