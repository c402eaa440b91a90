//go:build purego || race

package percpu

import (
	"sync"
	"unsafe"
)

// Race builds use locks too, because the detector cannot see the order that
// pinning gives.
var locks [16]struct {
	sync.Mutex
	_ [CacheLine]byte
}

// Pin locks an index and returns it.
func Pin() int {
	// A goroutine's stack seldom moves, so its address tends to lead back to the
	// same slot. The address is only hashed, never followed.
	var local byte
	first := int(uint32(uintptr(unsafe.Pointer(&local))>>13) * 0x9e3779b1 >> 28)
	for n := range locks {
		if i := (first + n) % len(locks); locks[i].TryLock() {
			return i
		}
	}
	locks[first].Lock()
	return first
}

// Unpin gives up the index that Pin returned.
func Unpin(index int) { locks[index].Unlock() }
