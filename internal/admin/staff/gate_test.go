package staff

import (
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestABurstHashesOneAtATimeAndTheRestAreRefusedSoon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, finish := newHashQueue(), make(chan struct{})
		var hashing, refused atomic.Int64
		for range 1000 {
			go func() {
				err := g.run(t.Context(), func() error {
					hashing.Add(1)
					<-finish
					return nil
				})
				if errors.Is(err, errBusy) {
					refused.Add(1)
				}
			}()
		}
		if synctest.Wait(); hashing.Load() != 1 || refused.Load() != 1000-maxHashQueue {
			t.Errorf("at once, %d hash and %d are refused", hashing.Load(), refused.Load())
		}
		time.Sleep(maxHashWait)
		if synctest.Wait(); refused.Load() != 999 {
			t.Errorf("after the wait, %d are refused", refused.Load())
		}
		close(finish)
	})
}
