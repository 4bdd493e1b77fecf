package testmail

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"strings"
)

// Message is an email as its reader sees it. Lines end in "\n".
type Message struct {
	// To is the envelope's recipient.
	To string
	// Greeting is the name that the client gave, and UTF8 whether it declared SMTPUTF8.
	Greeting   string
	UTF8       bool
	Subject    string
	Header     mail.Header
	Text, HTML string
	// Inline are the images that the HTML refers to.
	Inline, Attachments []File
}

// File is a part of a message that has a name.
type File struct {
	Name, MediaType, ContentID string
	Content                    []byte
}

func parse(raw []byte) (Message, error) {
	email, err := mail.ReadMessage(bytes.NewReader(raw))
	if err != nil {
		return Message{}, err
	}
	m := Message{Header: email.Header}
	m.Subject, err = new(mime.WordDecoder).DecodeHeader(email.Header.Get("Subject"))
	if err != nil {
		return Message{}, err
	}
	err = m.readPart(textproto.MIMEHeader(email.Header), email.Body)
	return m, err
}

func (m *Message) readPart(header textproto.MIMEHeader, body io.Reader) error {
	mediaType, parameters, err := mime.ParseMediaType(header.Get("Content-Type"))
	if err != nil {
		return err
	}
	if strings.HasPrefix(mediaType, "multipart/") {
		return m.readParts(multipart.NewReader(body, parameters["boundary"]))
	}
	switch header.Get("Content-Transfer-Encoding") {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	content, err := io.ReadAll(body)
	file := File{parameters["name"], mediaType, strings.Trim(header.Get("Content-ID"), "<>"), content}
	switch text := strings.ReplaceAll(string(content), "\r\n", "\n"); {
	case file.ContentID != "":
		m.Inline = append(m.Inline, file)
	case file.Name != "":
		m.Attachments = append(m.Attachments, file)
	case mediaType == "text/html":
		m.HTML = text
	default:
		m.Text = text
	}
	return err
}

func (m *Message) readParts(parts *multipart.Reader) error {
	for {
		part, err := parts.NextRawPart()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = m.readPart(part.Header, part)
		}
		if err != nil {
			return err
		}
	}
}
