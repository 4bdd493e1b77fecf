package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"strings"

	"golang.org/x/crypto/acme/autocert"

	"github.com/usher-cinema/usher/internal/core/logs"
)

// shelf is one authority's part of a cache, so that a certificate from a trial is never served for real.
type shelf struct {
	cache  autocert.Cache
	prefix string
}

// cacheKey is checked because the name of a challenge comes from whoever asks.
var cacheKey = regexp.MustCompile(`^[\w.+-]{1,300}$`)

func (s shelf) Get(ctx context.Context, key string) ([]byte, error) {
	if !cacheKey.MatchString(key) {
		return nil, autocert.ErrCacheMiss
	}
	data, err := s.cache.Get(ctx, s.prefix+key)
	if err != nil && !errors.Is(err, autocert.ErrCacheMiss) {
		return nil, errors.New("the database cannot be read") // the library shows this to the client
	}
	return data, err
}

func (s shelf) Put(ctx context.Context, key string, data []byte) error {
	err := s.cache.Put(ctx, s.prefix+key, data)
	if err != nil { // the library goes on without a word
		slog.Error("a certificate or challenge could not be stored", "error", logs.Scrub(err.Error()))
	}
	return err
}

func (s shelf) Delete(ctx context.Context, key string) error {
	return s.cache.Delete(ctx, s.prefix+key)
}

// complaints logs what an authority has against a request or a challenge, which the library drops.
type complaints struct{ http.RoundTripper }

func (c complaints) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := c.RoundTripper.RoundTrip(r)
	if err != nil {
		slog.Warn("the certificate authority cannot be reached", "error", logs.Scrub(err.Error()))
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err != nil {
		return nil, err
	}
	var reply struct {
		Type, Detail string
		Challenges   []struct{ Error struct{ Detail string } }
	}
	_ = json.Unmarshal(body, &reply) // a certificate is no JSON, and no complaint
	for _, challenge := range reply.Challenges {
		reply.Detail = cmp.Or(reply.Detail, challenge.Error.Detail)
	}
	if reply.Detail != "" && !strings.HasSuffix(reply.Type, ":badNonce") {
		slog.Warn("the certificate authority objects", "error", logs.Scrub(reply.Detail))
	}
	passed := *response
	passed.Body = io.NopCloser(bytes.NewReader(body))
	return &passed, nil
}
