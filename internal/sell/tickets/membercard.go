package tickets

import (
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// MemberCardPDF makes a member's card. It has no dates, so that it outlasts a renewal. The holder's name may be empty.
func MemberCardPDF(l *i18n.Language, cinema *catalog.Cinema, m booking.Membership, holder string) ([]byte, error) {
	c := newCanvas(l, l.T("Member’s card"), cinema.Name, cinema.Locale)
	c.addPage(pageWidth, pageHeight)
	drawBanner(c, cinema, m.Test)
	c.writeBlock(style{bold, 28, white}, margin, 36, contentWidth, 56, l.Own(m.Name))
	c.write(style{regular, 9, faint}, margin, 104, contentWidth, l.T("Member’s card"))
	c.writeBlock(style{bold, 18, ink}, margin, 146, contentWidth, 60, holder)
	drawCardCode(c, m.Card)
	drawFooter(c, l.T("Show this card at the counter")+separator+l.T("It is not a ticket"))
	return c.finish()
}

// Scannable is what a card's QR code holds. It is empty for an imported code with letters that one of this kind cannot.
func Scannable(code string) string {
	if plain := rules.PlainCode(code); !strings.ContainsFunc(plain, func(r rune) bool { return r > 'Z' }) {
		return plain
	}
	return ""
}

func drawCardCode(c *canvas, code string) {
	if plain := Scannable(code); plain != "" {
		drawQR(c, plain)
	}
	written := style{mono, 16, ink}
	c.write(written, max(margin, (pageWidth-c.width(written, code))/2), 383, contentWidth, code)
}
