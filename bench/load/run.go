// Package load sends buyers to a server on loopback, times their requests and checks the answers.
package load

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

// answerTimeout is how long after the end of a run its last answers may take.
const answerTimeout = 30 * time.Second

// Server is a contestant that listens on 127.0.0.1.
type Server struct {
	// Ports each get an equal share of the connections. Without any, attempts get no client.
	Ports []int
	Key   string
	// Meter, if there is one, reads how much processor time each process on the other side has used.
	Meter func() []time.Duration
}

func (s Server) used() []time.Duration {
	if s.Meter == nil {
		return nil
	}
	return s.Meter()
}

// Limits bound a run, which ends at whichever of Duration and Attempts it reaches first.
type Limits struct {
	Connections int
	Duration    time.Duration
	Attempts    int
}

// Result is what one run measured.
type Result struct {
	Attempts int
	// Rate is attempts a second.
	Rate     float64
	P50, P99 time.Duration
	// CPU is the generator's share of all cores, from 0 to 1.
	CPU float64
	// Used has the processor time that the other side took, in the order of the server's meter.
	Used []time.Duration
	// Served counts the attempts at each server.
	Served []int
}

// Run makes attempts 0, 1, 2 and so on, each on the first connection that is free.
// Every attempt that starts is finished, and the first error ends the run.
func Run(ctx context.Context, server Server, limits Limits, attempt func(c *Client, n int) error) (Result, error) {
	clients := make([]*Client, limits.Connections)
	for i := range clients {
		if len(server.Ports) == 0 {
			break
		}
		client, err := dial(server, i)
		if err != nil {
			return Result{}, err
		}
		defer client.conn.Close()
		if err := client.conn.SetDeadline(time.Now().Add(limits.Duration + answerTimeout)); err != nil {
			return Result{}, err
		}
		clients[i] = client
	}

	latencies := make([]time.Duration, limits.Attempts)
	var next atomic.Int64
	group, running := errgroup.WithContext(ctx)
	usedAtStart := server.used()
	start, cpuAtStart := time.Now(), cpuTime()
	byClient := make([]int, len(clients))
	for i, client := range clients {
		group.Go(func() error {
			for began := time.Since(start); began < limits.Duration && running.Err() == nil; {
				n := int(next.Add(1)) - 1
				if n >= limits.Attempts {
					break
				}
				if err := attempt(client, n); err != nil {
					return err
				}
				ended := time.Since(start)
				latencies[n], began = ended-began, ended
				byClient[i]++
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return Result{}, err
	}
	elapsed, cpu := time.Since(start), cpuTime()-cpuAtStart

	made := min(int(next.Load()), limits.Attempts)
	if made == 0 {
		return Result{}, errors.New("the run ended before its first attempt")
	}
	used := server.used()
	for i := range used {
		used[i] -= usedAtStart[i]
	}
	served := make([]int, max(1, len(server.Ports)))
	for i, attempts := range byClient {
		served[i%len(served)] += attempts
	}
	slices.Sort(latencies[:made])
	return Result{
		Attempts: made,
		Served:   served,
		Used:     used,
		Rate:     float64(made) / elapsed.Seconds(),
		P50:      latencies[made/2],
		P99:      latencies[made*99/100],
		CPU:      cpu.Seconds() / elapsed.Seconds() / float64(runtime.NumCPU()),
	}, nil
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
