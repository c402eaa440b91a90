package alloc

import (
	"runtime/debug"
	"testing"

	"github.com/swiftrt/swiftrt/internal/percpu"
)

func TestPoolBoundsEachPByTheStatedSize(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for size, most := range map[uintptr]int{4 << 10: 16, 1 << 20: 2} {
		pool := Pool[int]{Size: size}
		for range 100 {
			pool.Put(new(int))
			pin := percpu.Pin()
			stack := pool.stacks.At(pin)
			kept := len(stack.Items) + len(stack.Spare)
			if percpu.Unpin(pin); kept > most {
				t.Fatalf("a P keeps %d objects of %d bytes, want at most %d", kept, size, most)
			}
		}
	}
}

func TestPoolIgnoresNil(t *testing.T) {
	var pool Pool[int]
	if pool.Put(nil); pool.Get() == nil {
		t.Error("Get gave nil")
	}
}
