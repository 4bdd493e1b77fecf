package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// procMemory reads a size, in bytes, from a running process's status on Linux. There, the usage
// that a process ends with is no use, as it includes what its parent had when it started.
func procMemory(command *exec.Cmd, field string) (int64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
	if err != nil {
		return 0, err
	}
	var kilobytes int64
	_, size, _ := strings.Cut(string(status), field+":")
	_, err = fmt.Sscan(size, &kilobytes)
	return kilobytes << 10, err
}

// finalPeak is for a process that has ended on macOS, which gives it in bytes.
func finalPeak(command *exec.Cmd) int64 {
	return command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
}

// peakRSS is the most memory, in bytes, that the process has had resident. It may stop the process.
func (p *process) peakRSS() (int64, error) {
	if peak, err := procMemory(p.command, "VmHWM"); err == nil {
		return peak, nil
	}
	if err := p.stop(); err != nil {
		return 0, err
	}
	return finalPeak(p.command), nil
}

// rss is the memory that the process has resident now.
func (p *process) rss(ctx context.Context) (int64, error) {
	if size, err := procMemory(p.command, "VmRSS"); err == nil {
		return size, nil
	}
	text, err := output(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(p.command.Process.Pid))
	if err != nil {
		return 0, err
	}
	kilobytes, err := strconv.ParseInt(text, 10, 64)
	return kilobytes << 10, err
}

// A cost is what a piece of work took.
type cost struct {
	time    time.Duration
	peakRSS int64
}

// command runs one of Usher's commands to its end, and fails unless it prints some text.
func (a *arena) command(ctx context.Context, prints string, args ...string) (c cost, err error) {
	var printed bytes.Buffer
	command := exec.CommandContext(ctx, a.usher, args...)
	command.Stdout, command.Stderr = &printed, &printed
	start, ended := time.Now(), make(chan error)
	if err := command.Start(); err != nil {
		return c, err
	}
	go func() { ended <- command.Wait() }()
	for {
		peak, _ := procMemory(command, "VmHWM") // zero once it has ended
		c.peakRSS = max(c.peakRSS, peak)
		select {
		case <-time.After(10 * time.Millisecond):
			continue
		case err = <-ended:
		}
		if c.time = time.Since(start); err != nil {
			return c, fmt.Errorf("%s: %w\n%.2000s", command, err, &printed)
		}
		if !strings.Contains(printed.String(), prints) {
			return c, fmt.Errorf("%s did not print %q, but:\n%.2000s", command, prints, &printed)
		}
		if c.peakRSS == 0 {
			c.peakRSS = finalPeak(command)
		}
		return c, nil
	}
}

func megabytes(size int64) string { return fmt.Sprintf("%d MB", size>>20) }
