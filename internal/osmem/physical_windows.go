package osmem

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func physical() uint64 {
	status := struct { // MEMORYSTATUSEX
		length, _ uint32
		totalPhys uint64
		_         [6]uint64
	}{length: 64}
	// Call keeps its pointer arguments alive. A failure leaves totalPhys 0.
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&status)))
	return status.totalPhys
}
