package tickets

import (
	"errors"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
)

// GiftCardPDF makes a page for each card. It fails if there are none.
func (i *Issuer) GiftCardPDF(cinema *catalog.Cinema, cards ...booking.GiftCard) ([]byte, error) {
	return i.giftCardPDF(cinema, "", false, cards)
}

// OrderGiftCardPDF is [Issuer.GiftCardPDF] for the cards that an order has bought. It marks those of a test sale.
func (i *Issuer) OrderGiftCardPDF(cinema *catalog.Cinema, o *booking.Order) ([]byte, error) {
	return i.giftCardPDF(cinema, o.Language, o.Test, o.GiftCards)
}

func (i *Issuer) giftCardPDF(cinema *catalog.Cinema, language string, test bool, cards []booking.GiftCard) ([]byte, error) {
	if len(cards) == 0 {
		return nil, errors.New("there is no gift card to print")
	}
	l := i.Languages.For(language, cinema.Locale)
	c := newCanvas(l, l.T("Gift card"), cinema.Name, cinema.Locale)
	for _, card := range cards {
		c.addPage(pageWidth, pageHeight)
		drawBanner(c, cinema, test)
		c.writeBlock(style{bold, 32, white}, margin, 36, contentWidth, 56, c.money(cinema, card.Amount))
		c.write(style{regular, 9, faint}, margin, 104, contentWidth, l.T("Gift card"))
		if name := display.Line(card.Name); name != "" {
			c.write(style{bold, 14, ink}, margin, 140, contentWidth, l.T("For %s|a gift card's recipient", display.Isolate(name)))
		}
		c.writeBlock(style{regular, 12, ink}, margin, 146, contentWidth, 78, card.Message)
		drawCardCode(c, card.Code)
		drawFooter(c, l.T("Whoever has this code can spend the card, all at once or in parts"))
	}
	return c.finish()
}
