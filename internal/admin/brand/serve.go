package brand

import (
	"bytes"
	"net/http"
	"strconv"
	"time"
)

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
