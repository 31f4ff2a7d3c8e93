package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"judou/index"
	"judou/ingest/format"
	"judou/query/commas"
	"judou/query/scope"
	"judou/query/tagged"
	"judou/store"
)

// serveSetup tells the page where the store is and what it may offer, even before there is one.
func (s *server) serveSetup(w http.ResponseWriter, r *http.Request) error {
	_, err := parseQuery(r.URL.RawQuery, "setup", nil)
	if err := cmp.Or(checkMethod(w, r, http.MethodGet), err); err != nil {
		return err
	}
	setup := map[string]any{
		"path": absolute(s.store.Path), "max_bytes": s.uploadBytes, "max_files": s.uploadFiles, "can_quit": s.quit != nil,
		"formats": format.Names(), "exists": false, "tagged": false, "classified": false,
	}
	err = s.store.View(r.Context(), func(snapshot *store.Snapshot) (err error) {
		setup["exists"] = true
		if setup["tagged"], err = isAllTagged(snapshot); err != nil {
			return err
		}
		setup["classified"], err = isAllClassified(r.Context(), snapshot)
		return err
	})
	if err != nil && !errors.Is(err, store.ErrNoStore) {
		return err
	}
	writeJSON(w, http.StatusOK, setup)
	return nil
}

// isAllTagged looks past the layer, which leaves new text pending if this judou lacks its model.
func isAllTagged(snapshot *store.Snapshot) (bool, error) {
	all, err := scope.New(snapshot, nil)
	if err != nil || snapshot.Layer(index.WordLayer) == nil {
		return false, err
	}
	withWords, err := tagged.Scope(all, nil)
	if errors.Is(err, tagged.ErrNoWords) {
		return false, nil
	}
	return err == nil && withWords.Count == all.Count, err
}

func isAllClassified(ctx context.Context, snapshot *store.Snapshot) (bool, error) {
	if snapshot.Layer(index.CommaLayer) == nil {
		return false, nil
	}
	found, err := commas.Find(ctx, snapshot, commas.Request{})
	if err != nil {
		return false, err
	}
	isPending, err := found.Unannotated()
	return !isPending, err
}
