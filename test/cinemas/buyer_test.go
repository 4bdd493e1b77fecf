package cinemas_test

import (
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
)

// film is what both cinemas show to the public.
const film = "Harbour Lights"

// visit opens the shop in a browser that has never been there.
func (c *cinema) visit(setUp ...chromedp.Action[chromedp.Void]) testbrowser.Tab {
	c.Helper()
	return c.chromium.Open(c.TB, c.URL, setUp...)
}

// chooseShow goes from the shop's front page to the film's show at a time.
func (c *cinema) chooseShow(buyer testbrowser.Tab, clock string) {
	c.Helper()
	buyer.Do(chromedp.Navigate(c.URL))
	buyer.Click(".film h3")
	buyer.Has(".times") // the first page has the same times, and may not have gone yet
	buyer.Press(clock)
}

// ticketCodes reads those on a page of tickets.
func ticketCodes(buyer testbrowser.Tab) (codes []string) {
	for _, line := range buyer.Read(".stub .code") {
		codes = append(codes, strings.TrimPrefix(line, "Code "))
	}
	return codes
}
