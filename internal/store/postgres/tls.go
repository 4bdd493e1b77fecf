package postgres

import (
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/usher-cinema/usher/internal/text/names"
)

var modeInURL = regexp.MustCompile(`[?&](sslmode=[^&]|ssl=true)`)

func tlsChosen(url string) bool { return modeInURL.MatchString(url) || os.Getenv("PGSSLMODE") != "" }

// verifyRemoteHosts gives sslmode=verify-full to every host on another machine. The usual default, prefer,
// takes any certificate and then falls back to plain text.
func verifyRemoteHosts(config *pgconn.Config) error {
	var attempts []*pgconn.FallbackConfig
	first := &pgconn.FallbackConfig{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}
	for _, a := range append([]*pgconn.FallbackConfig{first}, config.Fallbacks...) {
		switch network, _ := pgconn.NetworkAddress(a.Host, a.Port); {
		case network == "unix", names.IsLoopback(a.Host):
		case a.TLSConfig == nil:
			continue
		default:
			a.TLSConfig.InsecureSkipVerify, a.TLSConfig.ServerName = false, a.Host
		}
		attempts = append(attempts, a)
	}
	if attempts == nil {
		return errors.New("a service file turns TLS off: " + tlsHint)
	}
	first, config.Fallbacks = attempts[0], attempts[1:]
	config.Host, config.Port, config.TLSConfig = first.Host, first.Port, first.TLSConfig
	return nil
}

const tlsHint = "a PostgreSQL on another machine must have TLS and a certificate for its name. " +
	"Add sslrootcert=FILE to the URL to trust its own authority, or sslmode=disable if nobody else is on the network"

// explainTLS adds the way out to a failure that verifyRemoteHosts has caused. pgx has no type for a refusal of TLS.
func explainTLS(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if untrusted || strings.Contains(err.Error(), "server refused TLS") {
		return fmt.Errorf("%s: %w", tlsHint, err)
	}
	return err
}
