package demo

import (
	"context"
	"crypto/rand"
	"path"
	"strings"

	"github.com/usher-cinema/usher/internal/admin/staff"
)

// hire adds a member for each role, who signs in with the name of that role.
func (d *Demo) hire(ctx context.Context) error {
	d.Password = strings.ToLower(rand.Text()[:16])
	for _, role := range staff.Roles {
		m, err := d.Staff.Add(ctx, staff.Member{Name: "Demo " + string(role), Email: string(role), Role: role})
		if err != nil {
			return err
		}
		link, err := d.Staff.Recover(ctx, m.Email)
		if err != nil {
			return err
		}
		if _, err := d.Staff.UseLink(ctx, path.Base(link.URL), "", staff.Credentials{Password: d.Password}); err != nil {
			return err
		}
	}
	return nil
}
