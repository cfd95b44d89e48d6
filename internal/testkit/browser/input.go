package browser

import (
	"fmt"

	"github.com/chromedp/chromedp"
)

// Click waits for a visible element that matches a CSS selector and has a text in it, which may be empty. It then clicks the first.
func (b *Tab) Click(selector, text string) {
	b.Helper()
	b.Expect(fmt.Sprintf(`{
		const target = [...document.querySelectorAll(%q)].find((element) => element.checkVisibility() && !element.matches(":disabled") && element.textContent.includes(%q));
		target.focus();
		target.click();
		"clicked";
	}`, selector, text), "clicked")
}

// Fill waits for a field, and types over what it holds.
func (b *Tab) Fill(selector, text string) {
	b.Helper()
	b.Expect(fmt.Sprintf(`{ const field = document.querySelector(%q); field.focus(); field.select(); String(document.activeElement === field) }`, selector), "true")
	b.Press(text)
}

// Press sends keys to what has the focus. Package chromedp/kb names the special ones.
func (b *Tab) Press(keys string, held ...chromedp.Modifier) {
	b.Helper()
	b.Do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(held...)))
}
