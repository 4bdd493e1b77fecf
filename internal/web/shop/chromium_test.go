package shop_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const (
	live           = ".connection.live"
	continueButton = ".tray button"
)

func seat(id string) string { return fmt.Sprintf("[value=%q]", id) }

func TestInChromium(t *testing.T) {
	t.Parallel()
	chromium := testbrowser.Start(t)
	for name, test := range map[string]func(*testing.T, testbrowser.Chromium){
		"buy, scan and cancel":       buyScanAndCancel,
		"wait for seats":             waitForSeats,
		"find no room for a party":   findNoRoom,
		"watch a map that is shut":   watchAMap,
		"queue for a premiere":       queueForAPremiere,
		"wait for a sale to open":    waitForASaleToOpen,
		"see the way to later days":  seeTheWayToLaterDays,
		"read the days on a phone":   readTheDaysOnAPhone,
		"see a mistake on a phone":   seeAMistakeOnAPhone,
		"lose a race":                loseARace,
		"lapse and fail":             lapseAndFail,
		"recover from a restart":     recoverFromARestart,
		"buy by keyboard":            buyByKeyboard,
		"buy without scripts":        buyWithoutScripts,
		"zoom a large hall by touch": zoomByTouch,
		"buy through the widget":     buyThroughTheWidget,
		"buy in each language":       buyInEachLanguage,
	} {
		t.Run(name, func(t *testing.T) { test(t, chromium) })
	}
}

func buyScanAndCancel(t *testing.T, chromium testbrowser.Chromium) {
	f := regal(t, testdb.SQLite(t))
	tab := chromium.Open(t, f.PublicURL)
	tab.Accessible()
	tab.Click(".film h3")
	tab.Has(".times")
	tab.Accessible()
	tab.Click(".times li:last-child a")
	tab.Click(seat("B3"))
	tab.Click(seat("B4"))
	tab.Says("2 seats · ₹700.00")
	tab.Accessible()
	tab.Click(continueButton)

	tab.Type("#email", "patron@example.com")
	tab.Click(`[data-step="1"]`)
	tab.Says("Pay ₹800.00")
	tab.Type("#coupon", "ten"+kb.Enter)
	tab.Says("Pay ₹730.00")
	tab.Accessible()
	tab.Click("#pay")
	tab.Click("[value=pay]")
	tab.Says("You’re booked")
	tab.Accessible()

	b := f.bookings(1)[0]
	var codes []string
	for _, ticket := range f.Tickets.Tickets(b) {
		codes = append(codes, ticket.Code)
	}
	slices.Sort(codes)
	folder := t.TempDir()
	write(t, folder, "page.png", testbrowser.Run(tab, chromedp.FullScreenshot(100)))
	write(t, folder, "tickets.pdf", []byte(f.Visit(f.Tickets.Path(b.ID)).Follow("PDF").Source))
	run(t, folder, "pdftoppm", "-png", "tickets.pdf", "pdf")
	for _, images := range [][]string{{"page.png"}, {"pdf-1.png", "pdf-2.png"}} {
		read := strings.Fields(run(t, folder, "zbarimg", append([]string{"--quiet", "--raw", "-Sdisable", "-Sqrcode.enable"}, images...)...))
		if slices.Sort(read); len(codes) != 2 || !slices.Equal(read, codes) {
			t.Errorf("read %q from %s, want %q", read, images, codes)
		}
	}

	tab.Click("#cancel")
	tab.Says("You get ₹730.00 back")
	tab.Accessible()
	tab.Click(".primary")
	tab.Says("is on its way back")
	f.Work()
	tab.SkipWaits()
	tab.Says("₹730.00 has been refunded")
	tab.Click(`[href="/account"]`)
	tab.Says("Past and cancelled")
	tab.Accessible()
}

func write(t *testing.T, folder, name string, content []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, folder, program string, arguments ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("needs %s: put it on PATH, or run make test", program)
	}
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir = folder
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return string(output)
}

func lapseAndFail(t *testing.T, chromium testbrowser.Chromium) {
	f := regal(t, testdb.SQLite(t))
	tab := chromium.Open(t, f.seatsURL(), testbrowser.Dark)
	tab.Click(`[name=party][value="2"]`)
	tab.Has(".countdown")
	tab.Click(continueButton)
	tab.Has("#pay")
	// The server's clock is years from the browser's, and now leaps.
	f.Clock.Advance(4*time.Minute + 10*time.Second)
	tab.SkipWaits()
	tab.Says("Seats held for 0:")
	f.Clock.Advance(time.Minute)
	tab.SkipWaits()
	tab.Says("Your hold has ended")
	tab.Accessible()

	tab.Click("#again")
	tab.Type("#email", "patron@example.com"+kb.Enter)
	tab.Click("[value=fail]")
	tab.Says("Tickets by Usher")
	f.Wait(5 * time.Second) // the check on the buyer's return may give up on a busy machine, and leave it to the worker
	tab.SkipWaits()
	tab.Says("The payment failed")
	tab.Click("#again")
	tab.Click("#pay")
	tab.Has("[value=pay]")
	payment := testbrowser.Run(tab, chromedp.Location())
	tab.Click("main > a")
	tab.Says("Waiting for your payment")
	tab.Accessible()

	if err := f.Provider.Pay(payment); err != nil {
		t.Fatal(err)
	}
	f.Work()
	tab.SkipWaits()
	tab.Says("You’re booked")
	if all := f.bookings(3); !slices.Equal(all[0].Seats, all[2].Seats) || all[2].Status != booking.Expired {
		t.Errorf("got %+v after %+v", all[0], all[2])
	}
}

func buyByKeyboard(t *testing.T, chromium testbrowser.Chromium) {
	f := regal(t, testdb.SQLite(t))
	f.take(f.Evening, "B2")
	tab := chromium.Open(t, f.seatsURL())
	tabTo := func(selector string) (presses int) {
		t.Helper()
		tab.Has(selector)
		for !testbrowser.Run(tab, chromedp.Evaluate[bool](fmt.Sprintf("document.activeElement.matches(%q)", selector))) {
			if presses++; presses > 30 {
				t.Fatalf("the tab key never reaches %s", selector)
			}
			tab.Do(chromedp.KeyEvent(kb.Tab))
		}
		return presses
	}
	tab.Has(live)
	tabTo(seat("A1"))
	tab.Do(chromedp.KeyEvent(kb.ArrowDown + kb.ArrowRight + " " + kb.ArrowRight + " " + kb.End))
	tab.Says("B3, B4")
	f.take(f.Evening, "B8")
	tab.Has(seat("B7") + ":focus")
	if presses := tabTo(continueButton); presses != 1 {
		t.Errorf("leaving the map took %d presses", presses)
	}
	tab.Do(chromedp.KeyEvent(kb.Enter))
	tabTo("#email")
	tab.Do(chromedp.KeyEvent("patron@example.com" + kb.Enter))
	tabTo("[value=pay]")
	f.Clock.Advance(time.Second) // the provider is asked about a booking once a second
	tab.Do(chromedp.KeyEvent(kb.Enter))
	tab.Says("You’re booked")
}

func buyWithoutScripts(t *testing.T, chromium testbrowser.Chromium) {
	f := regal(t, testdb.SQLite(t))
	tab := chromium.Open(t, f.seatsURL(), testbrowser.NoScripts, testbrowser.Phone)
	tab.Click(seat("C8"))
	tab.Click(continueButton)
	tab.Says("Seats held until 11:35 am")
	tab.Type("#email", "patron@example.com")
	tab.Click("#pay")
	tab.Click("[value=pay]")
	tab.Says("You’re booked")
}
