package ingest

import "io/fs"

// changeTime falls back on the modification time: a listing on Windows has no other.
func changeTime(info fs.FileInfo) int64 { return info.ModTime().UnixNano() }
