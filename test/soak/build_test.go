//go:build linux

package soak

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

var programFolder string

func TestMain(m *testing.M) {
	var err error
	programFolder, err = os.MkdirTemp("", "usher-soak")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(programFolder)
	m.Run()
}

// shipped builds the program as it is released.
var shipped = sync.OnceValues(func() (string, error) { return build("usher") })

// skewable builds the same program with one more import, which lets a test set its clock.
var skewable = sync.OnceValues(func() (string, error) {
	added, err := filepath.Abs("../../cmd/usher/skew.go")
	if err != nil {
		return "", err
	}
	source, overlay := filepath.Join(programFolder, "skew.go"), filepath.Join(programFolder, "overlay.json")
	replacements, _ := json.Marshal(map[string]any{"Replace": map[string]string{added: source}}) // strings always encode
	if err := errors.Join(
		os.WriteFile(source, []byte(`package main; import _ "github.com/usher-cinema/usher/internal/testkit/testskew"`), 0o600),
		os.WriteFile(overlay, replacements, 0o600),
	); err != nil {
		return "", err
	}
	return build("usher-skewable", "-overlay", overlay)
})

func build(name string, flags ...string) (string, error) {
	program := filepath.Join(programFolder, name)
	args := append(append([]string{"build", "-buildvcs=false", "-ldflags=-w", "-o", program}, flags...), "../../cmd/usher")
	if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return program, nil
}
