//go:build !purego

package goroutine

import "github.com/petermattis/goid"

func quickID() int64 { return goid.Get() }
