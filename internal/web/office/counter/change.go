package counter

import (
	"cmp"

	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// giveChange tells the order's script what is left of the cash given, so that it is read as every other amount is.
func (counter) giveChange(c *office.Call) error {
	total, badTotal := number(c, "total")
	given, badCash := amounts.Parse(c.FormValue("given"), c.Cinema.Currency, c.Cinema.Locale)
	var text string
	switch err := cmp.Or(badCash, badTotal); {
	case c.FormValue("given") == "":
	case err != nil:
		text = web.Sentence(err)
	case given < total:
		text = "Short by " + amounts.Write(total-given, c.Cinema.Currency)
	default:
		text = "Change: " + amounts.Write(given-total, c.Cinema.Currency)
	}
	return c.Send("text/plain; charset=utf-8", []byte(text))
}
