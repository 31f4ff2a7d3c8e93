package store

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// openFilesAreFixed says whether an open file cannot be replaced.
const openFilesAreFixed = true

// Locks here also forbid reading, so they lie far past the end of the file. bbolt locks the very last byte.
const writerByte, firstPinByte = 1<<62 - 1, 1 << 62

const readWrite = windows.GENERIC_READ | windows.GENERIC_WRITE

// createFile differs from [os.OpenFile] in that the open file can be renamed.
func createFile(path string, access, disposition uint32, security *windows.SecurityAttributes) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, access, shared, security, disposition, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

func openFile(path string, flag int) (*os.File, error) {
	if flag == os.O_RDONLY {
		return createFile(path, windows.GENERIC_READ, windows.OPEN_EXISTING, nil)
	}
	return createFile(path, readWrite, windows.OPEN_EXISTING, nil)
}

// createPrivate makes a new file that only its owner, the system and administrators can read.
func createPrivate(path string) (*os.File, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;;FA;;;" + user.User.Sid.String() + ")(A;;FA;;;SY)(A;;FA;;;BA)")
	if err != nil {
		return nil, err
	}
	security := &windows.SecurityAttributes{SecurityDescriptor: descriptor}
	security.Length = uint32(unsafe.Sizeof(*security))
	return createFile(path, readWrite, windows.CREATE_NEW, security)
}

// copyAccess gives a file the access list of the one at path, on a disk that has such lists.
func copyAccess(to *os.File, path string) error {
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil || descriptor == nil {
		return nil
	}
	list, _, err := descriptor.DACL()
	if err != nil || list == nil {
		return nil
	}
	var what windows.SECURITY_INFORMATION = windows.DACL_SECURITY_INFORMATION | windows.UNPROTECTED_DACL_SECURITY_INFORMATION
	if control, _, _ := descriptor.Control(); control&windows.SE_DACL_PROTECTED != 0 {
		what = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return windows.SetNamedSecurityInfo(to.Name(), windows.SE_FILE_OBJECT, what, nil, nil, list, nil)
}

func linkCount(file *os.File) int {
	var info windows.ByHandleFileInformation
	_ = windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info) // a file that fails here fails when it is read too
	return max(1, int(info.NumberOfLinks))
}

func overlapped(at uint64) *windows.Overlapped {
	return &windows.Overlapped{Offset: uint32(at), OffsetHigh: uint32(at >> 32)}
}

func lockBytes(file *os.File, at uint64, n, flags uint32) (bool, error) {
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags|windows.LOCKFILE_FAIL_IMMEDIATELY, 0, n, 0, overlapped(at))
	if err == nil || errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return err == nil, nil
	}
	return false, &os.PathError{Op: "lock", Path: file.Name(), Err: err}
}

func tryLock(file *os.File) (bool, error) {
	return lockBytes(file, writerByte, 1, windows.LOCKFILE_EXCLUSIVE_LOCK)
}

// handleForBolt returns a second handle, whose locks end when it is closed.
func handleForBolt(file *os.File) (*os.File, error) {
	handle, err := openFile(file.Name(), os.O_RDWR)
	if err == nil && !isAt(file, file.Name()) {
		return nil, errors.Join(errors.New("the file was replaced meanwhile"), handle.Close())
	}
	return handle, err
}

// pins are the bytes that stand for a store's generations.
type pins struct{ file *os.File }

func openPins(file *os.File) (pins, error) { return pins{file}, nil }

func (pins) close() {}

func (p pins) tryPin(generation uint64) (bool, error) {
	return lockBytes(p.file, firstPinByte+generation, 1, 0)
}

// mayBeReadBefore reports whether a reader may hold an earlier generation of the store.
// The only test is to lock those bytes, which no new reader needs.
func mayBeReadBefore(file *os.File, generation uint64) bool {
	free, _ := lockBytes(file, firstPinByte, uint32(generation), windows.LOCKFILE_EXCLUSIVE_LOCK)
	if free {
		_ = windows.UnlockFileEx(windows.Handle(file.Fd()), 0, uint32(generation), 0, overlapped(firstPinByte)) // closing does it at the latest
	}
	return !free
}

// isInUse reports whether a rename failed because some program has the file open.
func isInUse(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// syncDir does nothing: Windows cannot flush a folder.
func syncDir(string) error { return nil }
