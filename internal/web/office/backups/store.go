package backups

import (
	"github.com/usher-cinema/usher/internal/admin/backup/bucket"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/web/office"
)

func typedStore(c *office.Call) bucket.Kit {
	return bucket.Kit{Endpoint: c.Typed("endpoint"), Region: c.Typed("region"), Bucket: c.Typed("bucket"), AccessKey: c.Typed("access_key")}
}

func (p pages) setStore(c *office.Call) error {
	kit := typedStore(c)
	kit.SecretKey = c.Typed("secret_key")
	if err := p.Backups.SetRemote(c.Context(), kit); err != nil {
		return p.render(c, err)
	}
	return c.Done(app.BackupsPath, "The store works, and is saved")
}

func (p pages) removeStore(c *office.Call) error {
	if err := p.Backups.RemoveRemote(c.Context()); err != nil {
		return err
	}
	return c.Done(app.BackupsPath, "Backups no longer go to a store")
}

func (p pages) downloadKit(c *office.Call) error {
	file, err := p.Backups.KitFile(c.Context())
	if err != nil {
		return p.render(c, err)
	}
	return c.SendFile("usher-recovery-kit.txt", "text/plain; charset=utf-8", file)
}

func (p pages) confirmKit(c *office.Call) error {
	if err := p.Backups.ConfirmKit(c.Context(), c.Typed("code")); err != nil {
		return p.render(c, err)
	}
	return c.Done(app.BackupsPath, "That is the right recovery kit")
}
