package backup

import (
	"cmp"
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

const (
	// overdue leaves room for a night that is an hour longer, and for the backup itself.
	overdue = 26 * time.Hour
	// tolerableLag lets a store have a hiccup without an alarm.
	tolerableLag = 10 * time.Minute
	// remindEvery is the least time between two mails about one problem.
	remindEvery = 24 * time.Hour
)

// Problem is something that puts a restore at risk.
type Problem struct {
	kind string
	Text i18n.Text
	// Cause is the error, if there was one.
	Cause string
}

// Problems lists what is wrong with the backups.
func (s *Service) Problems(ctx context.Context) (problems []Problem, err error) {
	local, noLocal := s.Status(ctx)
	sent, noSent := s.RemoteStatus(ctx)
	remote, noRemote := s.Remote(ctx)
	if err := cmp.Or(noLocal, noSent, noRemote); err != nil {
		return nil, err
	}
	now := s.now()
	// A machine that has been off is not late while it catches up.
	late := func(st Status) bool {
		return !st.Last.At.IsZero() && now.Sub(st.Last.At) > overdue && now.Sub(st.Begun) > retryAfter
	}
	add := func(kind, cause string, text i18n.Text) { problems = append(problems, Problem{kind, text, cause}) }
	if f := local.Failure; f.Cause != "" {
		add("local", f.Cause, i18n.Message("The nightly backup failed on %s. It is tried again every hour.", When(f.At)))
	} else if s.Folder != "" && late(local) {
		add("local", "", i18n.Message("There has been no nightly backup for more than a day."))
	}
	if !remote.IsSet() {
		return problems, nil
	}
	if f := sent.Failure; f.Cause != "" {
		add("remote", f.Cause, i18n.Message("The nightly backup to the store failed on %s. It is tried again every hour.", When(f.At)))
	} else if late(sent) {
		add("remote", "", i18n.Message("No nightly backup has reached the store for more than a day."))
	}
	if c := s.Continuous(); !c.Since.IsZero() && now.Sub(cmp.Or(c.UpTo, c.Since)) > tolerableLag {
		add("continuous", c.Cause, i18n.Message("The continuous copy is more than ten minutes behind. A lost machine would lose the sales since."))
	}
	if !remote.Kept && now.Sub(remote.ChangedAt) > remindEvery {
		add("kit", "", i18n.Message("Nobody has confirmed that they keep the recovery kit. Without it, the backups at the store cannot be read."))
	}
	return problems, nil
}

// When gives a time on the clock that it was taken by, which is the first cinema's.
func When(t time.Time) i18n.Text { return i18n.Time(t, "Mon 2 Jan 2006, 15:04") }

// Warn passes on the problems that no server has told of for a day. Those that tell fails on come again in a while.
// It is for one goroutine, and works while the database takes no writes, as on a full disk.
func (s *Service) Warn(ctx context.Context, tell func([]Problem) error) error {
	now := s.now()
	if s.Paused() || now.Before(s.warnAgainAt) {
		return nil
	}
	problems, err := s.Problems(ctx)
	if err != nil {
		return err
	}
	var fresh []Problem
	var undo []func()
	for _, p := range problems {
		name, stamp := "backup/warned/"+p.kind, now.Format(time.RFC3339)
		stored, err := s.store.Setting(ctx, name)
		if err != nil {
			return err
		}
		if last, _ := time.Parse(time.RFC3339, stored); now.Sub(last).Abs() < remindEvery {
			continue
		}
		won, err := s.store.SwapSetting(ctx, name, stored, stamp)
		if err != nil {
			s.warnAgainAt = now.Add(remindEvery)
		} else if !won {
			continue
		}
		fresh = append(fresh, p)
		undo = append(undo, func() { _, _ = s.store.SwapSetting(context.WithoutCancel(ctx), name, stamp, stored) })
	}
	if len(fresh) == 0 {
		return nil
	}
	err = tell(fresh)
	if err != nil {
		s.warnAgainAt = now.Add(tolerableLag)
		for _, release := range undo {
			release()
		}
	}
	return err
}
