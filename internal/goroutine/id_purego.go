//go:build purego

package goroutine

func quickID() int64 { return traceID() }
