package alloc

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/osmem"
	"github.com/swiftrt/swiftrt/internal/race"
)

// A directBlock is in no segment. It has a mapping to itself or, where offHeap is
// false, is on the Go heap and kept alive by its entry.
type directBlock struct {
	region osmem.Region
	size   int
}

var direct struct {
	sync.Mutex
	blocks        map[uintptr]directBlock
	bytes, mapped int64
}

func allocDirect(size int, align uintptr) (unsafe.Pointer, error) {
	obtain := osmem.Map
	if !offHeap {
		obtain = goHeapRegion
	}
	region, err := obtain(uintptr(max(size, 1)), align)
	if err != nil {
		return nil, memoryError(size, err)
	}
	direct.Lock()
	defer direct.Unlock()
	if direct.blocks == nil {
		direct.blocks = map[uintptr]directBlock{}
	}
	direct.blocks[uintptr(region.Start)] = directBlock{region, size}
	direct.bytes += int64(size)
	direct.mapped += int64(region.Size)
	return region.Start, nil
}

// goHeapRegion stands in for osmem.Map. The region's Size is 0, as nothing is
// mapped. A stale pointer keeps its block from the collector, so it can never be
// taken for a newer block.
func goHeapRegion(size, align uintptr) (osmem.Region, error) {
	// The Go heap cannot refuse a request: it ends the program.
	if used := ReadStats().Bytes; uint64(used)+uint64(size) > osmem.Total() {
		return osmem.Region{}, fmt.Errorf("%d of the machine's %d are in use", used, osmem.Total())
	}
	memory := make([]byte, size+align-1)
	// The Go heap does not move, and the slice escapes to it.
	addr := uintptr(unsafe.Pointer(&memory[0]))
	return osmem.Region{Start: unsafe.Pointer(&memory[osmem.RoundUp(addr, align)-addr])}, nil
}

// directSize returns the size of the live block at addr, or UnknownSize.
func directSize(addr uintptr) int {
	direct.Lock()
	defer direct.Unlock()
	if b, live := direct.blocks[addr]; live {
		return b.size
	}
	return UnknownSize
}

func freeDirect(addr uintptr, size int) {
	b := forgetDirect(addr, size)
	if offHeap {
		b.region.Unmap()
	} else if race.Enabled {
		// The detector takes this write, inside the block, for the free. It then
		// reports a goroutine that is still using the block's first bytes.
		clear(unsafe.Slice((*byte)(b.region.Start), min(b.size, 4096)))
	}
}

func forgetDirect(addr uintptr, size int) directBlock {
	direct.Lock()
	defer direct.Unlock()
	b, live := direct.blocks[addr]
	if err := checkFree(addr, size, b.size, live); err != nil {
		panic(err)
	}
	delete(direct.blocks, addr)
	direct.bytes -= int64(b.size)
	direct.mapped -= int64(b.region.Size)
	return b
}
