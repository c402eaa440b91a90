package alloc

import (
	"fmt"
	"os"
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/osmem"
	"github.com/swiftrt/swiftrt/internal/race"
)

// A directBlock is in no segment. It has a mapping to itself or, where offHeap is
// false, is on the Go heap and kept alive by its entry.
type directBlock struct {
	region   osmem.Region
	size     int
	ownPages bool // a leak check asked for whole pages, to make them inaccessible later
}

var direct struct {
	sync.Mutex
	blocks        map[uintptr]directBlock
	bytes, mapped int64
	withOwnPages  int
}

// hasRoomForPages reports whether one more block may get pages of its own. Such blocks
// waste up to a page each, and take one of the 65,530 mappings that Linux allows.
func hasRoomForPages() bool {
	const maxWaste = 64 << 20
	direct.Lock()
	defer direct.Unlock()
	return osmem.CanMap && direct.withOwnPages < maxWaste/os.Getpagesize()
}

func allocDirect(size int, align uintptr, ownPages bool) (unsafe.Pointer, error) {
	obtain := osmem.Map
	if !offHeap {
		obtain = goHeapRegion
	}
	length := uintptr(max(size, 1))
	if page := uintptr(os.Getpagesize()); ownPages {
		length, align = osmem.RoundUp(length, page), max(align, page)
	}
	region, err := obtain(length, align)
	if err != nil {
		return nil, memoryError(size, err)
	}
	direct.Lock()
	defer direct.Unlock()
	if direct.blocks == nil {
		direct.blocks = map[uintptr]directBlock{}
	}
	direct.blocks[uintptr(region.Start)] = directBlock{region, size, ownPages}
	if ownPages {
		direct.withOwnPages++
	}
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
	if b.ownPages {
		direct.withOwnPages--
	}
	direct.bytes -= int64(b.size)
	direct.mapped -= int64(b.region.Size)
	return b
}
