package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// A meter has the ids of a contestant's processes. One that there is not, or that cannot be found, is zero.
type meter struct {
	// store is PostgreSQL or Redis. SQLite is part of the server.
	store, proxy int
	servers      []int
}

// The places in a meter's reading. The servers come last.
const (
	storeCost = iota
	proxyCost
	serverCosts
)

// read gives the processor time that each has used. It needs Linux, and gives zeros elsewhere.
func (m meter) read() []time.Duration {
	used := make([]time.Duration, serverCosts+len(m.servers))
	used[storeCost], used[proxyCost] = readStat(m.store).used, readStat(m.proxy).used
	for i, pid := range m.servers {
		used[serverCosts+i] = readStat(pid).own
	}
	if m.store == 0 {
		return used
	}
	all, _ := os.ReadDir("/proc")
	for _, folder := range all { // PostgreSQL has a process for each connection
		if pid, err := strconv.Atoi(folder.Name()); err == nil {
			if child := readStat(pid); child.parent == m.store {
				used[storeCost] += child.used
			}
		}
	}
	return used
}

type procStat struct {
	program string
	parent  int
	// used is its own time and that of its children that have ended.
	own, used time.Duration
}

func readStat(pid int) (s procStat) {
	const tick = 10 * time.Millisecond // on every Linux
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	start, end := bytes.IndexByte(text, '('), bytes.LastIndexByte(text, ')')
	fields := bytes.Fields(text[end+1:])
	if len(fields) < 15 {
		return s
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(string(fields[field]))
		return n
	}
	s.program, s.parent, s.own = string(text[start+1:end]), number(1), time.Duration(number(11)+number(12))*tick
	s.used = s.own + time.Duration(number(13)+number(14))*tick
	return s
}

// storeProcess finds the PostgreSQL or Redis that an entry uses, if that is on this machine.
func storeProcess(ctx context.Context, e entry) (pid int, err error) {
	program := "postgres"
	switch {
	case e.database == postgres:
		var checkpointer int
		err = queryRow(ctx, os.Getenv("USHER_TEST_POSTGRES"), []any{&checkpointer},
			"SELECT coalesce(max(pid), 0) FROM pg_stat_activity WHERE backend_type = 'checkpointer'")
		pid = readStat(checkpointer).parent
	case e.name == redisLock.name || e.name == goRedis.name:
		options, err := redis.ParseURL(os.Getenv("USHER_TEST_REDIS"))
		if err != nil {
			return 0, err
		}
		client := redis.NewClient(options)
		defer client.Close()
		pid, _ = strconv.Atoi(client.InfoMap(ctx, "server").Item("Server", "process_id"))
		program = "redis-server"
	}
	if readStat(pid).program != program {
		return 0, err
	}
	return pid, err
}
