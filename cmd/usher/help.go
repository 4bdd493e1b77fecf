package main

import "strings"

// examples words a command's help. Indented lines are not wrapped.
func examples(lines ...string) string { return "Examples:\n\n\t" + strings.Join(lines, "\n\t") }

func (demoCommand) Help() string { return examples("usher demo", "usher demo --listen 127.0.0.1:9000") }

func (serveCommand) Help() string {
	return examples(
		"usher serve",
		"usher serve --domain tickets.example.com",
		"usher serve --public-url https://tickets.example.com --trusted-proxy 127.0.0.1",
		"usher serve --db postgres://usher@db.example.com/usher --metrics-listen 127.0.0.1:9464 --log-format json",
	)
}

func (importCommand) Help() string {
	return examples(
		"usher import regal.toml week.csv",
		"usher import week.xlsx --dry-run",
		"usher import week.csv --encoding windows-1252 --date-order dmy",
	)
}

func (keyCreateCommand) Help() string {
	return examples("usher key create website", "usher key create kiosk --rights book,confirm --cinema Regal --rate 600/1m")
}

func (keyListCommand) Help() string   { return examples("usher key list") }
func (keyRevokeCommand) Help() string { return examples("usher key revoke kiosk") }
func (versionCommand) Help() string   { return examples("usher version") }

func (auditCommand) Help() string {
	return examples("usher audit", "usher audit --db postgres://usher@db.example.com/usher")
}
