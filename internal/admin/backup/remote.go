package backup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/backup/bucket"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/text/names"
)

const (
	remoteSetting = "backup/store"
	// RemoteKeep is how many nightly backups are kept at the store.
	RemoteKeep = 30
	// trialTimeout bounds how long the owner waits for a store.
	trialTimeout = 20 * time.Second
)

// Remote is the store that backups go to. The zero value is none.
type Remote struct {
	bucket.Kit
	// ChangedAt is when the kit last changed.
	ChangedAt time.Time `json:"changed_at"`
	// Kept is set once the owner has shown that they have this kit.
	Kept bool `json:"kept"`
}

// IsSet reports whether there is a store.
func (r Remote) IsSet() bool { return r.Bucket != "" }

var (
	errNoRemote = fault.New(fault.NotFound, "no store is set up for backups")
	errPaused   = fault.New(fault.Invalid,
		"this database may be a copy, so no outside service is contacted until you confirm that it is the real one")
)

// Remote returns the store, secrets included.
func (s *Service) Remote(ctx context.Context) (r Remote, err error) {
	stored, err := s.store.Setting(ctx, remoteSetting)
	if err != nil {
		return r, err
	}
	err = json.Unmarshal([]byte(cmp.Or(stored, "{}")), &r)
	return r, err
}

func (s *Service) editRemote(ctx context.Context, edit func(*Remote) error) error {
	defer s.copier.wake()
	return store.EditJSON(ctx, s.store, remoteSetting, edit)
}

// SetRemote has backups go to a store, if that passes a trial. An empty secret key stays as it is, for the same
// address and access key. The encryption key is made the first time, and then kept.
func (s *Service) SetRemote(ctx context.Context, k bucket.Kit) error {
	old, err := s.Remote(ctx)
	if err != nil {
		return err
	}
	if err := names.CheckText("the store’s details", k.Endpoint+k.Region+k.Bucket+k.AccessKey+k.SecretKey, 2000); err != nil {
		return err
	}
	if !strings.Contains(k.Endpoint, "://") {
		k.Endpoint = "https://" + k.Endpoint
	}
	if k.Endpoint == old.Endpoint && k.AccessKey == old.AccessKey {
		k.SecretKey = cmp.Or(k.SecretKey, old.SecretKey)
	}
	fresh, err := bucket.NewEncryptionKey()
	if err != nil {
		return err
	}
	k.EncryptionKey = cmp.Or(old.EncryptionKey, fresh)
	if err := s.try(ctx, k); err != nil || k == old.Kit {
		return err
	}
	err = s.editRemote(ctx, func(r *Remote) error {
		k.EncryptionKey = cmp.Or(r.EncryptionKey, k.EncryptionKey) // another tab may have come first
		*r = Remote{Kit: k, ChangedAt: s.now(), Kept: r.Kept && r.Kit == k}
		return nil
	})
	if err != nil {
		return err
	}
	return s.remote.forget(ctx)
}

func (s *Service) try(ctx context.Context, k bucket.Kit) error {
	if s.Paused() {
		return errPaused
	}
	folder, err := bucket.Open(k, s.AllowPrivate)
	if err != nil {
		return err
	}
	defer folder.Close()
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	err = folder.Try(ctx)
	if _, worded := errors.AsType[*fault.Error](err); err != nil && !worded {
		return fault.New(fault.ProviderFailed, "a trial file could not be stored and read back: %.300s", err.Error())
	}
	return err
}

// RemoveRemote forgets the store and the encryption key. What is at the store stays, and the old kit still opens it.
func (s *Service) RemoveRemote(ctx context.Context) error {
	err := s.editRemote(ctx, func(r *Remote) error {
		*r = Remote{}
		return nil
	})
	return cmp.Or(err, s.remote.forget(ctx))
}

// KitFile returns the recovery kit.
func (s *Service) KitFile(ctx context.Context) ([]byte, error) {
	r, err := s.Remote(ctx)
	if err != nil || !r.IsSet() {
		return nil, cmp.Or(err, error(errNoRemote))
	}
	return r.File(), nil
}

// ConfirmKit records that the owner has the recovery kit, given its check code.
func (s *Service) ConfirmKit(ctx context.Context, code string) error {
	code = strings.NewReplacer("O", "0", "I", "1", "L", "1", " ", "").Replace(strings.ToUpper(code))
	return s.editRemote(ctx, func(r *Remote) error {
		if !r.IsSet() || code != r.CheckCode() {
			return fault.New(fault.Invalid, "that is not the check code of the present recovery kit: download the kit again, and look in it")
		}
		r.Kept = true
		return nil
	})
}

// RemoteStatus tells of the nightly backups at the store.
func (s *Service) RemoteStatus(ctx context.Context) (Status, error) {
	status, _, err := s.remote.status(ctx)
	return status, err
}

// SendNightly is Nightly for the store. It takes a snapshot of its own, so that it does not fail with the backup folder.
func (s *Service) SendNightly(ctx context.Context) error {
	r, err := s.Remote(ctx)
	if err != nil || !r.IsSet() {
		return err
	}
	return s.runIfDue(ctx, &s.remote, func(now time.Time) (Success, error) { return s.send(ctx, r.Kit, now) })
}

func (s *Service) send(ctx context.Context, k bucket.Kit, now time.Time) (Success, error) {
	folder, err := bucket.Open(k, s.AllowPrivate)
	if err != nil {
		return Success{}, err
	}
	defer folder.Close()
	// A backup that took longer would be begun again beside itself.
	ctx, cancel := context.WithTimeout(ctx, retryAfter)
	defer cancel()
	content, into := io.Pipe()
	var writing sync.WaitGroup
	writing.Go(func() {
		_, err := Write(ctx, s.store.DB(), into, now, nil)
		into.CloseWithError(err)
	})
	name := nightlyFolder + now.UTC().Format(stampLayout) + nightlyExtension
	size, err := folder.Put(ctx, name, content)
	content.Close()
	writing.Wait()
	if err != nil {
		return Success{}, err
	}
	return Success{now, name, size}, removeOldCopies(ctx, folder, name)
}
