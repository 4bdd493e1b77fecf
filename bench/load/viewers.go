package load

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Audience is the live viewers of one show. They only note what comes and when, and it is read afterwards.
type Audience struct {
	viewers []viewer
	conns   []net.Conn
	reading sync.WaitGroup
	seed    maphash.Seed
	// events has the data of each different event, by its hash.
	events sync.Map
}

type viewer struct {
	version  atomic.Int64
	arrivals []arrival
}

type arrival struct {
	event uint64
	at    time.Time
}

// Watch opens so many streams from a version of the seat map on, as the shop's page does, and one more that stalls.
// The caller closes the audience.
func Watch(ctx context.Context, server Server, show string, version int64, count int) (*Audience, error) {
	a := &Audience{viewers: make([]viewer, count), seed: maphash.MakeSeed()}
	visitors, path := AnonymousVisitors(count+1), "/v1/shows/"+show+"/events"
	if _, err := a.open(ctx, &net.Dialer{Control: shrinkBuffers}, server, path, visitors[count]); err != nil {
		a.Close()
		return nil, err
	}
	for i := range a.viewers {
		stream, err := a.open(ctx, new(net.Dialer), server, fmt.Sprintf("%s?version=%d", path, version), visitors[i])
		if err != nil {
			a.Close()
			return nil, err
		}
		a.reading.Go(func() { a.follow(&a.viewers[i], stream) })
	}
	return a, nil
}

// shrinkBuffers gives a connection such small buffers that a large hall's snapshot does not fit in them.
// Loopback would otherwise swallow a whole sale, and the server would never notice that nobody reads.
func shrinkBuffers(_, _ string, conn syscall.RawConn) (err error) {
	failure := conn.Control(func(fd uintptr) {
		err = errors.Join(syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 2048),
			syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_MAXSEG, 536))
	})
	return errors.Join(failure, err)
}

func (a *Audience) open(ctx context.Context, dialer *net.Dialer, server Server, path string, v Visitor) (*bufio.Scanner, error) {
	conn, err := dialer.DialContext(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", server.Ports[0]))
	if err != nil {
		return nil, err
	}
	a.conns = append(a.conns, conn)
	defer time.AfterFunc(answerTimeout, func() { conn.Close() }).Stop()
	fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: %s\r\nX-Forwarded-For: %s\r\n\r\n", path, conn.RemoteAddr(), v.address)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // that would wait for the stream's end
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", path, response.Status)
	}
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, 1<<20)
	return lines, nil
}

// follow ends with its stream. One that ends too soon shows as a viewer who missed a change.
func (a *Audience) follow(v *viewer, lines *bufio.Scanner) {
	for lines.Scan() {
		data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: "))
		if !ok {
			continue
		}
		event := maphash.Bytes(a.seed, data)
		v.arrivals = append(v.arrivals, arrival{event, time.Now()})
		if _, known := a.events.Load(event); !known {
			a.events.Store(event, bytes.Clone(data))
		}
		v.version.Store(int64(numberAfter(data, `"version":`)))
	}
}

// Await returns once every viewer has come to a version.
func (a *Audience) Await(ctx context.Context, version int64) error {
	giveUp := time.Now().Add(answerTimeout)
	for i := range a.viewers {
		for v := &a.viewers[i]; v.version.Load() < version; time.Sleep(10 * time.Millisecond) {
			if time.Now().After(giveUp) || ctx.Err() != nil {
				return fmt.Errorf("a viewer got only as far as version %d of %d", v.version.Load(), version)
			}
		}
	}
	return nil
}

// Close ends the streams.
func (a *Audience) Close() {
	for _, conn := range a.conns {
		conn.Close()
	}
	a.reading.Wait()
}

// Lags has, in order, the time until each viewer of a closed audience saw each hold. Due has the instant at which
// each of the hall's pairs was asked for, or zero. It fails unless every viewer saw every hold, and no other.
func (a *Audience) Lags(hall Hall, due []time.Time) ([]time.Duration, error) {
	shown, err := a.heldSeats(hall)
	if err != nil {
		return nil, err
	}
	var lags []time.Duration
	seen := make([]time.Time, hall.Size())
	for i := range a.viewers {
		clear(seen)
		for _, arrival := range slices.Backward(a.viewers[i].arrivals) {
			for _, seat := range shown[arrival.event] {
				seen[seat] = arrival.at
			}
		}
		for seat, at := range seen {
			asked := due[seat/2]
			if at.IsZero() != asked.IsZero() {
				return nil, fmt.Errorf("a viewer's map ended up wrong about seat %s", hall.Seats()[seat])
			}
			if !at.IsZero() && seat%2 == 0 {
				lags = append(lags, at.Sub(asked))
			}
		}
	}
	slices.Sort(lags)
	return lags, nil
}

// heldSeats lists the seats that each event shows as held.
func (a *Audience) heldSeats(hall Hall) (map[uint64][]int, error) {
	place, shown := places(hall.Seats()), map[uint64][]int{}
	for event, data := range a.events.Range {
		var update struct{ Seats []struct{ ID, Status string } }
		if err := json.Unmarshal(data.([]byte), &update); err != nil {
			return nil, err
		}
		var held []int
		for _, seat := range update.Seats {
			if seat.Status == "held" {
				held = append(held, place[seat.ID])
			}
		}
		shown[event.(uint64)] = held
	}
	return shown, nil
}
