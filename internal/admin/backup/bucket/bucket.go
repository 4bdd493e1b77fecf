// Package bucket keeps files in an S3-compatible store. It encrypts each with age, and has no way to write one in the clear.
package bucket

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"filippo.io/age"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/apiclient"
)

const (
	// partSize is how much of a file is in memory at once. S3's 10,000 parts make the largest file 78 GiB.
	partSize = 8 << 20
	// answerTimeout bounds each wait for the store, but not the time that a large file takes.
	answerTimeout = 30 * time.Second
)

// Folder is a prefix in a bucket.
type Folder struct {
	client    minio.Core
	transport *http.Transport
	identity  *age.HybridIdentity
	bucket    string
	prefix    string
}

// Open returns the folder of a kit, without contacting the store. The folder is named after the
// encryption key, so that installations can share a bucket and none removes another's backups.
func Open(k Kit, allowPrivate bool) (Folder, error) {
	identity, err := k.identity()
	if err != nil {
		return Folder{}, err
	}
	endpoint, err := k.check(allowPrivate)
	if err != nil {
		return Folder{}, err
	}
	dialer := net.Dialer{Timeout: answerTimeout}
	if !allowPrivate {
		dialer.Control = apiclient.RefusePrivate(errPrivate)
	}
	transport := &http.Transport{
		DialContext: dialer.DialContext, TLSHandshakeTimeout: answerTimeout, ResponseHeaderTimeout: answerTimeout,
		IdleConnTimeout: time.Minute, MaxIdleConnsPerHost: 4, DisableCompression: true,
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds: credentials.NewStaticV4(k.AccessKey, k.SecretKey, ""), Secure: endpoint.Scheme == "https",
		Region: k.Region, Transport: transport, MaxRetries: 3,
	})
	if err != nil {
		return Folder{}, errEndpoint
	}
	prefix := "usher-" + strings.ToLower(digest(identity.Recipient().String())[:10]) + "/"
	return Folder{minio.Core{Client: client}, transport, identity, k.Bucket, prefix}, nil
}

var (
	errEndpoint = fault.New(fault.Invalid, "the store’s address must be like https://s3.example.com, without the bucket’s name")
	errPrivate  = fault.New(fault.Invalid,
		"a store at an http:// address, or on this machine or its network, needs Usher to be started with --backup-allow-private")
)

func (k Kit) check(allowPrivate bool) (*url.URL, error) {
	u, err := url.Parse(k.Endpoint)
	switch {
	case err != nil, u.Scheme != "https" && u.Scheme != "http", u.Scheme+"://"+u.Host != strings.TrimSuffix(k.Endpoint, "/"):
		return nil, errEndpoint
	case u.Scheme == "http" && !allowPrivate:
		return nil, errPrivate
	case s3utils.CheckValidBucketName(k.Bucket) != nil:
		return nil, fault.New(fault.Invalid, "a bucket’s name has 3 to 63 letters, digits, dots and hyphens")
	case k.AccessKey == "" || k.SecretKey == "":
		return nil, fault.New(fault.Invalid, "give both the access key and the secret key")
	}
	return u, nil
}

// Close drops the idle connections.
func (f Folder) Close() { f.transport.CloseIdleConnections() }

// Sub is a folder within this one.
func (f Folder) Sub(name string) Folder {
	f.prefix += name + "/"
	return f
}

// String is the bucket and the prefix.
func (f Folder) String() string { return f.bucket + "/" + f.prefix }

// Put encrypts and stores a file, whole or not at all, and returns its stored size.
func (f Folder) Put(ctx context.Context, name string, content io.Reader) (int64, error) {
	encrypted, err := age.EncryptReader(content, f.identity.Recipient())
	if err != nil {
		return 0, err
	}
	// A file that fits one part takes one request, and no more memory than it needs.
	head, err := io.ReadAll(io.LimitReader(encrypted, partSize))
	if err != nil {
		return 0, err
	}
	body, size := io.Reader(bytes.NewReader(head)), int64(len(head))
	if size == partSize {
		body, size = io.MultiReader(body, encrypted), -1
	}
	// Not every store takes signed chunks, and all take an MD5.
	options := minio.PutObjectOptions{PartSize: partSize, SendContentMd5: true, DisableContentSha256: true}
	stored, err := f.client.Client.PutObject(ctx, f.bucket, f.prefix+name, body, size, options)
	return stored.Size, explain(err)
}

// Get decrypts a file as it is read. Reading fails if the file was changed or cut short.
func (f Folder) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	body, _, _, err := f.client.GetObject(ctx, f.bucket, f.prefix+name, minio.GetObjectOptions{})
	if err != nil {
		return nil, explain(err)
	}
	content, err := age.Decrypt(body, f.identity)
	if err != nil {
		body.Close()
		return nil, fmt.Errorf("cannot decrypt %s: %w", name, err)
	}
	return struct {
		io.Reader
		io.Closer
	}{content, body}, nil
}

// File is a stored file. Its time is by the store's clock.
type File struct {
	Name     string
	Size     int64
	StoredAt time.Time
}

// List returns the files in the folder and beneath it, by name.
func (f Folder) List(ctx context.Context) (files []File, err error) {
	for object := range f.client.ListObjectsIter(ctx, f.bucket, minio.ListObjectsOptions{Prefix: f.prefix, Recursive: true}) {
		if object.Err != nil {
			return nil, explain(object.Err)
		}
		files = append(files, File{strings.TrimPrefix(object.Key, f.prefix), object.Size, object.LastModified})
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return files, ctx.Err() // which ends a listing without a word
}

// Remove deletes files. One that is missing is no error.
func (f Folder) Remove(ctx context.Context, names ...string) error {
	for _, name := range names {
		err := explain(f.client.RemoveObject(ctx, f.bucket, f.prefix+name, minio.RemoveObjectOptions{}))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Try writes, lists, reads and removes a small file, which is all that backups do.
func (f Folder) Try(ctx context.Context) error {
	trial, name := f.Sub("trial"), rand.Text()
	if _, err := trial.Put(ctx, name, strings.NewReader(name)); err != nil {
		return err
	}
	return cmp.Or(trial.readBack(ctx, name), trial.Remove(ctx, name))
}

func (f Folder) readBack(ctx context.Context, name string) error {
	if _, err := f.List(ctx); err != nil {
		return err
	}
	content, err := f.Get(ctx, name)
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(io.Discard, content)
	return err
}

// explain words the refusals that an owner can mend.
func explain(err error) error {
	if errors.Is(err, errPrivate) {
		return errPrivate
	}
	switch minio.ToErrorResponse(err).Code {
	case minio.NoSuchKey:
		return fmt.Errorf("%w: %w", fs.ErrNotExist, err)
	case minio.NoSuchBucket:
		return fault.New(fault.ProviderFailed, "the store has no such bucket: make it there first")
	case "InvalidAccessKeyId", "SignatureDoesNotMatch":
		return fault.New(fault.ProviderFailed, "the store does not accept the access key and its secret key")
	case minio.AccessDenied:
		return fault.New(fault.ProviderFailed, "the store denies access: the key must be able to list, read, write and delete in the bucket")
	}
	return err
}
