package continuous

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/benbjohnson/litestream"
	"github.com/superfly/ltx"

	"github.com/usher-cinema/usher/internal/admin/backup/bucket"
)

// client is a [litestream.ReplicaClient] on an encrypted folder. Litestream's own has no encryption, and needs the AWS SDK.
type client struct{ folder bucket.Folder }

const extension = ".age"

func (client) Type() string               { return "s3" }
func (client) Init(context.Context) error { return nil }
func (client) SetLogger(*slog.Logger)     {}

func (client) DeleteAll(context.Context) error { return errors.ErrUnsupported }

func (c client) level(level int) bucket.Folder { return c.folder.Sub(strconv.Itoa(level)) }

func fileName(first, last ltx.TXID) string { return ltx.FormatFilename(first, last) + extension }

// describe gives the least size that a file can have. Litestream uses it to notice a short read, which decrypting does anyway.
func describe(level int, first, last ltx.TXID, at time.Time) *ltx.FileInfo {
	return &ltx.FileInfo{Level: level, MinTXID: first, MaxTXID: last, Size: ltx.HeaderSize, CreatedAt: at}
}

func (c client) LTXFiles(ctx context.Context, level int, seek ltx.TXID, _ bool) (ltx.FileIterator, error) {
	files, err := c.level(level).List(ctx)
	if err != nil {
		return nil, err
	}
	var found []*ltx.FileInfo
	for _, file := range files {
		first, last, err := ltx.ParseFilename(strings.TrimSuffix(file.Name, extension))
		if err == nil && first >= seek {
			found = append(found, describe(level, first, last, file.StoredAt))
		}
	}
	return ltx.NewFileInfoSliceIterator(found), nil
}

// OpenLTXFile reads its way to an offset, which only the resuming of a broken download asks for. It may give more than the size.
func (c client) OpenLTXFile(ctx context.Context, level int, first, last ltx.TXID, offset, _ int64) (io.ReadCloser, error) {
	content, err := c.level(level).Get(ctx, fileName(first, last))
	if err != nil {
		return nil, err
	}
	if _, err := io.CopyN(io.Discard, content, offset); err != nil {
		return nil, errors.Join(err, content.Close())
	}
	return content, nil
}

func (c client) WriteLTXFile(ctx context.Context, level int, first, last ltx.TXID, content io.Reader) (*ltx.FileInfo, error) {
	// The first file is the whole database. Among the snapshots, it is not uploaded again by the compaction of each level.
	if first == 1 {
		level = litestream.SnapshotLevel
	}
	_, err := c.level(level).Put(ctx, fileName(first, last), content)
	return describe(level, first, last, time.Now()), err
}

func (c client) DeleteLTXFiles(ctx context.Context, files []*ltx.FileInfo) error {
	for _, file := range files {
		if err := c.level(file.Level).Remove(ctx, fileName(file.MinTXID, file.MaxTXID)); err != nil {
			return err
		}
	}
	return nil
}
