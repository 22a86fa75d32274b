package shellguard

import "strings"

// diskPrefixes start the names of disks under /dev. A loop device is not among them, since it is only a file.
const diskPrefixes = "sd hd vd xvd nvme mmcblk md dm- mapper/ disk rdisk"

func (sh shell) checkDisks(name string, args []string) {
	a := parseArgs(args)
	switch {
	case name == "dd":
		sh.checkOverwrite(optionValue(args, "of="))
	case name == "cp" && len(a.operands) > 0:
		sh.checkOverwrite(a.operands[len(a.operands)-1])
	case name == "wipefs" && a.has("ao", "all", "offset") && !a.has("n", "no-act"),
		strings.HasPrefix(name, "mkfs"),
		oneOf(name, "mke2fs mkswap shred blkdiscard"):
		sh.checkOverwrite(a.operands...)
	}
}

// checkOverwrite denies writing to a disk.
func (sh shell) checkOverwrite(targets ...string) {
	for _, target := range targets {
		target = sh.absolute(target)
		for prefix := range strings.FieldsSeq(diskPrefixes) {
			if strings.HasPrefix(target, "/dev/"+prefix) {
				sh.deny("it would overwrite the disk " + target)
			}
		}
	}
}
