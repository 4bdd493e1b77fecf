package stall

import (
	"bytes"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
)

const (
	// headerOverhead is about what a parsed header costs beyond its text.
	headerOverhead = 100
	// maxHalfSent is more than any headers cost that would be accepted.
	maxHalfSent = 128 << 10
)

var errManyHeaders = errors.New("too many headers")

// Connections that are halfway through a request cost more, and must not push out those that are only idle.
var (
	idle     = &budget{limit: 5000 * overhead}
	halfSent = &budget{limit: 64 << 20}
)

// Listener charges for each connection that is not being answered. Its server must have [ConnState].
type Listener struct{ net.Listener }

// Accept implements [net.Listener].
func (l Listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := &conn{Conn: accepted}
	c.waiting.cut, c.reading.cut = c.cut, c.cut
	return c, nil
}

// ConnState is for [http.Server.ConnState], which calls a connection active once a request's headers are in.
func ConnState(c net.Conn, state http.ConnState) {
	if secure, ok := c.(*tls.Conn); ok {
		c = secure.NetConn()
	}
	own := c.(*conn)
	own.active.Store(state == http.StateActive)
	own.received.Store(0)
	halfSent.end(&own.reading)
}

type conn struct {
	net.Conn
	// waiting is for the first byte of a request, and reading for the rest.
	waiting, reading wait
	active           atomic.Bool
	// received is what the next request has cost so far.
	received atomic.Int64
}

// cut spares a connection that has become active in the middle of a read, as one of HTTP/2 does.
func (c *conn) cut() {
	if !c.active.Load() {
		c.Close()
	}
}

func (c *conn) Read(into []byte) (int, error) {
	if c.active.Load() {
		return c.Conn.Read(into)
	}
	switch received := c.received.Load(); {
	case received > maxHalfSent:
		return 0, errManyHeaders
	case received > 0:
		halfSent.begin(&c.reading, int(received)) // until the state changes, since parsing takes the memory
	default:
		idle.begin(&c.waiting, 0)
		defer idle.end(&c.waiting)
	}
	n, err := c.Conn.Read(into)
	c.received.Add(int64(3*n + headerOverhead*bytes.Count(into[:n], []byte("\n"))))
	return n, err
}

// CloseWrite lets net/http get an early refusal to a client that is still sending.
func (c *conn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
