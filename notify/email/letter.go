package email

import (
	"bytes"
	"cmp"
	_ "embed" // for the template
	"fmt"
	"html/template"
	"net/mail"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/messages"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/notify"
)

var (
	//go:embed letter.html
	letterHTML     string
	letterTemplate = template.Must(template.New("letter").Parse(letterHTML))
)

// letter is a message on its way to one reader.
type letter struct {
	*messages.Message
	// id is the same at every attempt, so that a mailbox can drop a repeat.
	id    string
	to    string
	files []notify.File
}

// qrImage is a ticket's or a card's QR code, shown in the message itself.
type qrImage struct{ Show, Heading, Alt, ContentID string }

func (l letter) image(file notify.File, contentID string) qrImage {
	name := file.Caption
	switch line, _, unreserved := catalog.ParseTicketID(file.Seat); {
	case name != "":
	case unreserved:
		name = l.Language.T("ticket %d", line+1)
	default:
		name = l.Language.N(1, "seat %s", "seats %s", file.Seat)
	}
	return qrImage{file.Show, display.Label(name), l.Language.T("QR code for %s", name), contentID}
}

func (l letter) compose(from mail.Address) (*gomail.Msg, error) {
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if msg.To(l.to) != nil {
		return nil, fmt.Errorf("%w: the recipient is not an email address", notify.ErrUndeliverable)
	}
	from.Name = cmp.Or(from.Name, l.Sender)
	id := l.id + from.Address[strings.LastIndex(from.Address, "@"):]
	msg.FromMailAddress(&from)
	msg.Subject(l.Subject)
	msg.SetMessageIDWithValue(id)
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetGenHeader(gomail.HeaderContentLang, l.Language.Tag)

	images, err := l.attach(msg, id)
	if err != nil {
		return nil, fmt.Errorf("attaching the tickets: %w", err)
	}
	start, end := "left", "right"
	if l.Language.RightToLeft {
		start, end = end, start
	}
	msg.SetBodyString(gomail.TypeTextPlain, l.Text())
	return msg, msg.AddAlternativeHTMLTemplate(letterTemplate, struct {
		*messages.Message
		Images []qrImage
		// Start and End are sides, since mail clients lack logical properties.
		Start, End string
	}{l.Message, images, start, end})
}

func (l letter) attach(msg *gomail.Msg, id string) (images []qrImage, err error) {
	for i, file := range l.files {
		content, mediaType := bytes.NewReader(file.Content), gomail.WithFileContentType(gomail.ContentType(file.MediaType))
		if file.Seat == "" && file.Caption == "" {
			err = msg.AttachReader(file.Name, content, mediaType)
		} else {
			// Some mail clients cache images by their id, so it is unique across messages too.
			image := l.image(file, fmt.Sprintf("qr%d.%s", i, id))
			images = append(images, image)
			err = msg.EmbedReader(file.Name, content, mediaType, gomail.WithFileContentID("<"+image.ContentID+">"))
		}
		if err != nil {
			return nil, err
		}
	}
	return images, nil
}
