package store

// ClearDraft removes the draft that a killed writer left beside the store, as the
// next writer would. It leaves one that is being written.
func (s *Store) ClearDraft() {
	if path, _, err := s.resolve(); err == nil {
		clearDraft(draftPath(path))
	}
}
