//go:build unix

package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"

	"golang.org/x/sys/unix"

	"github.com/swiftrt/swiftrt/heapobject"
)

// A file is a run of blocks. A block is a payload, then its checksum.
const (
	blockSize   = 4096
	payloadSize = blockSize - crc32.Size
)

var errCorrupt = errors.New("checksum does not match")

// appendBlock pads payload with zeros, and adds its checksum.
func appendBlock(data []byte, payload string) []byte {
	var padded [payloadSize]byte
	copy(padded[:], payload)
	return binary.LittleEndian.AppendUint32(append(data, padded[:]...), crc32.ChecksumIEEE(padded[:]))
}

func isIntact(block []byte) bool {
	return crc32.ChecksumIEEE(block[:payloadSize]) == binary.LittleEndian.Uint32(block[payloadSize:])
}

// bytesRef is a whole mapped file, or a view that keeps one mapped.
type bytesRef = heapobject.Ref[heapobject.Bytes]

// A disk holds the calls that a test makes fail.
type disk struct {
	open  func(path string) (*os.File, error)
	close func(*os.File) error
}

var realDisk = disk{os.Open, (*os.File).Close}

// create writes data to path, and returns it mapped. The last release of the
// result, or of a view of it, unmaps, closes and deletes the file.
func (d disk) create(path string, data []byte) (bytesRef, error) {
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return bytesRef{}, errors.Join(err, os.RemoveAll(path))
	}
	f, err := d.open(path)
	if err != nil {
		return bytesRef{}, errors.Join(err, os.Remove(path))
	}
	discard := func() error { return errors.Join(d.close(f), os.Remove(path)) }
	mapped, err := unix.Mmap(int(f.Fd()), 0, len(data), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return bytesRef{}, errors.Join(fmt.Errorf("map %s: %w", path, err), discard())
	}
	return heapobject.WrapBytes(mapped, func(mapped []byte) error {
		return errors.Join(unix.Munmap(mapped), discard())
	}), nil
}
