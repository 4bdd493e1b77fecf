// Package testkit has the checks that all tests share. The fixtures are in the packages beneath it: begin with testapp.
package testkit

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"
)

// Must ends the test if there is any error.
func Must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// Get unwraps a result, and panics on its error.
func Get[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Equal ends the test unless two values are the same.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// Contains fails the test for each part that a text lacks.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// Race starts the actions together, and waits for them all.
func Race(actions ...func()) {
	var all sync.WaitGroup
	start := make(chan struct{})
	for _, action := range actions {
		all.Go(func() {
			<-start
			action()
		})
	}
	close(start)
	all.Wait()
}

// Eventually waits for something that goes by the real clock, as another program does.
func Eventually(t testing.TB, what string, met func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !met(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened that " + what)
		}
	}
}

// Slow leaves a test out of "make quick".
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow: run without -short")
	}
}
