package giftcards

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var importPage = newPage("import")

type importView struct {
	frame
	office.Upload
	importer.GiftCards
	// Result is nil until files have been read.
	Result   *booking.CardImport
	Encoding string
}

// Sample is the first cards as they were read, to be held against the real ones.
func (v importView) Sample() []booking.CardOpening { return v.Cards[:min(len(v.Cards), 5)] }

func (p pages) importFiles(c *office.Call, dryRun bool) (v importView, err error) {
	v.frame = newFrame(c)
	v.Files, err = c.Uploaded()
	if err != nil {
		return v, err
	}
	v.Encoding = c.PostForm.Get("encoding")
	named := importer.Names{Encoding: c.Quoted(i18n.Message("Text encoding")), Chosen: true}
	options := importer.Options{Cinema: c.Cinema, Encoding: v.Encoding, Names: named}
	v.GiftCards, err = importer.ReadGiftCards(options, v.Files...)
	if err != nil {
		return v, err
	}
	result, err := p.GiftCards.Import(c.Context(), c.Caller(), c.Cinema, v.Cards, dryRun)
	if err == nil {
		v.Result = &result
	}
	return v, err
}

func (p pages) previewImport(c *office.Call) error {
	v, err := p.importFiles(c, true)
	return c.Answer(err, importPage, v)
}

func (p pages) runImport(c *office.Call) error {
	v, err := p.importFiles(c, false)
	if err != nil {
		return c.Refuse(err, importPage, v)
	}
	added, worth := v.Result.Added, c.Cinema.FormatMoney(v.Result.Total)
	return c.Done(v.Path, "%s", i18n.Plural(added, "Imported %d gift card, worth %s", "Imported %d gift cards, worth %s", added, worth))
}
