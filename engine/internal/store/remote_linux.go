package store

import "golang.org/x/sys/unix"

// remoteFileSystem names the network file system that holds dir, if one does. FUSE and 9p do not count, since both serve local disks too.
func remoteFileSystem(dir string) string {
	var info unix.Statfs_t
	if unix.Statfs(dir, &info) != nil {
		return ""
	}
	const lustreMagic, vboxMagic = 0x0bd00bd0, 0x786f4256
	switch uint32(info.Type) {
	case unix.NFS_SUPER_MAGIC:
		return "NFS"
	case unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC:
		return "SMB"
	case unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC:
		return "AFS"
	case unix.CEPH_SUPER_MAGIC:
		return "Ceph"
	case lustreMagic:
		return "Lustre"
	case vboxMagic:
		return "vboxsf"
	}
	return ""
}
