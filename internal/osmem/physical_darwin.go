package osmem

import "golang.org/x/sys/unix"

func physical() uint64 {
	n, _ := unix.SysctlUint64("hw.memsize") // 0 on failure
	return n
}
