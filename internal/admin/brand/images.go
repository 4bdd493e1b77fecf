package brand

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"image"
	_ "image/gif" // for image.DecodeConfig, as are the next two
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	_ "golang.org/x/image/webp" // likewise

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/imagestore"
)

const (
	// MaxImageBytes is the size of the largest logo or poster.
	MaxImageBytes = 2 << 20
	// MaxImageSide keeps out a small file that would fill a phone's memory once decoded.
	MaxImageSide = 4096
	logoImage    = "logo"
	keepTimeout  = 5 * time.Second
)

// MediaTypes are those of the images that are taken. SVG is not among them, since it can hold scripts.
var MediaTypes = []string{"image/png", "image/jpeg", "image/webp", "image/gif"}

// Image is a logo or a poster.
type Image = imagestore.Image

// Logo fails with [fault.NotFound] if none was uploaded.
func (s *Service) Logo(ctx context.Context) (Image, error) { return s.image(ctx, logoImage, "logo") }

// SetLogo adds or replaces the logo.
func (s *Service) SetLogo(ctx context.Context, content []byte) error {
	defer s.invalidateCache()
	return s.put(ctx, logoImage, content)
}

// RemoveLogo removes the logo, if there is one.
func (s *Service) RemoveLogo(ctx context.Context) error {
	defer s.invalidateCache()
	return s.imageStore.DeleteImage(ctx, logoImage)
}

func (s *Service) image(ctx context.Context, name, what string) (Image, error) {
	stored, found, err := s.imageStore.Image(ctx, name)
	if err == nil && !found {
		err = fault.New(fault.NotFound, "no %s was uploaded", what)
	}
	return stored, err
}

// put goes by the content alone, whatever type the uploader claims.
func (s *Service) put(ctx context.Context, name string, content []byte) error {
	if len(content) > MaxImageBytes {
		return fault.New(fault.TooLarge, "an image may have %d MiB at most", MaxImageBytes>>20)
	}
	size, format, err := image.DecodeConfig(bytes.NewReader(content))
	// Other packages register further formats.
	if err != nil || !slices.Contains(MediaTypes, "image/"+format) {
		return fault.New(fault.Invalid, "the image must be a PNG, JPEG, WebP or GIF")
	}
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > MaxImageSide {
		return fault.New(fault.Invalid, "the image is %d by %d pixels, and each side must have 1 to %d", size.Width, size.Height, MaxImageSide)
	}
	if !isComplete(content, format) {
		return fault.New(fault.Invalid, "the image is cut off or damaged; save or download it again")
	}
	digest := sha256.Sum256(content)
	return s.imageStore.PutImage(ctx, name, Image{MediaType: "image/" + format, Content: content, Tag: hex.EncodeToString(digest[:8])})
}

// decoding lets one image at a time take up its size in pixels.
var decoding sync.Mutex

// isComplete reports whether an image goes on to its end. The decoders read no animated WebP, and only a GIF's first frame.
func isComplete(content []byte, format string) bool {
	const riffHeader, gifEnd = 8, "\x00;"
	switch {
	case format == "webp":
		return int64(len(content)) >= riffHeader+int64(binary.LittleEndian.Uint32(content[4:]))
	case format == "gif" && !bytes.HasSuffix(bytes.TrimRight(content, "\x00\r\n"), []byte(gifEnd)):
		return false
	}
	decoding.Lock()
	defer decoding.Unlock()
	_, _, err := image.Decode(bytes.NewReader(content))
	return err == nil
}

// ServeImage answers with an image, or with 304 if the client has it already.
func ServeImage(w http.ResponseWriter, r *http.Request, image Image, cacheControl string) {
	header := w.Header()
	header.Set("Content-Type", image.MediaType)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox") // an SVG opened by itself is a document
	header.Set("Cache-Control", cacheControl)
	header.Set("ETag", strconv.Quote(image.Tag))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(image.Content))
}
