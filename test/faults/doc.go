// Package faults has only tests: they fail each storage call of each write path in turn.
//
// A plain run takes a seeded sample. To take every call:
//
//	go test ./test/faults -sweep
package faults
