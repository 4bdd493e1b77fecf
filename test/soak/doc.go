// Package soak tests the usher program while things break. It has only tests, and they need Linux.
//
// A run is a series of rounds. In each, eight clients fight over the ten seats of a fresh show, a fault
// strikes, and the history of their requests must be linearizable. See docs/guarantees.md.
package soak
