// Package logs keeps secrets and personal data out of the log, and gives failed requests their ids.
//
// Usher's own messages name things by id and routes by pattern. What this package guards
// is the text that others wrote: a provider's reply, a database's error, an observer's panic.
package logs

import (
	"context"
	"log/slog"
	"regexp"
)

// sensitive is applied in order, as a URL may hold any of the rest.
var sensitive = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`(\w://)[^\s"]*@`), "$1"},
	{regexp.MustCompile(`(\w://[^\s"/?#]*)[/?#][^\s"]*`), "$1/…"},
	{regexp.MustCompile(`\b(usher_[a-z]{3,6}|[sr]k|whsec)_[\w*.+/=-]+`), "[secret]"},
	// The shape of a ticket's code, and of the end of a private link.
	{regexp.MustCompile(`(?i)\b[a-z2-7]{48}\b`), "[secret]"},
	// The last part has letters alone, which spares module@v1.2.3 in a stack.
	{regexp.MustCompile(`[^\s"<>()\[\],;:=]+(@|%40)[\pL\pN.-]+\.\pL{2,}[\pL\pN-]*`), "[email]"},
	{regexp.MustCompile(`(\+|%2B)[1-9][\d ()-]{5,}\d|\b\d{10,15}\b`), "[phone]"},
}

// Scrub takes out of text whatever looks like a credential, a link, an email address or a phone number.
func Scrub(text string) string {
	for _, s := range sensitive {
		text = s.pattern.ReplaceAllString(text, s.with)
	}
	return text
}

// Guard returns a logger that scrubs every error that it is given, and tells count the level of each line.
func Guard(logger *slog.Logger, count func(slog.Level)) *slog.Logger {
	return slog.New(guard{logger.Handler(), count})
}

type guard struct {
	slog.Handler
	count func(slog.Level)
}

func (g guard) Handle(ctx context.Context, r slog.Record) error {
	g.count(r.Level)
	clean := slog.NewRecord(r.Time, r.Level, r.Message, r.PC)
	r.Attrs(func(a slog.Attr) bool {
		clean.AddAttrs(scrubbed(a))
		return true
	})
	return g.Handler.Handle(ctx, clean)
}

func (g guard) WithAttrs(attrs []slog.Attr) slog.Handler {
	clean := make([]slog.Attr, len(attrs))
	for i, a := range attrs {
		clean[i] = scrubbed(a)
	}
	return guard{g.Handler.WithAttrs(clean), g.count}
}

func (g guard) WithGroup(name string) slog.Handler { return guard{g.Handler.WithGroup(name), g.count} }

func scrubbed(a slog.Attr) slog.Attr {
	if err, ok := a.Value.Any().(error); ok {
		return slog.String(a.Key, Scrub(err.Error()))
	}
	return a
}
