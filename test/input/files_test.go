package input

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"hash/crc32"
	"image"
	"image/png"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/testkit"
)

const megabyte = 1 << 20

func read(name, text string) (catalog.Changes, error) {
	return importer.Read(importer.Options{}, []importer.File{{Name: name, Data: []byte(text)}})
}

// within fails the test if work allocates more than so many megabytes. That counts the whole process, so no test here is parallel.
func within(t *testing.T, megabytes uint64, work func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) / megabyte; used > megabytes {
		t.Errorf("allocated %d MB, want at most %d", used, megabytes)
	}
}

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if fault.CodeOf(err) == "" || !strings.Contains(err.Error(), words) || len(err.Error()) > 500 {
		t.Errorf("got %.500v, want a short refusal with %q", err, words)
	}
}

// swelling is an archive of parts that each unzip to so many megabytes of spaces.
func swelling(parts, megabytes int) []byte {
	spaces := bytes.Repeat([]byte(" "), megabyte)
	var block, archive bytes.Buffer
	deflater := testkit.Get(flate.NewWriter(&block, flate.BestSpeed))
	testkit.Get(deflater.Write(spaces))
	testkit.Get(0, deflater.Flush())
	const lastBlock = "\x03\x00"
	deflated, sum := append(bytes.Repeat(block.Bytes(), megabytes), lastBlock...), uint32(0)
	for range megabytes {
		sum = crc32.Update(sum, crc32.IEEETable, spaces)
	}
	out := zip.NewWriter(&archive)
	for i := range parts {
		testkit.Get(testkit.Get(out.CreateRaw(&zip.FileHeader{
			Name: "xl/worksheets/sheet" + strconv.Itoa(i+1) + ".xml", Method: zip.Deflate, CRC32: sum,
			CompressedSize64: uint64(len(deflated)), UncompressedSize64: uint64(megabytes) * megabyte,
		})).Write(deflated))
	}
	testkit.Get(0, out.Close())
	return archive.Bytes()
}

func TestAFilePastALimitIsRefusedInLittleMemory(t *testing.T) {
	const header = "city,cinema,screen,movie,start,minutes\n"
	many := strings.Repeat
	for _, c := range []struct {
		name      string
		data      []byte
		want      string
		megabytes uint64
	}{
		{"large.csv", make([]byte, importer.MaxFileSize+1), "larger than 64 MB", 1},
		{"wide.csv", []byte(header + many(",", 500_000)), "more than 16384 columns", 8},
		{"long.csv", []byte(header + many(",\n", catalog.MaxScreenings+1)), "more than 250000 rows", 64},
		{"large.toml", make([]byte, 8*megabyte+1), "larger than 8 MB", 1},
		{"lists.toml", []byte("a = " + many("[", 9000) + many("]", 9000)), "more than 16 deep", 8},
		{"unclosed.toml", []byte("a = " + many("[", 100_000)), "levels deep", 8},
		{"tables.toml", []byte("a = " + many("{a=", 9000) + "1" + many("}", 9000)), "more than 16 deep", 16},
		{"dots.toml", []byte("[" + many("a.", 20_000) + "a]"), "more than 16 deep", 16},
		{"key.toml", []byte(many("a", 50_000) + " = [" + many("'''\n''',", 2000) + "]"), "longer than 512 bytes", 8},
		{"values.toml", []byte("a = [" + many("1,", 500_001) + "]"), "more than 500000 values", 16},
		{"swelling.xlsx", swelling(3, 100), "more than 256 MB", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			within(t, c.megabytes, func() {
				wantRefusal(t, failure(importer.Read(importer.Options{}, []importer.File{{Name: c.name, Data: c.data}})), c.want)
			})
		})
	}
}

func TestAPlanPastALimitIsRefusedInLittleMemory(t *testing.T) {
	text := "A " + strings.Repeat("r", megabyte)
	within(t, 32, func() { wantRefusal(t, failure(catalog.ParsePlan(text)), "more than 20000 seats") })

	for want, plan := range map[string]string{
		"exceeded max depth":       strings.Repeat("[", 100_000),
		"more than 1000000 values": `{"zones":[` + strings.Repeat("0,", 1_000_001) + "0]}",
	} {
		file := importer.File{Name: "hall.json", Data: []byte(plan)}
		within(t, 24, func() { wantRefusal(t, failure(importer.ReadPretix(file, catalog.Policies{})), want) })
	}
}

func TestAnImagePastALimitIsRefusedWithoutBeingDecoded(t *testing.T) {
	a, _ := open(t)
	var wide bytes.Buffer
	testkit.Get(0, png.Encode(&wide, image.NewGray(image.Rect(0, 0, brand.MaxImageSide+1, 600))))
	for want, content := range map[string][]byte{"1 to 4096": wide.Bytes(), "2 M": make([]byte, brand.MaxImageBytes+1)} {
		within(t, 1, func() { wantRefusal(t, a.Brand.SetLogo(t.Context(), content), want) })
	}
}
