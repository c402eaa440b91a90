//go:build unix

package main

import (
	"fmt"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

// A version is a list of files that never changes, and a cache of their blocks. It
// needs no Deinit: the runtime releases the files and the recent blocks.
type version struct {
	files cow.Array[bytesRef]
	// verified finds a block for as long as anyone holds it, so that readers share
	// one check of its checksum. recent holds a few that no reader does.
	verified weak.Map[int, heapobject.Bytes]
	recent   [8]heapobject.Atomic[heapobject.Bytes]
}

func blocksIn(file bytesRef) int { return len(file.Get().Data()) / blockSize }

func (v *version) blocks() (n int) {
	for file := range v.files.Values() {
		n += blocksIn(file)
	}
	return n
}

// pin returns an owned view of the payload of a block. It keeps that block's file
// mapped, but not the version or its other files.
func (v *version) pin(index int) (bytesRef, error) {
	block, err := v.verified.LoadOrCreate(index, func() (bytesRef, error) { return v.read(index) })
	if err != nil {
		return bytesRef{}, err
	}
	v.recent[index%len(v.recent)].Store(block.Retain())
	return block, nil
}

func (v *version) read(index int) (bytesRef, error) {
	start := index * blockSize
	for file := range v.files.Values() {
		data := file.Get().Data()
		if 0 <= start && start < len(data) {
			if !isIntact(data[start : start+blockSize]) {
				return bytesRef{}, fmt.Errorf("block %d: %w", index, errCorrupt)
			}
			return heapobject.View(file, start, start+payloadSize), nil
		}
		start -= len(data)
	}
	return bytesRef{}, fmt.Errorf("there is no block %d", index)
}
