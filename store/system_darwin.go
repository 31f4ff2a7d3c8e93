package store

import "os"

// F_OFD_SETLK and F_OFD_GETLK, from sys/fcntl.h.
const setOpenFileLock, getOpenFileLock = 90, 92

// flockCoversBytes is always true: see fcntl(2).
func flockCoversBytes(*os.File) bool { return true }

func copyAccessList(*os.File, string) error { return nil }
