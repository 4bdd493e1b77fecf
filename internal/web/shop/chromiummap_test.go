package shop_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func loseARace(t *testing.T, chromium testbrowser.Chromium) {
	f := regal(t, testdb.SQLite(t))
	if err := f.Brand.Set(t.Context(), brand.Settings{Colour: "#000080"}); err != nil { // the hardest to read in the dark
		t.Fatal(err)
	}
	loser, winner := chromium.Open(t, f.seatsURL(), testbrowser.Phone, testbrowser.Dark), chromium.Open(t, f.seatsURL())
	loser.Has(live)
	loser.Click(seat("B4"))
	loser.Click(seat("B5"))
	winner.Click(seat("B5"))
	winner.Click(seat("B6"))
	winner.Click(continueButton)
	winner.Says("Pay ₹700.00")

	loser.Has(seat("B6") + ":disabled")
	loser.Says("has just taken B5")
	loser.Has(seat("B4") + ":checked")
	loser.Accessible()
	loser.Click("#instead")
	loser.Says("B3, B4")

	winner.Click("[form=release]")
	loser.Has(seat("B6") + ":enabled")
	loser.Click(continueButton)
	loser.Says("B3 · Adult")
	loser.Accessible()
}

func recoverFromARestart(t *testing.T, chromium testbrowser.Chromium) {
	f := regal(t, testdb.SQLite(t))
	tab := chromium.Open(t, f.seatsURL())
	tab.Has(live)
	tab.Click(seat("A1"))

	// The old server ends its streams and answers new ones with 503, on which EventSource alone would give up.
	f.Drain()
	tab.Says("Reconnecting")
	f.take(f.Evening, "B1")
	tab.SkipWaits()
	tab.Has(seat("B1") + ":disabled")

	f.Mux.Store(http.NewServeMux())
	f.take(f.Evening, "B2")
	f.start()
	tab.SkipWaits()
	tab.Has(live)
	tab.Has(seat("B2") + ":disabled")

	f.Regal(`surcharges = [{ percent = 50 }]`)
	tab.Says("1 seat · ₹300.00")
}

func zoomByTouch(t *testing.T, chromium testbrowser.Chromium) {
	f := arena(t)
	tab := chromium.Open(t, f.seatsURL(), testbrowser.Phone)
	tab.Has(live)
	width := fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().width", seat("20-30"))
	tab.Until(width + " < 8")

	x, y := tab.Middle(seat("20-30"))
	tab.Do(chromedp.TapXY(x, y))
	tab.Until(width + ` > 30 && !document.querySelector(".seat:checked")`)
	tab.Do(chromedp.TapXY(tab.Middle(seat("20-30"))))
	tab.Has(seat("20-30") + ":checked")
	tab.Until(`[...document.querySelectorAll(".sign")].some((sign) => {
		const text = document.createRange();
		text.selectNodeContents(sign.firstChild);
		const { left, right } = text.getBoundingClientRect();
		return sign.textContent === "20" && left >= document.querySelector(".viewport").getBoundingClientRect().left && right < 80;
	})`)

	touch := func(kind input.DispatchTouchEventType, fingers ...*input.TouchPoint) chromedp.Action[chromedp.Void] {
		return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, fingers...)})
			return err
		})
	}
	x, y = tab.Middle(seat("20-30"))
	tab.Do(touch("touchStart", &input.TouchPoint{X: x, Y: y - 100}, &input.TouchPoint{X: x, Y: y + 100}),
		touch("touchMove", &input.TouchPoint{X: x, Y: y - 50}, &input.TouchPoint{X: x, Y: y + 50}), touch("touchEnd"))
	tab.Until("Math.abs(" + width + " - 16) < 2")
}

func watchAMap(t *testing.T, chromium testbrowser.Chromium) {
	f := regal(t, testdb.SQLite(t))
	f.Regal(`payments = ["stripe"]`)
	tab := chromium.Open(t, f.seatsURL())
	tab.Has(live)
	tab.Accessible()
	f.take(f.Evening, "B3")
	tab.Until(`document.querySelector("[value=B3]").disabled`)
}
