package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/redis/go-redis/v9"

	"github.com/usher-cinema/usher/internal/core/logs"
)

type logFlags struct {
	LogFormat string     `enum:"text,json" default:"text" placeholder:"FORMAT" group:"Monitoring" help:"text or json. Default: ${default}."`
	LogLevel  slog.Level `default:"info" placeholder:"LEVEL" group:"Monitoring" help:"debug, info, warn or error. Default: ${default}."`
}

func (f logFlags) setUpLog() {
	if f.LogFormat == "json" {
		slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: f.LogLevel})))
	} else {
		slog.SetLogLoggerLevel(f.LogLevel)
	}
	redis.SetLogger(redisLog{})
}

// redisLog takes the client's lines, which would otherwise have a format of their own.
type redisLog struct{}

func (redisLog) Printf(ctx context.Context, format string, args ...any) {
	slog.WarnContext(ctx, "the Redis client reports", "error", logs.Scrub(fmt.Sprintf(format, args...)))
}
