package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// checkVolume refuses a file that would be lost with its container.
func checkVolume(file string) error {
	mounts, err := os.ReadFile("/proc/self/mountinfo")
	if err != nil {
		return fmt.Errorf("USHER_REQUIRE_VOLUME needs Linux: %w", err)
	}
	path, err := filepath.Abs(file)
	if err != nil || onVolume(path, string(mounts)) {
		return err
	}
	return fmt.Errorf("%s is on no volume, so every sale would be lost with the container: mount one, as with docker run --volume usher:/data", path)
}

// onVolume reports whether a path is in a mount other than the root. The fifth field of a line is its mount point.
func onVolume(path, mountinfo string) bool {
	for line := range strings.Lines(mountinfo) {
		if fields := strings.Fields(line); len(fields) > 4 && strings.HasPrefix(path, strings.ReplaceAll(fields[4], `\040`, " ")+"/") {
			return true
		}
	}
	return false
}
