package stall

import (
	"slices"
	"testing"
)

func TestTheLongestWaitsAreCutToMakeRoom(t *testing.T) {
	b, waits := &budget{limit: 4 * overhead}, make([]wait, 7)
	var cut []int
	for i := range waits {
		waits[i].cut = func() { cut = append(cut, i) }
	}
	for i := range 4 {
		b.begin(&waits[i], 0)
	}
	b.end(&waits[1])
	b.begin(&waits[4], 0)
	b.begin(&waits[0], 0) // it has moved, and so is the newest
	if cut != nil {
		t.Fatalf("%v were cut while there was room", cut)
	}
	b.begin(&waits[5], overhead)
	b.end(&waits[2])
	if !slices.Equal(cut, []int{2, 3}) || b.used != 4*overhead {
		t.Errorf("%v were cut, leaving %d bytes", cut, b.used)
	}
	b.begin(&waits[6], 10*overhead) // one that is too large by itself still goes on
	b.end(&waits[6])
	if !slices.Equal(cut, []int{2, 3, 4, 0, 5}) || b.used != 0 || b.oldest != nil || b.newest != nil {
		t.Errorf("%v were cut, leaving %d bytes", cut, b.used)
	}
}
