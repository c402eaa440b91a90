package cow

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/inline"
)

// Hashes differ from one process to the next, so that no one can prepare keys that collide.
var (
	seed     = maphash.MakeSeed()
	wordSeed = maphash.Comparable(seed, 0)
)

// mix returns the hash of word, after others whose hash is given. Each round multiplies,
// and folds the high half of the product into the low.
func mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word^wordSeed, 0x9e3779b97f4a7c15)
	high, low = bits.Mul64(high^low, 0xd6e8feb86659fd93)
	return high ^ low
}

// maxSmall is the most bytes that are hashed without a call.
const maxSmall = 16

// smallWords reads from 1 to maxSmall bytes, which need not be aligned, as two words that
// between them hold every byte. last is 0 if first has room for all. With a constant size,
// the compiler leaves one or two loads.
func smallWords(p unsafe.Pointer, size uintptr) (first, last uint64) {
	inline.Part(func() {
		switch b := unsafe.Slice((*byte)(p), size); {
		case size > 8:
			first, last = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[size-8:])
		case size == 8:
			first = binary.LittleEndian.Uint64(b)
		case size >= 4:
			first = uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[size-4:]))<<32
		default:
			first = uint64(b[0]) | uint64(b[size/2])<<8 | uint64(b[size-1])<<16
		}
	})
	return first, last
}

func mixSmall(hash, first, last uint64, size uintptr) uint64 {
	inline.Part(func() {
		if hash = mix(hash, first); size > 8 {
			hash = mix(hash, last)
		}
	})
	return hash
}

func mixMemory(hash uint64, p unsafe.Pointer, size uintptr) uint64 {
	if size > maxSmall {
		return mix(hash, maphash.Bytes(seed, unsafe.Slice((*byte)(p), size)))
	}
	first, last := smallWords(p, size)
	return mixSmall(hash, first, last, size)
}

func hashString(s string) uint64 {
	size := uintptr(len(s))
	if size == 0 || size > maxSmall {
		return maphash.String(seed, s)
	}
	first, last := smallWords(unsafe.Pointer(unsafe.StringData(s)), size)
	return mixSmall(0, first, last, size) + uint64(size) // "a" and "aa" have the same words
}

func hashFloat(f float64) uint64 {
	switch {
	case f == 0: // or -0
		return 0
	case math.IsNaN(f): // each is a key of its own
		return rand.Uint64()
	}
	return math.Float64bits(f)
}
