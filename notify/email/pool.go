package email

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// keepIdle is how long a connection waits for another message. Servers wait far longer before they hang up.
const keepIdle = 5 * time.Second

// pool sends messages over a bounded number of connections, and keeps them while there are more to send.
type pool struct {
	server server
	// slots has an element for each message under way. A connection is opened only when none is idle, so this bounds them too.
	slots chan struct{}

	mu   sync.Mutex
	idle []*connection
}

// deliver makes one attempt. Messages get a slot in the order in which they came.
func (p *pool) deliver(ctx context.Context, msg envelope) error {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return fmt.Errorf("waiting for a free connection to the mail server: %w", ctx.Err())
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if err := p.send(ctx, msg); err != nil {
		return redact(cmp.Or(ctx.Err(), err))
	}
	return nil
}

func (p *pool) send(ctx context.Context, msg envelope) error {
	if c := p.take(); c != nil {
		err := p.sendOn(ctx, c, msg)
		// The server may have hung up meanwhile, or take only so many messages on one connection.
		if failed, ok := errors.AsType[*stepError](err); !ok || failed.step != givingSender {
			return err
		}
	}
	c, err := p.server.connect(ctx)
	if err != nil {
		return err
	}
	return p.sendOn(ctx, c, msg)
}

func (p *pool) sendOn(ctx context.Context, c *connection, msg envelope) error {
	stop := context.AfterFunc(ctx, c.close)
	err := c.send(msg)
	if stop() && err == nil {
		p.keep(c)
	} else {
		c.close()
	}
	return err
}

func (p *pool) take() *connection {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	c := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	c.idleTimer.Stop()
	return c
}

func (p *pool) keep(c *connection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, c)
	c.idleTimer = time.AfterFunc(keepIdle, func() { p.closeIdle(c) })
}

// closeIdle takes a slot, so that a connection still counts while it sends QUIT.
func (p *pool) closeIdle(c *connection) {
	p.slots <- struct{}{}
	defer func() { <-p.slots }()
	p.mu.Lock()
	at := slices.Index(p.idle, c)
	if at >= 0 {
		p.idle = slices.Delete(p.idle, at, at+1)
	}
	p.mu.Unlock()
	if at >= 0 {
		c.quit()
	}
}
