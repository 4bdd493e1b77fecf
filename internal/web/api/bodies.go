package api

import (
	"cmp"
	"reflect"

	"github.com/usher-cinema/usher/internal/admin/brand"
)

// These stand for the bodies that are not JSON, in a route's description.
type (
	// document is a file of the route's Media.
	document struct{}
	// picture is an image of any type that can be uploaded.
	picture struct{}
)

// body is what a route takes or gives.
type body struct {
	// Media is empty if there is no body.
	Media []string
	// shape is nil unless the body is JSON, or a stream of it.
	shape reflect.Type
}

func (r route) request() body { return bodyOf(r.in, mediaJSON[0]) }

func (r route) answer() body { return bodyOf(r.out, cmp.Or(r.Media, mediaJSON[0])) }

func bodyOf(t reflect.Type, media string) body {
	switch t {
	case reflect.TypeFor[none]():
		return body{}
	case reflect.TypeFor[document]():
		return body{Media: []string{media}}
	case reflect.TypeFor[picture]():
		return body{Media: brand.MediaTypes}
	}
	return body{[]string{media}, t}
}

// postponed says what it means when the route answers 202 with no body in place of its answer, if it ever does.
func (r route) postponed() string {
	if answer, ok := reflect.TypeAssert[interface{ postponed() string }](reflect.Zero(r.out)); ok {
		return answer.postponed()
	}
	return ""
}
