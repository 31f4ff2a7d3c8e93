package ingest

import (
	"io/fs"
	"unsafe"

	"golang.org/x/sys/windows"
)

// changeTime asks the file itself, since a listing has no such time. On FAT disks there is none.
func changeTime(path string, info fs.FileInfo) int64 {
	var basic struct { // FILE_BASIC_INFO
		created, accessed, written, changed windows.Filetime
		attributes                          uint64
	}
	const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	name, _ := windows.UTF16PtrFromString(path) // the file was just found there
	if handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shared, nil, windows.OPEN_EXISTING, 0, 0); err == nil {
		_ = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
		_ = windows.CloseHandle(handle)
	}
	if basic.changed == (windows.Filetime{}) {
		return info.ModTime().UnixNano()
	}
	return basic.changed.Nanoseconds()
}

// deviceOf tells no disks apart: a drive has no folder around it that could vouch for its files.
func deviceOf(string) uint64 { return 0 }
