// Package testskew sets the system clock of a program that imports it apart from the machine's.
// The file that TESTSKEW_FILE names holds the offset, such as "-5m", and may be replaced at any time.
package testskew

import (
	"os"
	"time"

	"github.com/usher-cinema/usher/internal/core/engine"
)

func init() {
	engine.SystemClock = func() time.Time {
		text, err := os.ReadFile(os.Getenv("TESTSKEW_FILE"))
		if err != nil {
			panic(err)
		}
		offset, err := time.ParseDuration(string(text))
		if err != nil {
			panic(err)
		}
		return time.Now().Add(offset)
	}
}
