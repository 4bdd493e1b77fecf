package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/alecthomas/kong"
)

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, command := range parser().Model.Leaves(true) {
		_, lines, found := strings.Cut(command.Detail, "Examples:\n\n")
		if !found {
			t.Errorf("usher %s has no Help method with examples", command.Path())
		}
		for line := range strings.Lines(lines) {
			args := strings.Fields(line)[1:]
			if parsed, err := kong.Trace(parser(), args); err != nil || parsed.Error != nil || parsed.Selected().Path() != command.Path() {
				t.Errorf("%s: %v, %v", line, err, parsed.Error)
			}
		}
	}
}

func TestProgressIsSilentAtFirstAndThenGivesTheLatest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var printed strings.Builder
		p := startProgress(&printed, "Reading")
		time.Sleep(time.Second)
		p.set("%d of %d", 1, 9)
		time.Sleep(2 * time.Second)
		p.set("%d of %d", 7, 9)
		time.Sleep(2 * time.Second)
		p.stop()
		if got := printed.String(); got != "1 of 9 (2s)\n7 of 9 (4s)\n" {
			t.Errorf("got %q", got)
		}
	})
}
