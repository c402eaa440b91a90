//go:build unix

package main

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/errgroup"
)

// A pinned is a block on its way to the consumer. Whoever has it owns its view.
type pinned struct {
	index int
	view  bytesRef
}

// scan has each of several readers pin every block of the version that is current
// when that reader starts. It lends their payloads to visit, one at a time, until
// an error or the end of ctx. It returns that error, and every one from closing a file.
func (s *store) scan(ctx context.Context, readers int, visit func(index int, payload []byte) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	group, ctx := errgroup.WithContext(ctx)
	blocks := make(chan pinned, readers)
	closeErrs := make([]error, readers) // a group keeps only its first error
	for i := range readers {
		group.Go(func() error {
			v := s.current.Load()
			err := send(ctx, v.Get(), blocks)
			closeErrs[i] = v.Close()
			return err
		})
	}
	var readErr error
	go func() {
		readErr = group.Wait()
		close(blocks)
	}()

	var visitErr, viewErrs error
	for block := range blocks { // to the end, for what is in the channel owns counts
		if visitErr == nil {
			if visitErr = visit(block.index, block.view.Get().Data()); visitErr != nil {
				cancel(visitErr)
			}
		}
		if err := block.view.Close(); err != nil {
			viewErrs = errors.Join(viewErrs, err)
		}
	}
	return errors.Join(cmp.Or(visitErr, readErr), viewErrs, errors.Join(closeErrs...))
}

func send(ctx context.Context, v *version, blocks chan<- pinned) error {
	for index := range v.blocks() {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		view, err := v.pin(index)
		if err != nil {
			return err
		}
		// A select evaluates what it might send, so a Move there would lose the count.
		select {
		case blocks <- pinned{index, view}:
		case <-ctx.Done():
			view.Release() // never the last of its file: v has that
			return context.Cause(ctx)
		}
	}
	return nil
}
