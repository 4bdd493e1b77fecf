package input

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

var packer = testkit.Get(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1)))

// restore packs what is inside a backup, with a checksum that is right.
func restore(t *testing.T, location string, inside []byte) error {
	return failure(backup.Restore(t.Context(), location, bytes.NewReader(packer.EncodeAll(inside, nil)), testapp.Epoch, nil))
}

// FuzzBackup splices bytes into what is inside a backup, since hardly any change to the file itself gets past its checksum.
func FuzzBackup(f *testing.F) {
	a, _ := open(f)
	var file bytes.Buffer
	testkit.Get(0, a.Backups.Write(f.Context(), &file))
	unpacker := testkit.Get(zstd.NewReader(nil))
	whole := testkit.Get(unpacker.DecodeAll(file.Bytes(), nil))
	unpacker.Close()
	f.Add(uint16(0), uint16(0), []byte{})
	f.Add(uint16(30), uint16(30), []byte{1, 0xff})
	f.Add(uint16(len(whole)-16), uint16(2), []byte{1})
	f.Fuzz(func(t *testing.T, fromEnd, cut uint16, with []byte) {
		at := len(whole) - int(fromEnd)%len(whole)
		inside := append(append(bytes.Clone(whole[:at]), with...), whole[min(at+int(cut), len(whole)):]...)
		location := testdb.EmptySQLite(t)
		err := restore(t, location, inside)
		if err == nil {
			testkit.Get(0, testkit.Get(store.Open(t.Context(), location)).Close())
		} else if left := testkit.Get(os.ReadDir(filepath.Dir(location))); len(left) > 0 || bytes.Equal(inside, whole) {
			t.Errorf("refused with %v, leaving %v", err, left)
		}
	})
}

func TestABackupThatClaimsALongValueIsRefusedInLittleMemory(t *testing.T) {
	for _, length := range []int64{128 * megabyte, 128*megabyte + 1, 1 << 60, -1} {
		inside := binary.AppendVarint([]byte("usher backup 1\n"), length)
		within(t, 24, func() {
			if err := restore(t, testdb.EmptySQLite(t), inside); !errors.Is(err, backup.ErrDamaged) {
				t.Errorf("a length of %d: got %v", length, err)
			}
		})
	}
}
