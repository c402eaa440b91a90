//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"

	"golang.org/x/sync/errgroup"
)

const files, blocksPerFile, readers = 4, 16, 8

func main() {
	dir, err := os.MkdirTemp("", "blockcache")
	if err != nil {
		log.Fatal(err)
	}
	s := newStore(dir, realDisk)
	if err := errors.Join(run(s), s.close(), list("store closed", dir), os.Remove(dir)); err != nil {
		log.Fatal(err)
	}
}

func run(s *store) error {
	if err := errors.Join(fill(s), list("filled", s.dir)); err != nil {
		return err
	}
	slow, err := s.pin(20) // a reader that lingers in the second file
	if err != nil {
		return err
	}
	defer slow.Release()

	visited := 0
	group, ctx := errgroup.WithContext(context.Background())
	group.Go(func() error {
		return s.scan(ctx, readers, func(index int, payload []byte) error {
			visited++
			return verify(index, payload)
		})
	})
	for range files - 1 {
		group.Go(s.compact)
	}
	if err := group.Wait(); err != nil {
		return err
	}
	fmt.Println(readers, "readers checked", visited, "blocks during", files-1, "compactions")
	if err := list("compacted", s.dir); err != nil {
		return err
	}

	fmt.Printf("the slow reader still sees %q\n", text(slow.Get().Data()))
	return errors.Join(slow.Close(), list("slow reader gone", s.dir))
}

func contents(index int) string { return fmt.Sprint("this is block ", index) }

func text(payload []byte) string { return string(bytes.TrimRight(payload, "\x00")) }

func fill(s *store) error {
	for file := range files {
		var payloads []string
		for i := range blocksPerFile {
			payloads = append(payloads, contents(file*blocksPerFile+i))
		}
		if err := s.add(payloads...); err != nil {
			return err
		}
	}
	return nil
}

func verify(index int, payload []byte) error {
	if got := text(payload); got != contents(index) {
		return fmt.Errorf("block %d holds %q", index, got)
	}
	return nil
}

func list(when, dir string) error {
	names, err := fs.Glob(os.DirFS(dir), "*")
	fmt.Printf("%s: %v\n", when, names)
	return err
}
