package brand

import (
	"context"
	"strconv"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/imagestore"
)

// Picture is one of a movie's pictures.
type Picture string

// A movie's pictures. A still is a scene from it.
const (
	Poster Picture = imagestore.Poster
	Still  Picture = imagestore.Still
)

func (p Picture) of(movie catalog.ID) string { return imagestore.PictureName(string(p), movie) }

// Picture returns one as it was uploaded, and fails with [fault.NotFound] if none was.
func (s *Service) Picture(ctx context.Context, p Picture, movie catalog.ID) (Image, error) {
	return s.image(ctx, p.of(movie), p.what())
}

func (p Picture) what() string { return string(p) + " for this movie" }

// PictureTag changes with a picture, and is empty if none was uploaded.
func (s *Service) PictureTag(ctx context.Context, p Picture, movie catalog.ID) (string, error) {
	return s.imageStore.ImageTag(ctx, p.of(movie))
}

// PictureTags is PictureTag for several movies.
func (s *Service) PictureTags(ctx context.Context, p Picture, movies []catalog.ID) ([]string, error) {
	names := make([]string, len(movies))
	for i, movie := range movies {
		names[i] = p.of(movie)
	}
	found, err := s.imageStore.ImageTags(ctx, names)
	tags := make([]string, len(movies))
	for i, name := range names {
		tags[i] = found[name]
	}
	return tags, err
}

// SetPicture adds or replaces one.
func (s *Service) SetPicture(ctx context.Context, p Picture, movie catalog.ID, content []byte) error {
	if _, err := s.catalogStore.MovieRecord(ctx, movie); err != nil {
		return err
	}
	return s.put(ctx, p.of(movie), content)
}

// RemovePicture removes one, if it is there.
func (s *Service) RemovePicture(ctx context.Context, p Picture, movie catalog.ID) error {
	return s.imageStore.DeleteImage(ctx, p.of(movie))
}

// widths are the only ones that are made, so that no visitor can cause more work or storage than these.
var widths = []int{240, 480, 960, 1600}

func widthFor(wanted int) int {
	for _, width := range widths {
		if width >= wanted {
			return width
		}
	}
	return widths[len(widths)-1]
}

// PictureAt is Picture for a place so many pixels wide. Each size is made when it is first asked for, and stored for all servers.
func (s *Service) PictureAt(ctx context.Context, p Picture, movie catalog.ID, wanted int) (Image, error) {
	tag, err := s.PictureTag(ctx, p, movie)
	if err != nil {
		return Image{}, err
	}
	if tag == "" {
		return Image{}, fault.New(fault.NotFound, "no %s was uploaded", p.what())
	}
	width := widthFor(wanted)
	name, suffix := imagestore.SizeName(p.of(movie), width), "-"+strconv.Itoa(width)
	sized, _, err := s.imageStore.Image(ctx, name)
	if err != nil || sized.Tag == tag+suffix {
		return sized, err
	}

	decoding.Lock()
	defer decoding.Unlock()
	sized, _, err = s.imageStore.Image(ctx, name) // whoever went before may have made it
	if err != nil || sized.Tag == tag+suffix {
		return sized, err
	}
	original, err := s.Picture(ctx, p, movie)
	if err != nil {
		return original, err
	}
	sized = shrink(original, width)
	sized.Tag = original.Tag + suffix
	// The work is kept even if the visitor has gone. If it cannot be, it is only done again.
	keeping, cancel := context.WithTimeout(context.WithoutCancel(ctx), keepTimeout)
	defer cancel()
	_ = s.imageStore.PutSize(keeping, p.of(movie), width, sized)
	return sized, nil
}
