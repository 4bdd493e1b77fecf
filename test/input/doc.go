// Package input has only tests: they fuzz the parsers of small texts and of backups, and go past the limits on each input.
package input
