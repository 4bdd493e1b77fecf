package tickets_test

import (
	"bytes"
	"image/png"
	"slices"
	"strings"
	"testing"

	goqr "github.com/piglig/go-qr"

	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/testkit"
)

// The library also counts false finder patterns of twice the size, and so takes another mask now and then.
func TestAQRCodeIsTheLibrarysWithNearlyAlwaysItsMask(t *testing.T) {
	texts := []string{"", "7", "GIFT-CARD", "http://a.example/", strings.Repeat("é", 90), strings.Repeat("é", 91)}
	for b := testkit.ConfirmedNotice().Booking; len(texts) < 40; b.ID.Number++ {
		texts = append(texts, issuer.Tickets(b)[0].Code)
	}
	otherMask := 0
	for _, text := range texts {
		file, err := tickets.PNG(text)
		if err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		hasMask := func(mask int) bool {
			segments, _ := goqr.MakeSegments(text)
			want, _ := goqr.EncodeSegments(segments, goqr.Medium, 1, 40, mask, true)
			size := 10 * (want.Size() + 8)
			for y := 0; y < size; y += 7 {
				for x := range size {
					if light, _, _, _ := picture.At(x, y).RGBA(); (light == 0) != want.Module(x/10-4, y/10-4) {
						return false
					}
				}
			}
			return picture.Bounds().Dx() == size
		}
		if hasMask(-1) {
			continue
		}
		otherMask++
		if !slices.ContainsFunc([]int{0, 1, 2, 3, 4, 5, 6, 7}, hasMask) {
			t.Errorf("the QR code of %q is wrong", text)
		}
	}
	if otherMask > 2 {
		t.Errorf("%d of %d have another mask", otherMask, len(texts))
	}
}
