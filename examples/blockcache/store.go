//go:build unix

package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
)

// A store has a current version, which writers replace and readers never wait for.
// It must not be used after close.
type store struct {
	dir     string
	disk    disk
	current heapobject.Atomic[version]

	writing sync.Mutex
	created int // files so far
}

func newStore(dir string, d disk) *store {
	s := &store{dir: dir, disk: d}
	s.current.Store(heapobject.New(version{}))
	return s
}

// add puts a file with a block for each payload after the others.
func (s *store) add(payloads ...string) error {
	var data []byte
	for _, payload := range payloads {
		data = appendBlock(data, payload)
	}
	return s.edit(func(files *cow.Array[bytesRef]) error {
		file, err := s.create(data)
		if err != nil {
			return err
		}
		files.Append(file)
		return nil
	})
}

// compact merges the first two files, if there are two. Blocks keep their indexes.
func (s *store) compact() error {
	return s.edit(func(files *cow.Array[bytesRef]) error {
		if files.Len() < 2 {
			return nil
		}
		merged, err := s.create(slices.Concat(files.At(0).Get().Data(), files.At(1).Get().Data()))
		if err != nil {
			return err
		}
		files.Set(0, merged)
		second := files.Remove(1)
		second.Release() // never the last: the current version has it
		return nil
	})
}

// edit lets change work on a copy of the list of files, and makes the result
// current. Its error is that of change, or of closing files that had no reader.
func (s *store) edit(change func(*cow.Array[bytesRef]) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	base := s.current.Load()
	files := base.Get().files.Retain()
	defer files.Release()
	base.Release()
	if err := change(&files); err != nil {
		return err
	}
	old := s.current.Swap(heapobject.New(version{files: files.Move()}))
	return old.Close()
}

func (s *store) create(data []byte) (bytesRef, error) {
	s.created++
	return s.disk.create(filepath.Join(s.dir, fmt.Sprintf("%03d.blocks", s.created)), data)
}

// pin returns an owned view of a block of the current version.
func (s *store) pin(index int) (bytesRef, error) {
	v := s.current.Load()
	block, err := v.Get().pin(index)
	if err = errors.Join(err, v.Close()); err != nil {
		return bytesRef{}, errors.Join(err, block.Close())
	}
	return block, nil
}

// close lets go of the current version. Files that have readers stay until those leave.
func (s *store) close() error {
	return s.current.Close()
}
