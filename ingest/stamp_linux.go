package ingest

import (
	"io/fs"
	"syscall"
)

func changeTime(_ string, info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctim.Nano() }
