//go:build unix

package testprogram

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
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

// S3 is SeaweedFS on loopback, with one empty bucket.
type S3 struct {
	URL    string
	Client *minio.Client
}

// StartS3 runs a store until the test ends.
func StartS3(t testing.TB) *S3 {
	t.Helper()
	program := testdb.Need(t, "USHER_TEST_SEAWEEDFS", "SeaweedFS's weed")
	folder := NewFolder(t)
	folder.Write("s3.json", fmt.Sprintf(`{"identities": [{"name": "usher", "actions": ["Admin"],
		"credentials": [{"accessKey": %q, "secretKey": %q}]}]}`, S3AccessKey, S3SecretKey))
	args := strings.Fields(`server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.peers=none -master.telemetry=false
		-master.volumeSizeLimitMB=1000 -volume.max=30 -volume.minFreeSpace=0 -filer.localSocket=filer.sock
		-s3 -s3.config=s3.json -s3.localSocket=s3.sock -s3.port.iceberg=0`)
	ports := freePorts(8)
	for i, part := range []string{"s3", "filer", "volume", "master"} {
		args = append(args, fmt.Sprintf("-%s.port=%d", part, ports[2*i]), fmt.Sprintf("-%s.port.grpc=%d", part, ports[2*i+1]))
	}
	server := Start(t, folder.Command(program, args...))
	t.Cleanup(server.Kill) // an orderly end takes many seconds
	address := fmt.Sprint("127.0.0.1:", ports[0])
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

// freePorts are below those of outgoing connections, and apart from those of scripts/with-services.
func freePorts(n int) (ports []int) {
	for len(ports) < n {
		port := 10000 + rand.IntN(10000)
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			defer listener.Close()
			ports = append(ports, port)
		}
	}
	return ports
}
