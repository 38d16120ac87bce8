package isa

import (
	"bytes"
	"os"
	"testing"
)

func TestTheMakerIsTheOneThatLinuxNames(t *testing.T) {
	info, err := os.ReadFile("/proc/cpuinfo")
	if err != nil || supported() == Portable {
		t.Skip("not Linux, or perhaps an emulator, under which Linux names the host")
	}
	if want := bytes.Contains(info, []byte("GenuineIntel")); IsIntel() != want {
		t.Errorf("IsIntel() = %v, want %v", IsIntel(), want)
	}
}
