package testbrowser

import (
	"fmt"

	"github.com/chromedp/chromedp"
)

// mark waits for the first visible element, in the main part if there is one, whose words begin with a text,
// and gives a selector for it, or for the control that it labels.
func (tab Tab) mark(among, text string) string {
	tab.t.Helper()
	tab.Until(fmt.Sprintf(`(() => {
		document.querySelector("[data-marked]")?.removeAttribute("data-marked");
		const words = (e) => (e.getAttribute("aria-label") ?? e.innerText).trim();
		const found = [...document.querySelectorAll(%q)].sort((a, b) => !a.closest("main") - !b.closest("main"))
			.find((e) => e.checkVisibility() && words(e).startsWith(%q));
		return (found?.control ?? found)?.toggleAttribute("data-marked");
	})()`, among, text))
	return "[data-marked]"
}

// Press clicks the button or link that says something, and waits for the page that it leads to.
func (tab Tab) Press(text string) {
	tab.t.Helper()
	selector := tab.mark("button, a", text)
	tab.Until("document.documentElement.toggleAttribute('data-left', true)")
	tab.Click(selector)
	tab.Has("html:not([data-left])")
}

// Fill gives a value to the field with a label. That of a list is the beginning of an option's words.
func (tab Tab) Fill(label, value string) {
	tab.t.Helper()
	tab.Until(fmt.Sprintf(`((field, value) => {
		field.value = field.options ? [...field.options].find((o) => o.text.startsWith(value)).value : value;
		return ["input", "change"].every((type) => field.dispatchEvent(new Event(type, { bubbles: true })));
	})(document.querySelector(%q), %q)`, tab.mark("label, input[aria-label]", label), value))
}

// Read returns the words of each element that a selector finds, with single spaces.
func (tab Tab) Read(selector string) []string {
	tab.t.Helper()
	tab.Has(selector)
	script := fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.innerText.trim().replace(/\s+/g, " "))`, selector)
	return Run(tab, chromedp.Evaluate[[]string](script))
}
