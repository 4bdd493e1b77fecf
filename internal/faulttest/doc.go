// Package faulttest has only tests: they fail each storage call of each write path in turn.
//
// A plain run takes a seeded sample. To take every call:
//
//	go test ./internal/faulttest -sweep
package faulttest
