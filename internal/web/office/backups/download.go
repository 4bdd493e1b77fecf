package backups

import (
	"net/http"
	"time"

	"github.com/usher-cinema/usher/internal/web/office"
)

// stallTimeout is how long a download may stand still. One that moves has no time limit.
const stallTimeout = time.Minute

func (p pages) download(c *office.Call) error {
	to := &attachment{call: c, name: p.Now().UTC().Format("usher-2006-01-02-1504Z.backup")}
	err := p.Backups.Write(c.Context(), to)
	if err == nil || !to.begun {
		return err
	}
	// It is too late for a page. A broken connection makes the browser say that the download failed.
	_ = http.NewResponseController(c.W).SetWriteDeadline(time.Unix(1, 0))
	p.Logger.Warn("a backup's download was cut short", "error", err)
	c.SetOutcome("Cut short")
	return nil
}

// attachment is a download whose headers wait for its first byte, so that an early failure can still be a page.
type attachment struct {
	call  *office.Call
	name  string
	begun bool
}

func (a *attachment) Write(data []byte) (int, error) {
	if header := a.call.W.Header(); !a.begun {
		a.begun = true
		header.Set("Content-Type", "application/octet-stream")
		a.call.Attach(a.name)
		header.Set("X-Accel-Buffering", "no")
	}
	_ = http.NewResponseController(a.call.W).SetWriteDeadline(time.Now().Add(stallTimeout)) // it fails where there is no deadline
	return a.call.Stream().Write(data)
}
