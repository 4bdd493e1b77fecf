package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/url"
	"os"
	"os/exec"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sys/unix"
)

// relayCommand makes this program a relay. Its own address and PostgreSQL's follow.
const relayCommand = "serve-relay"

// relayDelay is what the relay adds to a round trip.
const relayDelay = 2 * time.Millisecond

// reach returns the location at which a server is to find an entry's database.
func (h *harness) reach(ctx context.Context, e entry, db string) (string, error) {
	if !e.workload.distant {
		return db, nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	location, err := url.Parse(db)
	if err != nil {
		return "", err
	}
	_, err = h.startWhen(ctx, func(address string) *exec.Cmd {
		target := location.Host
		location.Host = address
		return exec.Command(self, relayCommand, address, target)
	}, func(*process) error { return logRoundTrip(ctx, location.String()) })
	return location.String(), err
}

func logRoundTrip(ctx context.Context, db string) error {
	conn, err := pgx.Connect(ctx, db)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	times := make([]time.Duration, 11)
	for i := range times {
		start := time.Now()
		if err := conn.Ping(ctx); err != nil {
			return err
		}
		times[i] = time.Since(start)
	}
	log.Printf("%-8s  a round trip takes %s", "relay", millis(median(times)))
	return nil
}

// A parcel is bytes on their way to the database. One without any closes its connection.
type parcel struct {
	to    net.Conn
	bytes []byte
	due   time.Time
}

// serveRelay puts the whole delay on the way out, which neither side can tell from half of it each way.
func serveRelay(ctx context.Context, address, target string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	parcels := make(chan parcel, 1<<14)
	go deliver(parcels)
	for {
		near, err := listener.Accept()
		if err != nil {
			return unlessEnded(ctx, err)
		}
		far, err := net.Dial("tcp", target)
		if err != nil {
			return fmt.Errorf("reach PostgreSQL: %w", err)
		}
		go func() {
			defer near.Close()
			_, _ = io.Copy(near, far) // it ends when either side has gone
		}()
		go func() {
			for buffer := make([]byte, 64<<10); ; {
				n, _ := near.Read(buffer) // an error comes with no bytes
				parcels <- parcel{far, bytes.Clone(buffer[:n]), time.Now().Add(relayDelay)}
				if n == 0 {
					return
				}
			}
		}()
	}
}

func deliver(parcels <-chan parcel) {
	for p := range parcels {
		// Go's own timers can be a millisecond late.
		for wait := time.Until(p.due); wait > 0; wait = time.Until(p.due) {
			timeout := unix.NsecToTimeval(wait.Nanoseconds())
			_, _ = unix.Select(0, nil, nil, nil, &timeout) // a signal only wakes it early
		}
		if _, err := p.to.Write(p.bytes); err != nil || len(p.bytes) == 0 {
			p.to.Close()
		}
	}
}

func unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		return err
	}
	return nil
}
