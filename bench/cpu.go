package main

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"
)

// clockTick is the unit of /proc's times on every Linux.
const clockTick = 10 * time.Millisecond

// processorTime is what a process and those that it started have used. It is zero where there is no /proc.
func processorTime(pid int) (used time.Duration) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 15 {
		return 0
	}
	for _, field := range fields[11:15] { // utime, stime, cutime and cstime
		ticks, _ := strconv.Atoi(string(field))
		used += time.Duration(ticks) * clockTick
	}
	return used
}
