package email

import (
	"cmp"
	_ "embed" // for the template
	"fmt"
	"html/template"
	"mime"
	"net/mail"
	"strings"
	"sync"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/messages"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/render"
	"github.com/usher-cinema/usher/notify"
)

var (
	//go:embed letter.html
	letterHTML    string
	letterProgram = sync.OnceValues(func() (*render.Program, error) {
		return render.Compile(template.Must(template.New("letter").Parse(letterHTML)), nil)
	})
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

// envelope is a message as the server gets it. Its addresses are in angle brackets.
type envelope struct {
	from, to string
	content  []byte
}

func (l letter) compose(from mail.Address) (envelope, error) {
	to, err := mail.ParseAddress(l.to)
	if err != nil {
		return envelope{}, fmt.Errorf("%w: the recipient is not an email address", notify.ErrUndeliverable)
	}
	from.Name = cmp.Or(from.Name, l.Sender)
	id := l.id + from.Address[strings.LastIndex(from.Address, "@"):]

	var w mimeWriter
	var images []qrImage
	var shown, attached []func()
	size := 12 << 10
	for i, file := range l.files {
		size += len(file.Content) * 7 / 5
		if file.Seat == "" && file.Caption == "" {
			attached = append(attached, func() { w.file(file, "") })
			continue
		}
		// Some mail clients cache images by their id, so it is unique across messages too.
		image := l.image(file, fmt.Sprintf("qr%d.%s", i, id))
		images, shown = append(images, image), append(shown, func() { w.file(file, image.ContentID) })
	}
	html, err := l.html(images)
	if err != nil {
		return envelope{}, err
	}

	w.Grow(size)
	w.header("Date", time.Now().Format(time.RFC1123Z))
	w.header("From", from.String())
	w.header("To", to.String())
	w.header("Subject", mime.QEncoding.Encode("UTF-8", l.Subject))
	w.header("Message-ID", "<"+id+">")
	w.header("Auto-Submitted", "auto-generated")
	w.header("Content-Language", l.Language.Tag)
	w.header("MIME-Version", "1.0")
	texts := func() {
		w.multipart("alternative", func() { w.text("text/plain", []byte(l.Text())) }, func() { w.text("text/html", html) })
	}
	w.multipart("mixed", func() { w.multipart("related", texts, shown...) }, attached...)
	from.Name, to.Name = "", ""
	return envelope{from.String(), to.String(), w.Bytes()}, nil
}

func (l letter) html(images []qrImage) ([]byte, error) {
	start, end := "left", "right"
	if l.Language.RightToLeft {
		start, end = end, start
	}
	program, err := letterProgram()
	if err != nil {
		return nil, err
	}
	return program.Append(make([]byte, 0, 8<<10), struct {
		*messages.Message
		Images []qrImage
		// Start and End are sides, since mail clients lack logical properties.
		Start, End string
	}{l.Message, images, start, end})
}
