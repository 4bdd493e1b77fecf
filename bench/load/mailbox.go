package load

import (
	"bytes"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
)

// mailbox is an SMTP server that tells each buyer when their tickets have come.
type mailbox struct {
	// waiting has a channel for each address.
	waiting  sync.Map
	unwanted atomic.Int64
}

// expect returns where the outcome of one mail to an address will be sent.
func (m *mailbox) expect(address string) <-chan error {
	outcome := make(chan error, 1)
	m.waiting.Store(address, outcome)
	return outcome
}

func (m *mailbox) check() error {
	if n := m.unwanted.Load(); n > 0 {
		return fmt.Errorf("%d mails were repeats, or for nobody", n)
	}
	return nil
}

func (m *mailbox) serve(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go m.converse(conn)
	}
}

// converse answers commands that came together in one write, and ends at any failure of the connection.
func (m *mailbox) converse(conn net.Conn) {
	defer conn.Close()
	c := &Client{conn: conn, out: []byte("220 bench\r\n")}
	var recipient string
	for inMessage := false; ; {
		if len(c.in) == 0 {
			if _, err := conn.Write(c.out); err != nil {
				return
			}
			c.out = c.out[:0]
		}
		mark := "\r\n"
		if inMessage {
			mark = "\r\n.\r\n"
		}
		end, err := c.readPast(mark, 0)
		if err != nil {
			return
		}
		reply := "250 OK\r\n"
		switch text := c.in[:end]; {
		case inMessage:
			m.deliver(recipient, text)
			inMessage = false
		case bytes.HasPrefix(text, []byte("EHLO")):
			reply = "250-bench\r\n250-PIPELINING\r\n250 8BITMIME\r\n"
		case bytes.HasPrefix(text, []byte("RCPT")):
			_, recipient, _ = strings.Cut(string(text), "<")
			recipient, _, _ = strings.Cut(recipient, ">")
		case bytes.HasPrefix(text, []byte("DATA")):
			reply, inMessage = "354 Go on\r\n", true
		case bytes.HasPrefix(text, []byte("QUIT")):
			reply = "221 Bye\r\n"
		}
		c.out, c.in = append(c.out, reply...), c.in[:copy(c.in, c.in[end:])]
	}
}

func (m *mailbox) deliver(recipient string, message []byte) {
	outcome, awaited := m.waiting.LoadAndDelete(recipient)
	if !awaited {
		m.unwanted.Add(1)
		return
	}
	var err error
	if !bytes.Contains(message, []byte("\r\n\r\nJVBERi")) { // "%PDF" in base64
		err = fmt.Errorf("the mail to %s has no PDF: %.2000s", recipient, message)
	}
	outcome.(chan error) <- err
}
