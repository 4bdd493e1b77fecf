package backup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/internal/store"
)

const (
	// nightHour is when a backup falls due, on the first cinema's clock.
	nightHour = 3
	// retryAfter is the wait after a failure, and how long a backup that was begun keeps others from beginning.
	retryAfter = time.Hour
	nameLayout = "-2006-01-02-1504.backup"
)

// Status is how the nightly backups stand.
type Status struct {
	// Last is the last that worked, and zero if none has.
	Last Success `json:"last,omitzero"`
	// Failure is zero unless the latest attempt failed.
	Failure Failure `json:"failure,omitzero"`
	// Begun is when the backup under way began.
	Begun time.Time `json:"begun,omitzero"`
}

// Success is a nightly backup.
type Success struct {
	At    time.Time `json:"at"`
	File  string    `json:"file"`
	Bytes int64     `json:"bytes"`
}

// Failure is an attempt at one.
type Failure struct {
	At    time.Time `json:"at"`
	Cause string    `json:"cause"`
}

// Status tells of the nightly backups, whichever process made them.
func (s *Service) Status(ctx context.Context) (Status, error) {
	status, _, err := s.local.status(ctx)
	return status, err
}

// series is the record of the nightly backups to one place.
type series struct {
	store   *store.Store
	setting string
	// unrecorded is a failure that could not be stored either, as on a full disk.
	unrecorded atomic.Pointer[Failure]
}

func (r *series) status(ctx context.Context) (status Status, stored string, err error) {
	stored, err = r.store.Setting(ctx, r.setting)
	if err == nil && stored != "" {
		err = json.Unmarshal([]byte(stored), &status)
	}
	if failure := r.unrecorded.Load(); failure != nil && failure.At.After(status.Last.At) && failure.At.After(status.Failure.At) {
		status.Failure = *failure
	}
	return status, stored, err
}

// forget makes the next backup due at once.
func (r *series) forget(ctx context.Context) error {
	r.unrecorded.Store(nil)
	return r.store.PutSettings(ctx, map[string]string{r.setting: ""})
}

// night is the date on which nightHour last struck.
func night(t time.Time) string { return t.Add(-nightHour * time.Hour).Format(time.DateOnly) }

// due asks only whether there has been a backup since nightHour, so a machine that was off then catches up.
func (status Status) due(now time.Time) bool {
	recent := func(t time.Time) bool { return now.Sub(t).Abs() < retryAfter }
	return night(status.Last.At.In(now.Location())) != night(now) && !recent(status.Begun) && !recent(status.Failure.At)
}

// Nightly makes the night's backup if that is due and no other process is making it.
func (s *Service) Nightly(ctx context.Context) error {
	if s.Folder == "" {
		return nil
	}
	return s.runIfDue(ctx, &s.local, func(now time.Time) (Success, error) { return s.make(ctx, now) })
}

// runIfDue claims the night's backup of a series, and records how it went. One that is made counts, even if tidying up then fails.
func (s *Service) runIfDue(ctx context.Context, r *series, run func(now time.Time) (Success, error)) error {
	// A copy may share the real server's folder and store, where its backups would push out the real ones.
	if s.Paused() {
		return nil
	}
	// Without a cinema there is nothing to keep, and the backups of a database that was lost must not make room for it.
	zone, err := s.showStore.FirstZone(ctx)
	if zone == nil {
		return err
	}
	now := s.now().In(zone)
	status, stored, err := r.status(ctx)
	if err != nil || !status.due(now) {
		return err
	}
	record := func(ctx context.Context) (won bool, err error) {
		text, _ := json.Marshal(status) // plain data always encodes
		won, err = s.store.SwapSetting(ctx, r.setting, stored, string(text))
		stored = string(text)
		return won, err
	}
	status.Begun = now
	// If the database cannot be written to, a backup is wanted all the more.
	won, claimErr := record(ctx)
	if !won && claimErr == nil {
		return nil
	}

	made, err := run(now)
	status.Begun = (time.Time{})
	switch {
	case made.File != "":
		status.Last, status.Failure = made, Failure{}
	case ctx.Err() == nil: // a shutdown is no failure
		status.Failure = Failure{now, err.Error()}
	}
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	_, recordErr := record(ending)
	if unstored := cmp.Or(claimErr, recordErr); unstored != nil {
		r.unrecorded.Store(&Failure{now, errors.Join(err, unstored).Error()})
		return errors.Join(err, unstored)
	}
	return err
}

func (s *Service) make(ctx context.Context, now time.Time) (Success, error) {
	if err := os.MkdirAll(s.Folder, 0o700); err != nil {
		return Success{}, err
	}
	path := filepath.Join(s.Folder, s.Prefix+now.Format(nameLayout))
	if _, err := WriteFile(ctx, s.store.DB(), path, now, nil); err != nil {
		return Success{}, err
	}
	file, err := os.Stat(path)
	if err != nil {
		return Success{}, err
	}
	return Success{now, path, file.Size()}, s.rotate(path)
}

// rotate removes the oldest backups and the drafts that a crash has left, and no file with a name of another form.
func (s *Service) rotate(newest string) error {
	removeDrafts(s.Folder, func(name string) bool { return strings.HasPrefix(name, s.Prefix+"-") })
	entries, err := os.ReadDir(s.Folder)
	errs, kept := []error{err}, 1
	for _, entry := range slices.Backward(entries) {
		name := entry.Name()
		stamp, ours := strings.CutPrefix(name, s.Prefix)
		if _, err := time.Parse(nameLayout, stamp); !ours || err != nil || name == filepath.Base(newest) {
			continue
		}
		if kept < s.Keep {
			kept++
			continue
		}
		errs = append(errs, os.Remove(filepath.Join(s.Folder, name)))
	}
	return errors.Join(errs...)
}
