package squeeze

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAnyMixOfPiecesUnpacks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := make([]byte, 70_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	common := []string{"", "a", strings.Repeat("short ", 20), strings.Repeat("<p>long</p>", 9000), string(noise[:600]), string(noise)}
	for range 200 {
		var body []byte
		for range random.IntN(6) {
			body = append(body, common[random.IntN(len(common))]+Cut...)
			if random.IntN(2) == 0 {
				body = fmt.Append(body, strings.Repeat(fmt.Sprint(random.Int()), random.IntN(50)), Cut)
			}
		}
		for _, packed := range [][]byte{Append(nil, body), AppendPieces([]byte("x"), body)[1:]} {
			reader, err := gzip.NewReader(bytes.NewReader(packed))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := io.ReadAll(reader); err != nil || !bytes.Equal(got, body) {
				t.Fatalf("%d bytes came back as %d, %v", len(body), len(got), err)
			}
		}
	}
}

func TestAPieceIsKeptOnlyWhenItRecurs(t *testing.T) {
	body := []byte(strings.Repeat(fmt.Sprint(rand.Int()), 50))
	pieces = Cache[uint64, piece]{Limit: pieces.Limit}
	for want := range 2 {
		AppendPieces(nil, body)
		if len(pieces.entries) != want {
			t.Errorf("%d pieces are kept, want %d", len(pieces.entries), want)
		}
	}
}

func TestACacheKeepsToItsLimit(t *testing.T) {
	cache := Cache[int, int]{Limit: 10_000}
	for i := range 100 {
		cache.Put(i%20, i, 1000-entryBytes)
		if got, _ := cache.Get(i % 20); got != i || len(cache.entries) > 10 {
			t.Fatalf("got %d for %d, among %d entries", got, i, len(cache.entries))
		}
	}
	cache.Put(-1, 0, 5000)
	if _, found := cache.Get(-1); found {
		t.Error("a value of half the limit was kept")
	}
}
