package main

import "testing"

func TestOnlyAFileInAMountedFolderIsOnAVolume(t *testing.T) {
	const mounts = `610 500 0:52 / / rw,relatime - overlay overlay rw
611 610 8:1 /volumes/usher/_data /data rw,relatime - ext4 /dev/sda1 rw
612 610 8:1 /srv /box\040office rw,relatime - ext4 /dev/sda1 rw
`
	for path, want := range map[string]bool{
		"/data/usher.db": true, "/data/a/usher.db": true, "/box office/usher.db": true, "/database/usher.db": false, "/usher.db": false,
	} {
		if got := onVolume(path, mounts); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
