package main

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// progressEvery leaves a quick command silent.
const progressEvery = 2 * time.Second

// progress says now and then what a long command is doing, in whole lines, which suit a log as well as a terminal.
type progress struct {
	doing   atomic.Pointer[string]
	stopped chan struct{}
	printer sync.WaitGroup
}

// startProgress returns a progress that the caller must stop.
func startProgress(to io.Writer, doing string) *progress {
	p, began := &progress{stopped: make(chan struct{})}, time.Now()
	p.doing.Store(&doing)
	p.printer.Go(func() {
		for {
			select {
			case <-p.stopped:
				return
			case <-time.After(progressEvery):
				fmt.Fprintf(to, "%s (%s)\n", *p.doing.Load(), time.Since(began).Round(time.Second))
			}
		}
	})
	return p
}

func (p *progress) set(format string, args ...any) { p.doing.Store(new(fmt.Sprintf(format, args...))) }

func (p *progress) stop() {
	close(p.stopped)
	p.printer.Wait()
}
