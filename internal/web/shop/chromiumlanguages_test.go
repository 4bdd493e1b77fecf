package shop_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

func buyInEachLanguage(t *testing.T, chromium testbrowser.Chromium) {
	f := regal(t, testdb.SQLite(t))
	tab := chromium.Open(t, f.seatsURL(), chromedp.EmulateViewport(360, 740))
	fitsAndIsAccessible := func() {
		t.Helper()
		tab.Until("document.documentElement.scrollWidth <= innerWidth")
		tab.Accessible()
	}
	for i, l := range i18n.All()[1:] {
		tab.Do(chromedp.Navigate(f.seatsURL()))
		tab.Click(fmt.Sprintf(".languages [lang=%s]", l.Tag))
		tab.Has(fmt.Sprintf("html[lang=%s][dir=%s] %s", l.Tag, l.Direction(), live))
		tab.Until(`document.querySelector("[value=A1]").getBoundingClientRect().x < document.querySelector("[value=A2]").getBoundingClientRect().x`)
		tab.Click(seat(fmt.Sprint("B", i+1)))
		tab.Says(l.N(1, "%d seat", "%d seats", 1))
		fitsAndIsAccessible()
		tab.Click(continueButton)
		tab.Type("#email", l.Tag+"@example.com")
		fitsAndIsAccessible()
		tab.Click("#pay")
		tab.Click("[value=pay]")
		tab.Has(".languages")
		f.Wait(5 * time.Second) // the check on the buyer's return may leave it to the worker
		tab.SkipWaits()
		booked := l.T("You’re booked")
		tab.Says(booked)
		fitsAndIsAccessible()
		if strings.Contains(booked, "booked") {
			t.Errorf("in %s the page says %q", l.Tag, booked)
		}
	}
	for _, b := range f.bookings(len(i18n.All()) - 1) {
		f.Equal("the language for "+b.Email, b.Language+"@example.com", b.Email)
	}
}
