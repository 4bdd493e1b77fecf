package load

import (
	"bytes"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
)

// belowRush is fewer addresses than open a show's waiting room by default.
const belowRush = 160

const (
	guestCookie  = "usher-guest="
	browserSends = "Accept: text/html\r\nAccept-Encoding: gzip\r\nAccept-Language: en-GB,en;q=0.9\r\nSec-Fetch-Site: same-origin\r\nX-Forwarded-For: "
)

// browse asks for Path as a visitor's browser does, with Body as the form that it posts.
func (c *Client) browse(method string, v *Visitor) (status int, answer []byte, err error) {
	var kind string
	if method == http.MethodPost {
		kind = sendsForm
	}
	return c.send(v.appendHeaders(c.begin(method, kind)))
}

func (v *Visitor) appendHeaders(out []byte) []byte {
	out = append(append(out, browserSends...), v.address...)
	if v.Token != "" {
		out = append(append(out, "\r\nCookie: "+guestCookie...), v.Token...)
	}
	return out
}

// open reads the page at Path, keeps the cookie that comes with it, and fails unless the page has some text.
func (c *Client) open(v *Visitor, text string) ([]byte, error) {
	c.Body = c.Body[:0]
	status, page, err := c.browse(http.MethodGet, v)
	if err != nil {
		return nil, err
	}
	if _, cookie, given := bytes.Cut(c.head, []byte("Set-Cookie: "+guestCookie)); given {
		cookie, _, _ = bytes.Cut(cookie, []byte(";"))
		v.Token = string(cookie)
	}
	page, err = c.unpack(page)
	if err == nil && (status != http.StatusOK || !bytes.Contains(page, []byte(text))) {
		err = unexpected(c, status, page)
	}
	return page, err
}

// follow makes a request that must be redirected to an address with some text in it, and leaves that in Path.
func (c *Client) follow(method string, v *Visitor, text string) error {
	status, page, err := c.browse(method, v)
	if err != nil {
		return err
	}
	next := c.header("Location")
	if status != http.StatusSeeOther || !bytes.Contains(next, []byte(text)) {
		page, err = c.unpack(page)
		return errors.Join(unexpected(c, status, append(bytes.Clone(c.head), page...)), err)
	}
	c.Path = append(c.Path[:0], next...)
	return nil
}

var unpackers = sync.Pool{New: func() any { return new(gzip.Reader) }}

// unpack undoes the last answer's compression.
func (c *Client) unpack(answer []byte) ([]byte, error) {
	if string(c.header("Content-Encoding")) != "gzip" {
		return answer, nil
	}
	unpacker := unpackers.Get().(*gzip.Reader)
	defer unpackers.Put(unpacker)
	if err := unpacker.Reset(bytes.NewReader(answer)); err != nil {
		return nil, err
	}
	c.page.Reset()
	_, err := unpacker.WriteTo(&c.page)
	return c.page.Bytes(), err
}

// glance opens the stream at Path on a connection of its own, and leaves after its first message.
func (c *Client) glance(v *Visitor) error {
	conn, err := net.DialTCP("tcp", nil, c.conn.RemoteAddr().(*net.TCPAddr))
	if err != nil {
		return err
	}
	defer conn.Close()
	if c.stream == nil {
		c.stream = new(Client)
	}
	s := c.stream
	s.conn, s.in = conn, s.in[:0]
	c.out = append(v.appendHeaders(c.begin(http.MethodGet, "")), "\r\n\r\n"...)
	_, err = conn.Write(c.out)
	// Without lingering, the ports do not run out.
	if err := errors.Join(err, conn.SetLinger(0), conn.SetDeadline(time.Now().Add(answerTimeout))); err != nil {
		return err
	}
	start, err := s.readPast("\r\n\r\n", 0)
	if err != nil {
		return err
	}
	s.head = s.in[:start]
	if status := numberAfter(s.head, "HTTP/1.1 "); status != http.StatusOK || string(s.header("Content-Type")) != "text/event-stream" {
		return unexpected(c, status, s.in)
	}
	_, err = s.readPast("\n\n", start)
	return err
}
