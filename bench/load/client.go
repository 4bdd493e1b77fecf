package load

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
)

// Client is one HTTP/1.1 connection. It shares the processor with the server that it measures,
// so it formats requests in place, reads only what it must of an answer, and allocates nothing.
type Client struct {
	conn net.Conn
	// host and key are whole headers.
	host, key string
	// Path and Body are the caller's, to build the next request in.
	Path, Body []byte
	out, in    []byte
	// head is the last answer's status line and headers.
	head []byte
	// page is the last one that was unpacked, and stream is the second connection of a browser.
	page   bytes.Buffer
	stream *Client
}

const (
	sendsJSON = "Content-Type: application/json\r\n"
	sendsForm = "Content-Type: application/x-www-form-urlencoded\r\n"
)

const leastRead = 4 << 10

// dial makes the nth connection to a server.
func dial(server Server, n int) (*Client, error) {
	conn, err := net.DialTCP("tcp", nil, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: server.Ports[n%len(server.Ports)]})
	if err != nil {
		return nil, err
	}
	host := fmt.Sprintf("Host: %s\r\n", conn.RemoteAddr())
	return &Client{conn: conn, host: host, key: "Authorization: Bearer " + server.Key + "\r\n"}, nil
}

// Post sends Body to Path under the idempotency key that id stands for.
// The answer is valid until the next request.
func (c *Client) Post(id uint64) (status int, answer []byte, err error) {
	out := append(c.begin("POST", sendsJSON), c.key...)
	return c.send(appendToken(append(out, "Idempotency-Key: "...), id))
}

// postFor is Post on behalf of a buyer.
func (c *Client) postFor(buyer string, id uint64) (status int, answer []byte, err error) {
	out := append(append(append(c.begin("POST", sendsJSON), c.key...), "Usher-Buyer: "...), buyer...)
	return c.send(appendToken(append(out, "\r\nIdempotency-Key: "...), id))
}

// ask sends Body to Path for a member of the public.
func (c *Client) ask(method string, v *Visitor) (status int, answer []byte, err error) {
	out := append(append(c.begin(method, sendsJSON), "X-Forwarded-For: "...), v.address...)
	if v.Token != "" {
		out = append(append(out, "\r\nAuthorization: Bearer "...), v.Token...)
	}
	if v.pass != "" {
		out = append(append(out, "\r\nUsher-Pass: "...), v.pass...)
	}
	return c.send(out)
}

// get reads Path with the API key.
func (c *Client) get() (status int, answer []byte, err error) {
	c.Body = c.Body[:0]
	return c.send(append(c.begin("GET", c.key), "Accept: application/json"...))
}

func (c *Client) begin(method, header string) []byte {
	out := append(join(c.out, method, " "), c.Path...)
	return append(append(append(out, " HTTP/1.1\r\n"...), c.host...), header...)
}

// send takes a request up to the end of the text of its last header.
func (c *Client) send(out []byte) (status int, answer []byte, err error) {
	out = strconv.AppendInt(append(out, "\r\nContent-Length: "...), int64(len(c.Body)), 10)
	c.out = append(append(out, "\r\n\r\n"...), c.Body...)
	if _, err := c.conn.Write(c.out); err != nil {
		return 0, nil, err
	}
	return c.receive()
}

func (c *Client) receive() (status int, body []byte, err error) {
	c.in = c.in[:0]
	start, err := c.readPast("\r\n\r\n", 0)
	if err != nil {
		return 0, nil, err
	}
	c.head = c.in[:start]
	status, length := numberAfter(c.head, "HTTP/1.1 "), numberAfter(c.head, "\r\nContent-Length: ")
	switch {
	case length >= 0:
		if err := c.readTo(start + length); err != nil {
			return 0, nil, err
		}
		return status, c.in[start:], nil
	case string(c.header("Transfer-Encoding")) == "chunked":
		body, err = c.readChunks(start)
		return status, body, err
	case status == http.StatusNoContent:
		return status, nil, nil
	}
	return 0, nil, fmt.Errorf("an answer without a length: %q", c.head)
}

// readChunks joins the chunks in place.
func (c *Client) readChunks(start int) ([]byte, error) {
	for next, end := start, start; ; {
		data, err := c.readPast("\r\n", next)
		if err != nil {
			return nil, err
		}
		size, err := strconv.ParseUint(string(c.in[next:data-2]), 16, 31)
		if err != nil {
			return nil, err
		}
		next = data + int(size) + 2
		if err := c.readTo(next); err != nil {
			return nil, err
		}
		if size == 0 {
			return c.in[start:end], nil
		}
		end += copy(c.in[end:], c.in[data:next-2])
	}
}

// readPast reads until a mark has come after a position, and returns the position after the mark.
func (c *Client) readPast(mark string, from int) (int, error) {
	for {
		if i := bytes.Index(c.in[from:], []byte(mark)); i >= 0 {
			return from + i + len(mark), nil
		}
		from = max(from, len(c.in)-len(mark))
		if err := c.readTo(len(c.in) + 1); err != nil {
			return 0, err
		}
	}
}

func (c *Client) readTo(length int) error {
	for len(c.in) < length {
		c.in = slices.Grow(c.in, max(length-len(c.in), leastRead))
		n, err := c.conn.Read(c.in[len(c.in):cap(c.in)])
		if err != nil {
			return err
		}
		c.in = c.in[:len(c.in)+n]
	}
	return nil
}

// header is the value of one of the last answer's headers.
func (c *Client) header(name string) []byte {
	_, value, _ := bytes.Cut(c.head, []byte("\r\n"+name+": "))
	value, _, _ = bytes.Cut(value, []byte("\r\n"))
	return value
}

// numberAfter reads the digits that follow the first label in text, and is -1 if there are none.
func numberAfter(text []byte, label string) int {
	_, rest, _ := bytes.Cut(text, []byte(label))
	number := -1
	for _, digit := range rest {
		if digit < '0' || digit > '9' {
			break
		}
		number = max(number, 0)*10 + int(digit-'0')
	}
	return number
}

// textAfter is what follows the first label in text, up to a quote.
func textAfter(text []byte, label string) []byte {
	_, rest, _ := bytes.Cut(text, []byte(label))
	rest, _, _ = bytes.Cut(rest, []byte(`"`))
	return rest
}

// appendToken writes 32 hex digits that differ for every id. They are as scattered as a
// client's random ones would be, since tokens that rise would flatter any index on them.
func appendToken(out []byte, id uint64) []byte {
	for range 2 {
		id = (id + 1) * 0x9e3779b97f4a7c15 // odd, so no two ids meet
		id ^= id >> 32
		for shift := 60; shift >= 0; shift -= 4 {
			out = append(out, "0123456789abcdef"[id>>shift&15])
		}
	}
	return out
}
