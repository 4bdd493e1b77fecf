package main

import (
	"context"
	"fmt"
	"os"

	"github.com/usher-cinema/usher"
)

// brandFlags are stored in the database, so one that is left out keeps its last value.
type brandFlags struct {
	Name   string `placeholder:"NAME" group:"Brand" help:"The shop's name."`
	Colour string `placeholder:"#RRGGBB" group:"Brand" help:"The shop's colour."`
	Logo   string `placeholder:"FILE" group:"Brand" help:"A PNG, JPEG, WebP or GIF of at most 2 MiB."`
}

func (f brandFlags) store(ctx context.Context, u *usher.Usher) error {
	if f.Logo != "" {
		image, err := os.ReadFile(f.Logo)
		if err != nil {
			return err
		}
		if err := u.SetLogo(ctx, image); err != nil {
			return fmt.Errorf("%s: %w", f.Logo, err)
		}
	}
	if f.Colour != "" {
		if err := u.SetColour(ctx, f.Colour); err != nil {
			return err
		}
	}
	if f.Name != "" {
		return u.SetName(ctx, f.Name)
	}
	return nil
}
