package disk

import (
	"os"
	"syscall"
)

// HardLinked reports whether the file has other names too.
func (f File) HardLinked() bool {
	file, err := os.Open(f.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	err = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return err == nil && info.NumberOfLinks > 1
}
