package routes_test

import (
	"bufio"
	"encoding/binary"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// countTrips puts a relay in front of the test's PostgreSQL, and returns the same database by way of that.
func countTrips(t *testing.T, location string) (relayed string, trips *atomic.Int64) {
	database, listener := got(url.Parse(location)), got(net.Listen("tcp", "127.0.0.1:0"))
	address, trips := database.Host, new(atomic.Int64)
	var running sync.WaitGroup
	t.Cleanup(func() {
		listener.Close()
		running.Wait()
	})
	running.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			server, err := net.Dial("tcp", address)
			if err != nil {
				client.Close()
				continue
			}
			running.Go(func() {
				defer server.Close()
				_ = forward(client, server, trips) // it ends when either side hangs up
			})
			running.Go(func() {
				defer client.Close()
				_, _ = io.Copy(client, server)
			})
		}
	})
	database.Host, database.RawQuery = listener.Addr().String(), database.RawQuery+"&sslmode=disable"
	return database.String(), trips
}

// forward counts the messages after which a client waits for the results of statements. It leaves out what a warm
// server does not send: a connection's start, the ping of one that has idled, and the preparing of statements.
func forward(client io.Reader, server io.Writer, trips *atomic.Int64) error {
	const execute, sync, query = 'E', 'S', 'Q'
	in, out := bufio.NewReader(client), bufio.NewWriter(server)
	executes := false
	for header := 4; ; header = 5 { // only the first message has no type before its length
		start, err := in.Peek(header)
		if err != nil {
			return err
		}
		message := make([]byte, header-4+int(binary.BigEndian.Uint32(start[header-4:])))
		if _, err := io.ReadFull(in, message); err != nil {
			return err
		}
		switch kind := message[0]; {
		case kind == execute:
			executes = true
		case kind == sync && executes, kind == query && string(message[header:]) != "-- ping\x00":
			executes = false
			trips.Add(1)
		}
		_, err = out.Write(message)
		if err == nil && in.Buffered() == 0 {
			err = out.Flush()
		}
		if err != nil {
			return err
		}
	}
}
