// Package httpserver is how a process serves Usher. The benchmark's baselines are served the same way.
package httpserver

import (
	"context"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"time"
)

// Run serves until ctx ends, then calls drain and waits for the requests that were accepted.
func Run(ctx context.Context, listener net.Listener, handler http.Handler, drain func()) error {
	if os.Getenv("GOGC") == "" {
		// The heap is small and a rush makes much garbage, so the default would collect all the time.
		debug.SetGCPercent(300)
	}
	server := &http.Server{
		Handler: handler, MaxHeaderBytes: 32 << 10,
		ReadTimeout: 30 * time.Second, WriteTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	server.RegisterOnShutdown(drain)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	return server.Shutdown(grace)
}
