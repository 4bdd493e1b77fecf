package tickets

import (
	"fmt"
	"html"
	"strconv"

	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/qr"
)

// PNG draws a ticket's code as a QR code, for where shapes will not do, as in an email.
func PNG(code string) ([]byte, error) {
	symbol, err := qr.Encode(code)
	if err != nil {
		return nil, err
	}
	return symbol.PNG(), nil
}

// SVG draws a ticket's code as a QR code that fills the width it is given. It is safe to put in a page as it is.
func SVG(l *i18n.Language, code string) ([]byte, error) {
	symbol, err := qr.Encode(code)
	if err != nil {
		return nil, err
	}
	out := fmt.Appendf(make([]byte, 0, 4096), `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[1]d" `+
		`shape-rendering="crispEdges" role="img" aria-label="%[2]s">`+
		`<rect width="%[1]d" height="%[1]d" fill="#fff"/><path fill="#000" d="`, symbol.Size, html.EscapeString(l.T("QR code")))
	add := func(before string, n int) { out = strconv.AppendInt(append(out, before...), int64(n), 10) }
	for _, run := range symbol.Runs {
		add("M", run.Max.X)
		add(" ", run.Min.Y)
		add("h-", run.Dx())
		add("v1h", run.Dx())
		out = append(out, 'z')
	}
	return append(out, `"/></svg>`...), nil
}
