package staffstore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// LinkRecord is a stored link.
type LinkRecord struct {
	Digest []byte
	// Member is 0 in a link that makes the first owner, and Issuer is 0 for the operator.
	Member, Issuer catalog.ID
	ExpiresAt      time.Time
	RemovesFactor  bool
}

// AddLink stores a link.
func (t *Tx) AddLink(ctx context.Context, link LinkRecord) error {
	return sqldb.RunIn(ctx, t.tx, "INSERT INTO staff_links VALUES ($1, $2, $3, $4, $5)",
		link.Digest, int64(link.Member), int64(link.Issuer), link.ExpiresAt.UnixMicro(), sqldb.Flag(link.RemovesFactor))
}

// EndLinksFor removes the links that set a member's password.
func (t *Tx) EndLinksFor(ctx context.Context, member catalog.ID) error {
	return sqldb.RunIn(ctx, t.tx, "DELETE FROM staff_links WHERE member = $1", int64(member))
}

// EndLinksBy removes the links that a member has made.
func (t *Tx) EndLinksBy(ctx context.Context, issuer catalog.ID) error {
	return sqldb.RunIn(ctx, t.tx, "DELETE FROM staff_links WHERE issuer = $1", int64(issuer))
}

// Link returns a link, and whether it still works.
func (q Queries) Link(ctx context.Context, digest []byte, now time.Time) (LinkRecord, bool, error) {
	return readLink(ctx, q.db, digest, now)
}

// Link is [Queries.Link] under the lock.
func (t *Tx) Link(ctx context.Context, digest []byte, now time.Time) (LinkRecord, bool, error) {
	return readLink(ctx, t.tx, digest, now)
}

func readLink(ctx context.Context, r sqldb.Reader, digest []byte, now time.Time) (link LinkRecord, live bool, err error) {
	var expires int64
	live, err = sqldb.Get(ctx, r, []any{&link.Member, &link.Issuer, &expires, &link.RemovesFactor},
		"SELECT member, issuer, expires_at, removes_factor FROM staff_links WHERE digest = $1 AND expires_at > $2", digest, now.UnixMicro())
	link.Digest, link.ExpiresAt = digest, time.UnixMicro(expires)
	return link, live, err
}
