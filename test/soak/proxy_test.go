//go:build linux

package soak

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// proxy carries one server's connections to PostgreSQL, and follows the protocol far enough to step in during a sale.
type proxy struct {
	trap atomic.Pointer[trap]
	// refusing ends each connection as soon as it is used.
	refusing atomic.Bool
}

// moment is a point in a transaction that changes a show.
type moment int

const (
	_ moment = iota
	// beforeWrites is when the heads are locked, and PostgreSQL is idle in the transaction.
	beforeWrites
	// beforeCommit is when PostgreSQL has all but the COMMIT.
	beforeCommit
	// afterCommit is when PostgreSQL has committed, and the server has not heard.
	afterCommit
)

// trap holds up the next connection that reaches a moment.
type trap struct {
	at     moment
	sprung chan struct{}
	// cut takes whether to end the connection, or let it go on.
	cut chan bool
}

// catch waits until a sale is held up at a moment.
func (p *proxy) catch(t testing.TB, at moment) (release func(cut bool)) {
	t.Helper()
	return p.catchAfter(t, at, func() {})
}

// catchAfter is catch for a sale that the test makes itself.
func (p *proxy) catchAfter(t testing.TB, at moment, sell func()) (release func(cut bool)) {
	t.Helper()
	set := &trap{at, make(chan struct{}), make(chan bool, 1)}
	p.trap.Store(set)
	go sell()
	await(t, "a sale passed the proxy", func() bool {
		select {
		case <-set.sprung:
			return true
		default:
			return false
		}
	})
	return func(cut bool) { set.cut <- cut }
}

// passes reports whether a connection that has reached a moment may go on. What came before goes through first.
func (p *proxy) passes(at moment, earlier *bufio.Writer) bool {
	set := p.trap.Load()
	if set == nil || set.at != at || !p.trap.CompareAndSwap(set, nil) {
		return true
	}
	err := earlier.Flush()
	close(set.sprung)
	return !<-set.cut && err == nil
}

// listen returns an address that leads to a port.
func (p *proxy) listen(t testing.TB, port int) string {
	listener, err := net.Listen("tcp", loopback(0))
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go p.carry(conn, port)
		}
	}()
	return listener.Addr().String()
}

func (p *proxy) carry(server net.Conn, port int) {
	defer server.Close()
	database, err := net.Dial("tcp", loopback(port))
	if err != nil {
		return
	}
	defer database.Close()
	// The first message has no type, and is passed on as it is.
	var length [4]byte
	if _, err := io.ReadFull(server, length[:]); err != nil || p.refusing.Load() {
		return
	}
	if _, err := io.CopyN(database, io.MultiReader(bytes.NewReader(length[:]), server), int64(binary.BigEndian.Uint32(length[:]))); err != nil {
		return
	}

	var selling atomic.Bool
	go relay(database, server, func(kind byte, body []byte, earlier *bufio.Writer) bool {
		committed := kind == 'C' && string(body) == "COMMIT\x00"
		return !committed || !selling.Load() || p.passes(afterCommit, earlier)
	})
	prepared := map[string]string{}
	relay(server, database, func(kind byte, body []byte, earlier *bufio.Writer) bool {
		switch sql := statement(kind, body, prepared); {
		case p.refusing.Load():
			return false
		case strings.HasPrefix(sql, "BEGIN"):
			selling.Store(false)
		case strings.HasPrefix(sql, "INSERT INTO show_heads") && !selling.Swap(true):
			return p.passes(beforeWrites, earlier)
		case sql == "COMMIT" && selling.Load():
			return p.passes(beforeCommit, earlier)
		}
		return true
	})
}

// statement returns the SQL that a message is about to run, if any, and notes those that are prepared.
func statement(kind byte, body []byte, prepared map[string]string) string {
	first, rest, _ := bytes.Cut(body, []byte{0})
	second, _, _ := bytes.Cut(rest, []byte{0})
	switch kind {
	case 'Q':
		return string(first)
	case 'P':
		prepared[string(first)] = string(second)
	case 'B':
		return prepared[string(second)]
	}
	return ""
}

// relay copies messages for as long as they are allowed, and then ends both connections.
func relay(from, to net.Conn, allow func(kind byte, body []byte, earlier *bufio.Writer) bool) {
	defer from.Close()
	defer to.Close()
	const headerSize = 5
	in, out := bufio.NewReaderSize(from, 32<<10), bufio.NewWriterSize(to, 32<<10)
	var message []byte
	for {
		header, err := in.Peek(headerSize)
		if err != nil {
			return
		}
		size := 1 + int(binary.BigEndian.Uint32(header[1:]))
		message = slices.Grow(message[:0], size)[:size]
		if _, err := io.ReadFull(in, message); err != nil || !allow(message[0], message[headerSize:], out) {
			return
		}
		if _, err := out.Write(message); err != nil || in.Buffered() == 0 && out.Flush() != nil {
			return
		}
	}
}
