package brand_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	"image/color/palette"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestAnImageThatIsCutOffIsRefused(t *testing.T) {
	t.Parallel()
	a := testapp.Open(t, testdb.SQLite(t), nil, app.Config{})
	frame := image.NewPaletted(image.Rect(0, 0, 400, 3), palette.Plan9)
	var animation bytes.Buffer
	testkit.Must(t, gif.EncodeAll(&animation, &gif.GIF{Image: []*image.Paletted{frame, frame}, Delay: []int{1, 1}}))
	webp, err := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	testkit.Must(t, err)
	for format, whole := range map[string][]byte{
		"PNG":  picture(t, png.Encode, 400),
		"JPEG": picture(t, func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) }, 400),
		"GIF":  animation.Bytes(),
		"WebP": webp,
	} {
		if err := a.Brand.SetLogo(t.Context(), whole[:len(whole)-6]); !errors.Is(err, fault.Invalid) || !strings.Contains(err.Error(), "cut off") {
			t.Errorf("%s: got %v", format, err)
		}
		testkit.Must(t, a.Brand.SetLogo(t.Context(), append(whole, 0, 0)))
	}
}
