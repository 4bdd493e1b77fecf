package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/notify/email"
)

// BackupsPath is the address of the office's page about backups.
const BackupsPath = "/office/backups"

// startCopying runs the continuous copy, which outlasts the rest of the background work so as to send its last changes.
func (a *App) startCopying() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		a.Backups.Copy(ctx, a.Logger)
	}()
	return func() {
		cancel()
		<-done
	}
}

// WarnOfBackups mails the owners about backups that fail. It bypasses the outbox, which a full disk would stop too.
func (a *App) WarnOfBackups(ctx context.Context) error {
	mailer := a.Integrations.InUse().Mailer()
	if mailer == nil {
		return nil
	}
	return a.Backups.Warn(ctx, func(problems []backup.Problem) error {
		owners, err := a.MailableOwners(ctx)
		if err != nil {
			return err
		}
		var errs []error
		warning := a.backupWarning(a.officeLanguage(ctx), problems)
		for _, owner := range owners {
			errs = append(errs, mailer.Send(ctx, owner.Email, warning))
		}
		// A repeat for one owner's bad address would flood the others.
		if slices.Contains(errs, nil) {
			return nil
		}
		return errors.Join(errs...)
	})
}

// MailableOwners are the owners of every cinema who sign in with an email address, and not with a plain word.
func (a *App) MailableOwners(ctx context.Context) ([]staff.Member, error) {
	members, err := a.Staff.List(ctx, access.AllCinemas())
	return slices.DeleteFunc(members, func(m staff.Member) bool { return !m.IsChainOwner() || !strings.Contains(m.Email, "@") }), err
}

// officeLanguage is that of the first cinema, if the whole office is in it.
func (a *App) officeLanguage(ctx context.Context) *i18n.Language {
	cinemas, _ := a.Search.AllCinemas(ctx) // English will do
	if len(cinemas) == 0 {
		return i18n.Get("")
	}
	offered := slices.DeleteFunc(slices.Clone(i18n.All()), func(l *i18n.Language) bool { return !l.Office })
	return cmp.Or(i18n.Match(offered, cinemas[0].Locale), i18n.Get(""))
}

func (a *App) backupWarning(l *i18n.Language, problems []backup.Problem) email.Message {
	var paragraphs []string
	for _, p := range problems {
		paragraphs = append(paragraphs, strings.TrimSpace(p.Text.In(l)+"\n"+p.Cause))
	}
	paragraphs = append(paragraphs, l.T("Sales go on. You get this mail once a day until the problem is solved."))
	m := email.Message{Language: l.Tag, Subject: l.T("Your box office’s backups need attention"), Text: strings.Join(paragraphs, "\n\n")}
	if a.PublicURL != "" {
		m.Action, m.Link = l.T("See the backups"), a.PublicURL+BackupsPath
	}
	return m
}

// missingBackups is empty if a lost machine could be restored.
func (a *App) missingBackups(ctx context.Context) (i18n.Text, error) {
	remote, err := a.Backups.Remote(ctx)
	if err != nil {
		return nil, err
	}
	problems, err := a.Backups.Problems(ctx)
	switch {
	case !remote.IsSet():
		return i18n.Message("If this machine is lost, so is every sale. Set up a store under Backups."), err
	case !remote.Kept:
		return i18n.Message("Download the recovery kit under Backups, and confirm that you keep it."), err
	case len(problems) > 0:
		return problems[0].Text, err
	}
	return nil, err
}

// SearchAfterRestore asks the providers for the payments that a restore has lost, if that is due.
func (a *App) SearchAfterRestore(ctx context.Context) error {
	return a.Backups.SearchIfDue(ctx, a.Payments.FindUnrecorded)
}

// RestoreTasks is what a restore has left for staff.
type RestoreTasks struct {
	Review bool
	// Payments is set if some are unresolved, or the providers could not be asked.
	Payments bool
}

// RestoreTasks costs no query in a database that was never restored.
func (a *App) RestoreTasks(ctx context.Context) (tasks RestoreTasks, err error) {
	if !a.restored {
		return tasks, nil
	}
	r, err := a.Backups.Recovery(ctx)
	if err != nil {
		return tasks, err
	}
	unresolved, err := a.Payments.CountUnresolved(ctx)
	return RestoreTasks{Review: !r.Reviewed, Payments: unresolved > 0 || r.Failure != ""}, err
}
