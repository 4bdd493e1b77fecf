// Package backups is the owner's page about backups: how the nightly ones stand, and a fresh one to download.
package backups

import (
	"embed"
	"fmt"
	"net/http"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/web/office"
)

const (
	// stallTimeout is how long a download may stand still. One that moves has no time limit.
	stallTimeout = time.Minute
	// overdue leaves room for a night that is an hour longer, and for the backup itself.
	overdue = 26 * time.Hour
)

//go:embed backups.html
var templates embed.FS

var page = office.NewPage(templates, "backups.html")

type pages struct{ *app.App }

// Routes returns the page and its download.
func Routes(a *app.App) []office.Route {
	p := pages{a}
	return []office.Route{
		{Pattern: "GET /office/backups", Role: staff.Owner, Menu: "Backups", Handle: p.show},
		{Pattern: "POST /office/backups", Role: staff.Owner, Action: "Download a backup", AsksPassword: true, Handle: p.download},
	}
}

type view struct {
	backup.Options
	backup.Status
	Overdue bool
}

// When gives a time on the clock that it was taken by, which is the first cinema's.
func (view) When(t time.Time) string { return t.Format("Mon 2 Jan 2006, 15:04") }

// Size is a number of bytes for a person to read.
func (view) Size(bytes int64) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%d kB", (bytes+999)/1000)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

func (p pages) show(c *office.Call) error {
	status, err := p.Backups.Status(c.Context())
	if err != nil {
		return err
	}
	return c.Page(page, view{p.Backups.Options, status, !status.Last.At.IsZero() && p.Now().Sub(status.Last.At) > overdue})
}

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
		header.Set(gzhttp.HeaderNoCompression, "it is compressed already")
	}
	_ = http.NewResponseController(a.call.W).SetWriteDeadline(time.Now().Add(stallTimeout)) // it fails where there is no deadline
	return a.call.Stream().Write(data)
}
