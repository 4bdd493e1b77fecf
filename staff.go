package usher

import "context"

// OwnerLink returns the address of a page that makes the office's first owner, or "" if there is an owner.
// It works once, within an hour, and whoever opens it owns everything: show it to the operator, and keep it out of logs.
func (u *Usher) OwnerLink(ctx context.Context) (string, error) {
	link, err := u.app.Staff.FirstLink(ctx)
	return link.URL, err
}
