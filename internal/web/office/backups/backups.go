// Package backups is the pages about backups: how they stand, the store that they go to, and what is left to do after a restore.
package backups

import (
	"cmp"
	"embed"
	"slices"
	"time"

	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/backup/bucket"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

//go:embed pages
var templates embed.FS

var (
	newPage     = office.Pages(templates)
	backupsPage = newPage("backups")
)

type pages struct{ *app.App }

// Routes returns the pages.
func Routes(a *app.App) []office.Route {
	const path = app.BackupsPath
	p := pages{a}
	owners := office.ForRole(staff.Owner, []office.Route{
		{Pattern: "GET " + path, Menu: "Backups", Handle: office.Fresh(p.render)},
		{Pattern: "POST " + path, Action: "Download a backup", AsksPassword: true, Handle: p.download},
		{Pattern: "POST " + path + "/store", Action: "Set the store for backups", AsksPassword: true, Handle: p.setStore},
		{Pattern: "POST " + path + "/store/remove", Action: "Remove the store for backups", AsksPassword: true, Handle: p.removeStore},
		{Pattern: "POST " + path + "/kit", Action: "Download the recovery kit", AsksPassword: true, Handle: p.downloadKit},
		{Pattern: "POST " + path + "/kit/confirm", Action: "Confirm the recovery kit", Handle: p.confirmKit},
		{Pattern: "POST " + restorePath + "/review", Action: "Review the keys and staff after a restore", Handle: p.markReviewed},
	})
	managers := office.ForRole(staff.Manager, []office.Route{
		{Pattern: "GET " + restorePath, Handle: office.View(restorePage, p.restoreView)},
		{Pattern: "POST " + restorePath + "/search", Action: "Ask the providers for lost payments", Handle: p.searchAgain},
		{Pattern: "GET " + paymentPath, Handle: p.showPayment},
		{Pattern: "POST " + paymentPath + "/rebook", Action: "Rebook a lost payment", Handle: web.Load(p.lostPayment, p.rebook)},
		{Pattern: "POST " + paymentPath + "/refund", Action: "Refund a lost payment", Handle: web.Load(p.lostPayment, p.refund)},
		{Pattern: "POST " + paymentPath + "/set-aside", Action: "Set a lost payment aside", Handle: web.Load(p.lostPayment, p.setAside)},
	})
	for i := range managers {
		managers[i].Shared = true
	}
	return slices.Concat(owners, managers)
}

// view holds no secret, so that none can reach the page.
type view struct {
	backup.Options
	Problems    []backup.Problem
	Local, Sent *lastBackup
	Continuous  backup.Continuous
	Lag         i18n.Text
	RemoteKeep  int
	StoreName   string
	// Form is what is stored, or was typed and Refused.
	Form                             bucket.Kit
	Refused, HasStore, Kept, CanCopy bool
	Unmailed, Restored               bool
}

type lastBackup struct{ When, Size i18n.Text }

func lastOf(status backup.Status) *lastBackup {
	last := status.Last
	switch {
	case last.At.IsZero():
		return nil
	case last.Bytes < 1e6:
		return &lastBackup{backup.When(last.At), i18n.Message("%d kB", (last.Bytes+999)/1000)}
	}
	return &lastBackup{backup.When(last.At), i18n.Message("%.1f MB", float64(last.Bytes)/1e6)}
}

func lagOf(c backup.Continuous, now time.Time) i18n.Text {
	minutes := int(now.Sub(c.UpTo).Minutes())
	switch {
	case c.Cause != "":
		return i18n.Message("Not working")
	case c.UpTo.IsZero():
		return i18n.Message("Starting")
	case minutes > 0:
		return i18n.Plural(minutes, "%d minute behind", "%d minutes behind", minutes)
	}
	return i18n.Message("Up to date")
}

func (p pages) render(c *office.Call, refusal error) error {
	ctx := c.Context()
	local, noLocal := p.Backups.Status(ctx)
	sent, noSent := p.Backups.RemoteStatus(ctx)
	remote, noRemote := p.Backups.Remote(ctx)
	recovery, noRecovery := p.Backups.Recovery(ctx)
	owners, noOwners := p.MailableOwners(ctx)
	problems, err := p.Backups.Problems(ctx)
	if err := cmp.Or(noLocal, noSent, noRemote, noRecovery, noOwners, err); err != nil {
		return err
	}
	continuous := p.Backups.Continuous()
	v := view{
		Options: p.Backups.Options, Problems: problems, Local: lastOf(local), Sent: lastOf(sent),
		Continuous: continuous, Lag: lagOf(continuous, p.Now()), CanCopy: p.Backups.CanCopy(), RemoteKeep: backup.RemoteKeep,
		HasStore: remote.IsSet(), Kept: remote.Kept, StoreName: remote.Bucket + " · " + hostOf(remote.Endpoint),
		Form:     bucket.Kit{Endpoint: remote.Endpoint, Region: remote.Region, Bucket: remote.Bucket, AccessKey: remote.AccessKey},
		Unmailed: !p.Backups.Paused() && (len(owners) == 0 || p.Integrations.InUse().Mailer() == nil), Restored: !recovery.RestoredAt.IsZero(),
	}
	if c.PostForm.Has("endpoint") {
		v.Form, v.Refused = typedStore(c), true
	}
	return c.Answer(refusal, backupsPage, v)
}
