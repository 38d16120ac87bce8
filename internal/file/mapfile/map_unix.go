//go:build unix

package mapfile

import (
	"os"

	"golang.org/x/sys/unix"
)

func mapAll(file *os.File, size int, mode Mode) ([]byte, error) {
	access, sharing := unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED
	switch mode {
	case Read:
		access = unix.PROT_READ
	case CopyOnWrite:
		sharing = unix.MAP_PRIVATE
	}
	data, err := unix.Mmap(int(file.Fd()), 0, size, access, sharing)
	return data, os.NewSyscallError("mmap", err)
}
