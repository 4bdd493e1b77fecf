package server

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// The collector may take its time within roomy bytes. A crowd, which shows in the stacks, brings that down to tight.
	roomy, tight = 240 << 20, 176 << 20
	limitStep    = 16 << 20
	// startUp takes in the first round of the background work.
	startUp = 2 * time.Second
)

// TuneGC runs until ctx ends. The heap is small and a rush makes much garbage, so Go's default would collect
// all the time. But a crowd keeps memory in use, and five times that would not fit a small machine.
// So the soft limit follows what is in use, and is never so close to it that the collector does nothing else.
func TuneGC(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(400)
	// Start-up leaves garbage, which a quiet server would otherwise keep for minutes.
	defer time.AfterFunc(startUp, debug.FreeOSMemory).Stop()
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	inUse := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	tick := time.NewTicker(100 * time.Millisecond)
	defer tick.Stop()
	for limit := uint64(0); ; {
		metrics.Read(inUse)
		heap, stacks := inUse[0].Value.Uint64(), inUse[1].Value.Uint64()
		least := roomy - min(4*stacks/limitStep*limitStep, roomy-tight)
		wanted := max(least, (heap*3/2+stacks)/limitStep*limitStep+2*limitStep)
		if wanted != limit {
			limit = wanted
			debug.SetMemoryLimit(int64(limit))
		}
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}
