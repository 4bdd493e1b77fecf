// Package programme changes the catalog and searches it.
package programme

import (
	"context"
	"errors"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
)

// Service holds the operations on the catalog.
type Service struct {
	store *store.Store
	now   func() time.Time
}

// New returns a service on a store.
func New(st *store.Store, now func() time.Time) *Service { return &Service{store: st, now: now} }

// Apply stores changes.
func (s *Service) Apply(context.Context, catalog.Changes, bool) (catalog.Report, error) {
	return catalog.Report{}, errors.ErrUnsupported
}

// Cities lists cities.
func (s *Service) Cities(context.Context, string) (catalog.Page[catalog.City], error) {
	return catalog.Page[catalog.City]{}, errors.ErrUnsupported
}

// Cinemas lists cinemas.
func (s *Service) Cinemas(_ context.Context, _, _ string) (catalog.Page[*catalog.Cinema], error) {
	return catalog.Page[*catalog.Cinema]{}, errors.ErrUnsupported
}

// Movies lists movies.
func (s *Service) Movies(context.Context, catalog.Query) (catalog.Page[catalog.Movie], error) {
	return catalog.Page[catalog.Movie]{}, errors.ErrUnsupported
}

// Search lists shows.
func (s *Service) Search(context.Context, catalog.Query) (catalog.Page[catalog.Listing], error) {
	return catalog.Page[catalog.Listing]{}, errors.ErrUnsupported
}

// Listing returns one show.
func (s *Service) Listing(context.Context, catalog.ID) (catalog.Listing, error) {
	return catalog.Listing{}, errors.ErrUnsupported
}

// Coupons lists coupons.
func (s *Service) Coupons(context.Context, string) (catalog.Page[catalog.Coupon], error) {
	return catalog.Page[catalog.Coupon]{}, errors.ErrUnsupported
}

// DeleteCoupon withdraws a coupon.
func (s *Service) DeleteCoupon(context.Context, string) error { return errors.ErrUnsupported }
