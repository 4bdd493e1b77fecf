package usher

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/crypto/acme/autocert"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/backup/bucket"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/notify"
)

// Audit checks the stored seats and money against Usher's promises, and names each breach.
func (u *Usher) Audit(ctx context.Context) (breaches []string, err error) {
	return u.app.Audit(ctx)
}

// Paused reports whether the providers and observers are left unused, because the database
// is not at its own address and so may be a copy of one that is still served.
func (u *Usher) Paused() bool { return u.app.Integrations.InUse().Paused }

// Resume declares that a paused database is the real one. The refunds and messages that have waited then go out.
func (u *Usher) Resume(ctx context.Context) error { return u.app.Integrations.Resume(ctx) }

// GivenUp lists the deliveries to observers that are no longer tried.
func (u *Usher) GivenUp(ctx context.Context, cursor string) (catalog.Page[notify.Delivery], error) {
	return u.app.Outbox.Failures(ctx, "given-up", cursor)
}

// RetryDelivery has a delivery that was given up tried again.
func (u *Usher) RetryDelivery(ctx context.Context, id string) error {
	return u.app.Outbox.Retry(ctx, id)
}

// MetricsHandler serves Prometheus metrics. It asks for no credential, so keep it from the public.
func (u *Usher) MetricsHandler() http.Handler {
	return promhttp.HandlerFor(u.app.Metrics, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}

// Certificates keeps an [autocert.Manager]'s certificates in the database, where every server finds them.
func (u *Usher) Certificates() autocert.Cache { return u.app.Certificates() }

// OwnerLink returns the address of a page that makes the office's first owner, or "" if there is an owner.
// It works once, within an hour, and whoever opens it owns everything: show it to the operator, and keep it out of logs.
func (u *Usher) OwnerLink(ctx context.Context) (string, error) {
	link, err := u.app.Staff.FirstLink(ctx)
	return link.URL, err
}

// ScanTicket admits a ticket at one of a cinema's doors, or says why not. A refusal is no error.
func (u *Usher) ScanTicket(ctx context.Context, cinema catalog.ID, scan booking.Scan, options ...CallOption) (booking.Entry, error) {
	return as(options, func(c access.Caller) (booking.Entry, error) { return u.app.Door.Scan(ctx, c, cinema, scan) })
}

// UndoAdmission makes a ticket that was admitted by mistake unused again.
func (u *Usher) UndoAdmission(ctx context.Context, id booking.ID, seat string, options ...CallOption) (*booking.Booking, error) {
	return as(options, func(c access.Caller) (*booking.Booking, error) { return clone(u.app.Door.Undo(ctx, c, id, seat)) })
}

// ExportPerson returns all that is stored about a person. It reads every booking, so it can take seconds.
func (u *Usher) ExportPerson(ctx context.Context, who booking.Person) (booking.PersonalData, error) {
	return u.app.Privacy.Export(ctx, who)
}

// ErasePerson removes a person from their bookings and all else, and leaves the books whole. It fails with
// fault.StillInUse while they have a hold, tickets for a show that is not over, or a refund that is not yet paid.
func (u *Usher) ErasePerson(ctx context.Context, who booking.Person) (booking.Erasure, error) {
	return u.app.Privacy.Erase(ctx, who)
}

// Backup streams a consistent copy of all data while sales go on. It holds the signing keys
// and buyers' addresses, so keep it private. An Usher makes one such copy at a time.
func (u *Usher) Backup(ctx context.Context, w io.Writer) error { return u.app.Backups.Write(ctx, w) }

// Restore fills a new SQLite file or an empty PostgreSQL database from a backup of either kind,
// whole or not at all. Call it before [Open], after which a database is no longer empty.
// Opened at another [Options.PublicURL] than it had, or at none, it is paused until [Usher.Resume].
func Restore(ctx context.Context, database string, from io.ReadSeeker) error {
	_, err := backup.Restore(ctx, database, from, time.Now(), nil)
	return err
}

// RestoreFromStore is [Restore] from the newest backup at the store that a recovery kit names.
// Where that is a continuous copy, the program must import package continuous.
func RestoreFromStore(ctx context.Context, database string, recoveryKit io.Reader) error {
	kit, err := bucket.ReadKit(recoveryKit)
	if err == nil {
		_, err = backup.RestoreRemote(ctx, database, kit, "", time.Now(), nil)
	}
	return err
}

func (o *Options) nightlyBackups(database string) backup.Options {
	options := backup.OptionsFor(database, o.BackupFolder, o.BackupsKept)
	options.AllowPrivate = o.BackupAllowPrivate
	return options
}
