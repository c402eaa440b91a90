//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/atomic"
	"golang.org/x/sync/errgroup"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
)

func Example() {
	main()
	// Output:
	// filled: [001.blocks 002.blocks 003.blocks 004.blocks]
	// 8 readers checked 512 blocks during 3 compactions
	// compacted: [002.blocks 007.blocks]
	// the slow reader still sees "this is block 20"
	// slow reader gone: [007.blocks]
	// store closed: []
}

var errInjected = errors.New("injected failure")

// A rig is a filled store on a disk that can be told to fail.
type rig struct {
	*store
	t                            *testing.T
	open                         atomic.Int64
	failOpen, failMap, failClose atomic.Bool
}

// newRig fails t if any file, descriptor, mapping or object is left at its end, or
// if a plain Release had to deal with an error.
func newRig(t *testing.T) *rig {
	inspect.Check(t)
	previous := heapobject.SetErrorHandler(func(err error) { t.Error("returned to no caller:", err) })
	r := &rig{t: t}
	r.store = newStore(t.TempDir(), disk{r.openFile, r.closeFile})
	t.Cleanup(func() {
		r.must(r.close())
		r.wantFiles()
		heapobject.SetErrorHandler(previous)
	})
	r.must(fill(r.store))
	return r
}

func (r *rig) openFile(path string) (*os.File, error) {
	if r.failOpen.Load() {
		return nil, errInjected
	}
	r.open.Inc()
	if r.failMap.Load() {
		return os.OpenFile(path, os.O_WRONLY, 0)
	}
	return os.Open(path)
}

func (r *rig) closeFile(f *os.File) error {
	r.open.Dec()
	if err := f.Close(); err != nil || !r.failClose.Load() {
		return err
	}
	return fmt.Errorf("close %s: %w", filepath.Base(f.Name()), errInjected)
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// wantFiles checks that exactly these files exist, are open and are mapped.
func (r *rig) wantFiles(numbers ...int) {
	r.t.Helper()
	var want []string
	for _, n := range numbers {
		want = append(want, fmt.Sprintf("%03d.blocks", n))
	}
	compare := func(what string, got []string) {
		r.t.Helper()
		slices.Sort(got)
		if diff := cmp.Diff(want, got); diff != "" {
			r.t.Errorf("%s (-want +got):\n%s", what, diff)
		}
	}
	onDisk, err := fs.Glob(os.DirFS(r.dir), "*")
	r.must(err)
	compare("on disk", onDisk)
	if open := int(r.open.Load()); open != len(want) {
		r.t.Errorf("%d files are open, want %d", open, len(want))
	}
	if runtime.GOOS != "linux" {
		return
	}
	maps, err := os.ReadFile("/proc/self/maps")
	r.must(err)
	compare("mapped", r.namesIn(strings.Split(string(maps), "\n")))
	descriptors, err := filepath.Glob("/proc/self/fd/*")
	r.must(err)
	for i, fd := range descriptors {
		descriptors[i], _ = os.Readlink(fd) // that of the listing itself is closed
	}
	compare("open", r.namesIn(descriptors))
}

func (r *rig) namesIn(lines []string) (names []string) {
	for _, line := range lines {
		if _, name, ok := strings.Cut(line, r.dir+"/"); ok {
			names = append(names, name)
		}
	}
	return names
}

func (r *rig) wantError(err, kind error, parts ...string) {
	r.t.Helper()
	if !errors.Is(err, kind) {
		r.t.Fatalf("error = %v, want %v", err, kind)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			r.t.Errorf("error lacks %q: %v", part, err)
		}
	}
}

func TestFileGoesWithItsLastReader(t *testing.T) {
	r := newRig(t)
	old := r.current.Load()
	block, err := r.pin(0)
	r.must(err)
	word := heapobject.View(block, 0, 4)

	r.must(r.compact())
	r.wantFiles(1, 2, 3, 4, 5)
	r.must(old.Close())
	r.wantFiles(1, 3, 4, 5)
	r.must(r.close())
	r.wantFiles(1)
	r.must(verify(0, block.Get().Data()))
	r.must(block.Close())
	r.wantFiles(1)
	if got := string(word.Get().Data()); got != "this" {
		t.Errorf("the view holds %q", got)
	}
	r.must(word.Close())
	r.wantFiles()
}

func TestReadersShareABlock(t *testing.T) {
	r := newRig(t)
	first, err := r.pin(3)
	r.must(err)
	defer first.Release()
	r.must(r.scan(t.Context(), 1, verify)) // which pushes it out of the recent blocks
	second, err := r.pin(3)
	r.must(err)
	defer second.Release()
	if !first.Equal(second) {
		t.Error("a pinned block was read again")
	}
}

func TestScansDuringCompaction(t *testing.T) {
	const rounds = 20
	r := newRig(t)
	var group errgroup.Group
	group.Go(func() error {
		for i := range rounds {
			if err := errors.Join(r.add(contents(files*blocksPerFile+i)), r.compact()); err != nil {
				return err
			}
		}
		return nil
	})
	for range 4 {
		group.Go(func() error {
			seen := map[int]int{}
			err := r.scan(t.Context(), readers, func(index int, payload []byte) error {
				seen[index]++
				return verify(index, payload)
			})
			for index := range files * blocksPerFile {
				if seen[index] != readers {
					t.Errorf("block %d arrived %d times, want %d", index, seen[index], readers)
				}
			}
			return err
		})
	}
	r.must(group.Wait())
	r.wantFiles(39, 41, 43, 44)
}

func TestStoppedScanLetsGo(t *testing.T) {
	for _, cause := range []error{context.Canceled, errInjected} {
		t.Run(cause.Error(), func(t *testing.T) {
			r := newRig(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			r.wantError(r.scan(ctx, readers, func(index int, _ []byte) error {
				if index < 5 {
					return nil
				}
				if cause == errInjected {
					return cause
				}
				cancel()
				return nil
			}), cause)
			r.must(r.compact())
			r.wantFiles(3, 4, 5)
		})
	}
}

func TestFailedOpenChangesNothing(t *testing.T) {
	r := newRig(t)
	r.failOpen.Store(true)
	r.wantError(r.compact(), errInjected)
	r.wantError(r.add("lost"), errInjected)
	r.failOpen.Store(false)
	r.failMap.Store(true)
	r.wantError(r.compact(), fs.ErrPermission, "map ")
	r.wantFiles(1, 2, 3, 4)
	r.must(r.scan(t.Context(), readers, verify))
}

func TestCloseErrorGoesToWhoeverLeavesLast(t *testing.T) {
	r := newRig(t)
	r.failClose.Store(true)
	block, err := r.pin(0)
	r.must(err)
	r.wantError(r.compact(), errInjected, "002.blocks")
	r.wantError(block.Close(), errInjected, "001.blocks")
	r.wantFiles(3, 4, 5)

	compacted := false
	r.wantError(r.scan(t.Context(), 1, func(int, []byte) error {
		if compacted {
			return nil
		}
		compacted = true
		return r.compact() // the reader has the old version, so this closes nothing
	}), errInjected, "005.blocks", "003.blocks")
	r.wantError(r.close(), errInjected, "006.blocks", "004.blocks")
}

func TestBadBlockIsRefused(t *testing.T) {
	r := newRig(t)
	f, err := os.OpenFile(filepath.Join(r.dir, "002.blocks"), os.O_WRONLY, 0)
	r.must(err)
	_, err = f.WriteAt([]byte("rot"), blockSize)
	r.must(errors.Join(err, f.Close()))
	r.wantError(r.scan(t.Context(), readers, verify), errCorrupt, "block 17")
	for _, index := range []int{-1, files * blocksPerFile} {
		if _, err := r.pin(index); err == nil {
			t.Errorf("block %d was found", index)
		}
	}
}
