package shop_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func readTheDaysOnAPhone(t *testing.T, chromium testbrowser.Chromium) {
	f := regal(t, testdb.SQLite(t))
	programme := "city,cinema,screen,movie,start,minutes\n"
	for day := 20; day < 28; day++ {
		programme += fmt.Sprintf("Pune,Regal,1,Night Owls,2031-01-%d 22:00,90\n", day)
	}
	f.Import("", programme)
	tab := chromium.Open(t, f.PublicURL, testbrowser.SmallPhone)
	tab.Says("Tomorrow")
	// Fonts differ, so the labels get one that is wider than any.
	tab.Until(`[...document.querySelectorAll(".days span")].every((label) => {
		label.style.letterSpacing = "2px";
		return label.offsetHeight < 24 && label.scrollWidth <= label.clientWidth;
	})`)
}

func seeAMistakeOnAPhone(t *testing.T, chromium testbrowser.Chromium) {
	f := regal(t, testdb.SQLite(t))
	tab := chromium.Open(t, f.seatsURL()+"?seat=A3", testbrowser.SmallPhone)
	tab.Click(continueButton)
	tab.Type("#email", "patron@example.com")
	tab.Type("#coupon", "NOPE"+kb.Enter)
	tab.Says("no code NOPE")
	tab.Until(`document.querySelector("#coupon").form.dataset.before = "yes"`)
	tab.Click("#pay")
	tab.Has("#checkout:not([data-before])")
	tab.Shows("#coupon-note")

	plain := chromium.Open(t, f.seatsURL()+"/waitlist", testbrowser.SmallPhone, testbrowser.NoScripts)
	plain.Type("#email", "patron@example"+kb.Enter)
	plain.Shows("[role=alert]")
	plain.Do(chromedp.Navigate(f.PublicURL + "/account"))
	plain.Type("#email", "patron@example"+kb.Enter)
	plain.Shows("[role=alert]")
}
