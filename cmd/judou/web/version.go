package web

import (
	"context"
	"errors"
	"net/http"
	"time"

	"judou/cmd/judou/op"
	"judou/store"
)

const versionInterval = 500 * time.Millisecond

// serveVersion answers with the store's version, or "" while there is no store.
// With the parameter after, it waits until the version is another.
func (s *server) serveVersion(w http.ResponseWriter, r *http.Request) error {
	if err := checkMethod(w, r, http.MethodGet); err != nil {
		return err
	}
	values, err := parseQuery(r.URL.RawQuery, "version", []string{"after"})
	if err != nil {
		return err
	}
	for {
		var version string
		err := s.run(r.Context(), op.Instant, s.pageTime, func(ctx context.Context) error {
			return s.store.View(ctx, func(snapshot *store.Snapshot) error {
				version = snapshot.Version()
				return nil
			})
		})
		if err != nil && !errors.Is(err, store.ErrNoStore) {
			return err
		}
		if !values.Has("after") || values.Get("after") != version {
			writeJSON(w, http.StatusOK, map[string]string{"version": version})
			return nil
		}
		select {
		case <-r.Context().Done():
			return r.Context().Err()
		case <-time.After(versionInterval):
		}
	}
}
