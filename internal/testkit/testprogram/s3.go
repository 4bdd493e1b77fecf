//go:build unix

package testprogram

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// The bucket of an [S3], and the only key that it takes.
const (
	S3Bucket    = "backups"
	S3AccessKey = "usher"
	S3SecretKey = "a-secret-for-tests"
)

// S3 is MinIO on loopback, with one empty bucket.
type S3 struct {
	URL    string
	Client *minio.Client
}

// StartS3 runs a store until the test ends.
func StartS3(t testing.TB) *S3 {
	t.Helper()
	folder, address := t.TempDir(), freeAddress()
	command := exec.Command(testdb.Need(t, "USHER_TEST_MINIO", "MinIO"), "server", "--address", address, filepath.Join(folder, "data"))
	// Without these it would ask its makers for updates, and serve a console on every interface.
	command.Env = []string{
		"MINIO_UPDATE=off", "MINIO_BROWSER=off", "HOME=" + folder, "MINIO_ROOT_USER=" + S3AccessKey, "MINIO_ROOT_PASSWORD=" + S3SecretKey,
	}
	t.Cleanup(Start(t, command).Kill)
	transport := testkit.Get(minio.DefaultTransport(false))
	t.Cleanup(transport.CloseIdleConnections)
	client := testkit.Get(minio.New(address, &minio.Options{
		Creds: credentials.NewStaticV4(S3AccessKey, S3SecretKey, ""), Transport: transport, MaxRetries: 1,
	}))
	testkit.Eventually(t, "the store has a bucket", func() bool {
		return client.MakeBucket(t.Context(), S3Bucket, minio.MakeBucketOptions{}) == nil
	})
	return &S3{"http://" + address, client}
}

// freeAddress has a port below those of outgoing connections, and apart from those of scripts/with-services.
func freeAddress() string {
	for {
		address := fmt.Sprint("127.0.0.1:", 10000+rand.IntN(10000))
		if listener, err := net.Listen("tcp", address); err == nil {
			listener.Close()
			return address
		}
	}
}
