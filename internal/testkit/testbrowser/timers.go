package testbrowser

import (
	"context"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// watchTimers has each page of a tab keep a list of the timeouts that it waits for.
var watchTimers = chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
	_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: `{
		const set = setTimeout, clear = clearTimeout, waiting = new Map();
		window.setTimeout = (work, delay, ...values) => {
			const run = () => { clearTimeout(id); work(...values); };
			const id = set(run, delay);
			waiting.set(id, run);
			return id;
		};
		window.clearTimeout = (id) => { waiting.delete(id); clear(id); };
		window.skipWaits = () => [...waiting.keys()].forEach((id) => waiting.get(id)?.());
	}`})
	return err
})

// SkipWaits ends the timeouts that the page has set, such as the pause before it next asks the server.
func (tab Tab) SkipWaits() {
	tab.t.Helper()
	tab.Until("(skipWaits(), true)")
}
