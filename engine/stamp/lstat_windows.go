package stamp

import "os"

// lstat leaves the kind out, since only a monitor needs it.
func lstat(path string) (metadata, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return metadata{}, err
	}
	return metadata{identity: [3]int64{info.Size(), int64(info.Mode())}, changed: info.ModTime()}, nil
}
